"""A bank that is given to a course: which of its questions are ones that the course has."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rldm.errors import ChoiceNeededError
from rldm.model.bank import ItemBank
from rldm.model.changes import joining
from rldm.model.changes.editing import with_bank
from rldm.model.changes.quizzes import position_of
from rldm.model.changes.tagging import awaiting_levels
from rldm.model.course import Course
from rldm.model.quiz import Quiz
from rldm.model.text import quoted
from rldm.readers.results.matching import is_numbered
from rldm.readers.results.new_questions import Growing
from rldm.words import listed


class Banks(NamedTuple):
    """The bank to read a file with, and the course's id for each of its questions."""

    bank: ItemBank | None
    renamed: dict[str, str]
    growing: Growing | None

    @classmethod
    def of(
        cls,
        course: Course,
        given: ItemBank | None,
        questions: str | None,
        trusts_numbers: bool = True,
    ) -> Banks:
        own, number = course.bank, len(course.quizzes) + 1
        if given is None:
            growing = Growing(course.asked, own.questions, number, has_bank=False)
            return cls(own if len(own) else None, {}, growing if course.quizzes else None)
        same = _paired(course, given, questions)
        renamed, covered = (
            joining.renaming(own, given, same, number),
            {*given.questions, *same.values()},
        )
        rest = own.only(np.array([item.question not in covered for item in own.items], dtype=bool))
        bank = joining.with_items(given, rest)
        asked = {name for name in bank.questions if renamed.get(name, name) in course.asked}
        return cls(
            bank,
            renamed,
            Growing(asked, (), number, True, trusts_numbers) if course.quizzes else None,
        )


def _paired(
    course: Course, given: ItemBank, questions: str | None, alone: bool = False
) -> dict[str, str]:
    """Where only numbers tie them, and some tags differ, it could be a mended bank or another."""
    own = course.bank
    joining.require_one_scale(own, given)
    same = joining.same_questions(own, given, None if questions is None else questions == "same")
    bare = {
        name: name
        for name, item in given.questions.items()
        if name in course.asked
        and name in own.questions
        and is_numbered(name)
        and not (item.text and own.questions[name].text)
    }
    differing = joining.differing(own, given, bare)
    if not questions and differing and (alone or not same.keys().isdisjoint(differing)):
        raise ChoiceNeededError(
            f"The bank gives {listed(differing, 4)} other tags or keys than the course has. Say "
            "whether its questions are new ones, or the same with their tags mended.",
            "questions",
            ["new", "same"],
        )
    paired = {*same, *same.values(), *course.asked}
    return same | {
        name: name for name in given.questions if name in own.questions and name not in paired
    }


def by_headings(course: Course, quiz: Quiz, given: ItemBank) -> dict[str, str] | None:
    """Its questions as those that a quiz's file called so. None if the two mostly disagree."""
    own, asked = course.bank, quiz.responses.column
    twins = {name: quiz.headings.get(name, name) for name in given.questions}
    pairs = {name: twin for name, twin in twins.items() if twin in asked and twin in own.questions}
    if pairs and joining.mostly_agree(own, given, pairs):
        return pairs
    worded = joining.same_questions(own, given, by_id=False)
    worded = {name: twin for name, twin in worded.items() if twin in asked}
    return worded or (None if pairs else {})


def with_tags(
    course: Course, given: ItemBank, questions: str | None = None, quiz: int | str | None = None
) -> Course:
    """With a bank that comes without new results. It may call its questions as one quiz did."""
    if course.bank.scale.is_binary and given.tagged.any() and not given.scale.is_binary:
        course = with_bank(course, awaiting_levels(course.bank, given.scale), {})
    own = course.bank
    if quiz is None:
        waiting = [course.quizzes[at] for at in course.untagged]
        pairings = [(each, by_headings(course, each, given) or {}) for each in waiting]
        pairings = [(each, pairs) for each, pairs in pairings if len(pairs) == len(given.questions)]
        if len({str(pairs) for _, pairs in pairings}) > 1:
            titles = " or ".join(quoted(each.title) for each, _ in pairings)
            raise ChoiceNeededError(f"The bank could be that of {titles}. Say which.", "quiz")
        same = pairings[0][1] if pairings and questions != "new" else None
    else:
        headings = course.quizzes[position_of(course, quiz)].headings
        is_its_own = headings.keys() >= given.questions.keys()
        same = {name: headings[name] for name in given.questions} if is_its_own else None
    joining.require_one_scale(own, given)
    same = same or _paired(course, given, questions, alone=True)
    renamed = joining.renaming(own, given, same, len(course.quizzes) + 1)
    return replace(course, bank=joining.with_items(own, given, renamed))
