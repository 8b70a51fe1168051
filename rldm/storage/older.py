"""Formats 1 to 3, which held one test and a whole copy of each earlier one."""

import json
import re
from dataclasses import replace

from rldm.errors import TooLargeError
from rldm.model.bank import ItemBank, Tag
from rldm.model.changes.joining import joined
from rldm.model.course import Course
from rldm.storage.members import Read, dismissed_from, quiz_from, settings_from, within
from rldm.storage.values import texts


def course_from(read: Read, version: int) -> Course:
    """Each test becomes a quiz without a date, in their order."""
    course = _test(read, version)
    for at in range(json.loads(read("assessment.json"))["earlier"]):
        course = joined(course, _test(within(read, f"earlier/{at}"), version))
    return _within_limits(course)


def _within_limits(course: Course) -> Course:
    """Each test was within them by itself. Where together they are not, the oldest are left out."""
    for at, quiz in enumerate(course.quizzes[:-1]):
        try:
            course.require_within_limits()
        except TooLargeError:
            course = course.with_quiz(at, replace(quiz, left_out=True))
        else:
            break
    return course


def _test(read: Read, version: int) -> Course:
    saved = json.loads(read("assessment.json"))
    course = settings_from(read, saved, version)
    if version > 2:
        dismissed = dismissed_from(saved)
    else:
        tags = (tag_from_sentence(each, course.bank) for each in texts(saved["dismissed"]))
        dismissed = frozenset(filter(None, tags))
    quizzes = (quiz_from(read, saved, version),) if "responses.json" in saved["parts"] else ()
    return replace(course, quizzes=quizzes, dismissed=dismissed)


def tag_from_sentence(sentence: str, bank: ItemBank) -> Tag | None:
    """Formats 1 and 2 held the English that the page showed, so this must not follow words/.

    None for a level that the bank's scale no longer has, as no suggestion could be that one.
    """
    level = "|".join(map(re.escape, bank.scale.names[1:]))
    forms = (
        "does not need (?P<concept>.+)",
        f"also needs (?P<concept>.+) at (?P<level>{level})",
        f"needs (?P<concept>.+) at (?P<level>{level}), not .+",
        "also needs (?P<concept>.+)",
    )
    for form in forms:
        if found := re.fullmatch(f"(?P<item>.+?): {form}", sentence, re.DOTALL):
            name = found.groupdict().get("level")
            needed = bank.scale.names.index(name) if name else int(form is not forms[0])
            return Tag(found["item"], found["concept"], needed)
    return None
