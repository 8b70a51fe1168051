"""The files that a user gives at once, and which of them are read together."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Any, NamedTuple

from rldm.errors import RldmError
from rldm.model.bank import ItemBank
from rldm.model.changes import quizzes
from rldm.model.changes.learners import NEW
from rldm.model.course import Course
from rldm.model.identity import numbers_its_own
from rldm.model.responses import Roster, Scoring
from rldm.model.text import bare
from rldm.model.timeline import FEW, SOON
from rldm.readers.choices import Choices
from rldm.readers.course.banks import Banks
from rldm.readers.course.remembered import read_as_before
from rldm.readers.files.source import Source


class Drop(NamedTuple):
    """A file, and what the user has said of it."""

    source: Source
    date: datetime.date | None = None
    quiz: int | str | None = None  # as `position_of` takes it, or NEW
    same_learner: Mapping[str, str] = {}  # the file's id to the course's, or to NEW
    title: str | None = None


@dataclass(frozen=True)
class Manner:
    """How all the files are read."""

    choices: Choices = Choices()
    rule: Mapping[str, Any] = field(default_factory=dict)  # what differs from the usual Scoring
    doubtful_learners: str | None = None  # "same" as the one whom they may be, or NEW
    # Whether a given bank's Q1 is the last quiz's Q1 if their tags agree. A page asks instead.
    trusts_numbers: bool = True

    def __post_init__(self) -> None:
        if self.doubtful_learners not in (None, "same", NEW):
            raise RldmError(
                f'Doubtful learners are "same" or "new", not "{self.doubtful_learners}".'
            )

    def scoring(self, course: Course, at: int | None = None) -> Scoring:
        """For the quiz `at`, or else a new one."""
        usual = (
            quizzes.usual_scoring(course) if at is None else course.quizzes[at].responses.scoring
        )
        return replace(usual, **self.rule)


class _Glance(NamedTuple):
    """What one file says when it is read alone."""

    drop: Drop
    date: datetime.date | None
    headings: frozenset[str]
    who: frozenset[tuple[str, str]]

    def shares_learners(self, other: _Glance) -> bool:
        return 2 * len(self.who & other.who) >= min(len(self.who), len(other.who))

    def goes_with(self, group: Sequence[_Glance], is_first_quiz: bool, attempts: bool) -> bool:
        """Attempts are read together, and so are the classes of a course's first quiz.

        Later classes and late sitters are read one by one, so that each learner is looked up.
        """
        is_class = is_first_quiz and (len(self.who) > FEW or len(group[0].who) <= FEW)
        first, repeats = group[0], any(map(self.shares_learners, group))
        same_questions = not self.headings.isdisjoint(first.headings)
        if self.date and self.date == first.date:
            is_named = any(name or not numbers_its_own(id_) for id_, name in self.who)
            return attempts if repeats and is_named and same_questions else is_class
        is_near = not (self.date and first.date) or (
            self.date - first.date <= SOON and not self.drop.date
        )
        return is_class and is_near and same_questions and not repeats


def grouped(
    course: Course, drops: Sequence[Drop], given: ItemBank | None, manner: Manner
) -> tuple[list[list[Drop]], bool]:
    """The files by date, and whether each needs one, as the same learners are in several."""
    if len(drops) == 1:
        return [list(drops)], False
    banks, scoring = Banks.of(course, given, manner.choices.questions), manner.scoring(course)

    def glance(drop: Drop) -> _Glance:
        own = read_as_before(course, banks, [drop.source], manner.choices, scoring)
        roster = own.responses.roster if own.responses else Roster.of([])
        who = zip(roster.ids, map(bare, roster.names), strict=True)
        return _Glance(drop, drop.date or own.date, frozenset(own.headings), frozenset(who))

    groups: list[list[_Glance]] = []
    for each in sorted(
        map(glance, drops), key=lambda each: (each.date or datetime.date.max, len(each.who) <= FEW)
    ):
        homes = (
            own
            for at, own in enumerate(groups)
            if each.goes_with(own, not (at or course.quizzes), bool(manner.choices.attempt))
        )
        if (home := next(homes, None)) is None:
            groups.append(home := [])
        home.append(each)
    pairs = permutations((own[0] for own in groups), 2)
    repeats = any(one.date is None and one.shares_learners(other) for one, other in pairs)
    return [[each.drop for each in own] for own in groups], repeats
