"""Reading a file for a course as this tool's files were read before."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.course import Course
from rldm.model.identity import is_place
from rldm.model.recognition import recognise
from rldm.model.responses import Scoring
from rldm.readers.choices import Choices
from rldm.readers.course.banks import Banks
from rldm.readers.files.source import Source
from rldm.readers.reading import Reading, read

HABITS = "encoding", "sheet", "learner_column", "class_column", "attempt", "cells", "classes"
MOST_TRIES = 6  # columns, for one that names the course's learners


def habit_of(choices: Choices) -> dict[str, Any]:
    """What is worth remembering. That questions were asked before is true of one file only."""
    chosen = {name: value for name in HABITS if (value := getattr(choices, name))}
    chosen |= {"ignore": list(choices.ignore)} if choices.ignore else {}
    return chosen | ({"questions": "new"} if choices.questions == "new" else {})


def read_as_before(
    course: Course, banks: Banks, files: Sequence[Source], choices: Choices, scoring: Scoring
) -> Reading:
    """The user's own `choices` come first. Habits serve only where they fit the file."""
    choices = replace(choices, group=[*dict.fromkeys([*course.roster.groups, *choices.group])])

    def attempt(more: Mapping[str, Any]) -> Reading | None:
        open_ = {name: value for name, value in more.items() if not getattr(choices, name)}
        try:
            return read(banks.bank, files, replace(choices, **open_), scoring, banks.growing)
        except RldmError:
            return None

    tries = ((layout, attempt(habit)) for layout, habit in reversed([*course.habits.items()]))
    reading = next((each for layout, each in tries if each and each.layout == layout), None)
    reading = reading or read(banks.bank, files, choices, scoring, banks.growing)
    if not course.quizzes or reading.responses is None or _share_known(course, reading):
        return reading
    for heading in [] if choices.learner_column else reading.other_headings[:MOST_TRIES]:
        other = attempt(habit_of(reading.choices) | {"learner_column": heading})
        if other and other.responses is not None and _share_known(course, other) > 0.5:
            return other
    if all(map(is_place, reading.responses.roster.ids)):
        message = f"{files[0].name} does not say who sat. Say which column names the learners."
        return replace(reading, doubt=ChoiceNeededError(message, "learner_column"))
    return reading


def _share_known(course: Course, reading: Reading) -> float:
    assert reading.responses is not None
    ids, doubts = recognise(course, roster := reading.responses.roster)
    return (len(ids) + sum(each.kind not in ("nameless", "unlike") for each in doubts)) / len(
        roster
    )
