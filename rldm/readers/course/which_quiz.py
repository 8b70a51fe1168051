"""Whether a file is a new quiz, or corrects or completes one that the course has.

A correction replaces marks, so it is assumed only where the marks themselves show one sitting.
"""

import datetime
from typing import NamedTuple

import numpy as np

from rldm.errors import ChoiceNeededError
from rldm.model.bank import ItemBank
from rldm.model.changes.corrections import marks_of
from rldm.model.changes.learners import NEW, recognised_in
from rldm.model.course import Course
from rldm.model.quiz import Quiz
from rldm.model.scoring import ROUNDING
from rldm.model.text import quoted
from rldm.model.timeline import FEW, SOON
from rldm.readers.course.banks import by_headings
from rldm.readers.reading import Reading
from rldm.readers.results.matching import is_numbered

# Of the differences that other learners' marks would show. A test sat twice has about 0.7.
ONE_SITTING = 0.2
PERHAPS = 0.5
FEWEST_TO_TELL = 6  # such differences
SLIPS = 3  # marks that may differ between two files of one day, whatever their size


class Candidate(NamedTuple):
    """A quiz that has most of the file's questions."""

    at: int
    same_day: bool
    same_title: bool
    marks: int  # that both hold
    differing: int
    by_chance: int  # that would differ, with each row set against another learner's

    @property
    def is_one_sitting(self) -> bool:
        if not self.marks:
            return False
        is_close = self.differing <= ONE_SITTING * self.by_chance
        return (is_close and (self.by_chance >= FEWEST_TO_TELL or self.same_day)) or (
            self.same_title and not self.differing
        )

    @property
    def could_be(self) -> bool:
        is_close = self.differing <= PERHAPS * self.by_chance or self.by_chance < FEWEST_TO_TELL
        return self.same_day or is_close


class Said(NamedTuple):
    """What the user has said of the file."""

    date: datetime.date | None
    bank: ItemBank | None
    new_questions: bool


def quiz_of(course: Course, reading: Reading, said: Said) -> int | None:
    """The position of the quiz that the file belongs to."""
    found = [
        own for at in range(len(course.quizzes)) if (own := _candidate(course, at, reading, said))
    ]
    if sure := [each for each in found if each.is_one_sitting]:
        return min(sure, key=lambda each: each.differing / each.marks).at
    only_numbers = all(is_numbered(each, alone=True) for each in reading.headings)
    if said.new_questions and only_numbers:
        found = [each for each in found if each.same_day and not each.marks]
    found = [each for each in found if each.same_day] or [each for each in found if each.could_be]
    if not found:
        return None
    assert reading.responses is not None
    last, is_few = found[-1], len(reading.responses.roster) <= FEW
    if not only_numbers and (not last.marks or (last.same_day and last.differing <= SLIPS)):
        return last.at
    if len(found) == 1 and not last.marks and (last.same_day or is_few):
        return last.at
    titles = " or ".join(quoted(course.quizzes[each.at].title) for each in found[-3:])
    raise ChoiceNeededError(
        f"{reading.files[-1].name} could be a new quiz, or belong to {titles}. Say which.",
        "quiz",
        [NEW, *(str(each.at + 1) for each in found)],
    )


def _candidate(course: Course, at: int, reading: Reading, said: Said) -> Candidate | None:
    quiz, date = course.quizzes[at], said.date or reading.date
    gap = abs(date - quiz.date) if date and quiz.date else None
    if quiz.follow_up != reading.is_follow_up or (gap and (gap > SOON or reading.choices.round)):
        return None
    own = {item: quiz.headings.get(heading, item) for heading, item in reading.headings.items()}
    common = {item: twin for item, twin in own.items() if twin in quiz.responses.column}
    if 2 * len(common) <= len(own) or (said.bank and by_headings(course, quiz, said.bank) is None):
        return None
    assert reading.responses is not None
    new = Quiz(reading.responses).with_learners(
        recognised_in(course, reading.quiz(), reading.choices.class_from_file)[1].ids
    )
    if all(twin not in new.responses.column or twin == item for item, twin in common.items()):
        new = new.with_questions(common)
    tables = (marks_of(course.bank, each).shares for each in (new, Quiz(quiz.responses)))
    theirs, ours = (each.to_numpy() for each in next(tables).align(next(tables), join="inner"))
    gaps, by_chance = (abs(theirs - each) for each in (ours, np.roll(ours, 1, axis=0)))
    counts = (int(each.sum()) for each in (~np.isnan(gaps), gaps > ROUNDING, by_chance > ROUNDING))
    found = Candidate(at, gap is not None and not gap, reading.title == quiz.title, *counts)
    is_late = bool(gap) and not found.marks and len(reading.responses.roster) <= FEW
    return found if found.same_day or is_late or not said.date else None
