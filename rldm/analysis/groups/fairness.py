"""Is a question harder for one group than for other learners with the same scores?

It needs no tags. Learners are matched within their form, which is the set of questions put to them.
The matching score leaves out the suspect questions, but always holds the one that is studied.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from rldm.analysis.answers.chosen import sittings
from rldm.analysis.groups.groupings import NOT_GIVEN, Grouping, subgroupings
from rldm.analysis.groups.mantel_haenszel import (
    GRADES,
    LARGE,
    Counts,
    Tested,
    mantel_haenszel,
)
from rldm.analysis.groups.many_tests import benjamini_hochberg
from rldm.analysis.teaching.course_view import Named
from rldm.engine.arrays import Bools, Floats, Ints, distinct, pack
from rldm.engine.levels import Z
from rldm.model.course import Course
from rldm.progress import Progress, silent

FEWEST_ANSWERS = 30  # answers on each side, for a test
PER_SCORE = 10  # learners of a form for each possible score, below which scores are pooled
PER_STRATUM = 15  # learners, where they are
SMALLEST_FORM = 30  # learners; those of smaller ones are matched together
FALSE_FLAGS = 0.1  # a flag asks only that someone read the question
MOST_ROUNDS = 4
BANDS = 3  # of scores, in a picture


class Answers(NamedTuple):
    """(learners, questions): each learner's latest. Half marks or more are right."""

    questions: list[str]
    rows: Ints  # those who answered anything, in the course's roster
    right: Bools
    wrong: Bools
    put: Bools  # answered, or left blank

    @classmethod
    def of(cls, course: Course) -> Answers:
        counting = {item.question for item in course.bank.items if item.id not in course.left_out}
        quizzes = [own for own in sittings(course).values() if not own.quiz.follow_up]
        asked = [each for own in quizzes for each in own.questions.values() if each.full > 0]
        asked = [each for each in asked if each.item.question in counting]
        place = {name: at for at, name in enumerate(dict.fromkeys(e.item.question for e in asked))}
        right, wrong, put = np.zeros((3, len(course.roster), len(place)), dtype=bool)
        for each in asked:
            name, rows, responses = (
                each.item.question,
                each.sitting.rows,
                each.sitting.quiz.responses,
            )
            answered = ~np.isnan(each.shares)
            cells = rows[answered], place[name]
            right[cells], wrong[cells] = each.shares[answered] >= 0.5, each.shares[answered] < 0.5
            blank = responses.blank[:, responses.column[name]] & (each.sitting.totals[1] > 0)
            put[rows[answered | blank], place[name]] = True
        rows = np.flatnonzero((right | wrong).any(axis=1))
        return cls(list(place), rows, right[rows], wrong[rows], put[rows])


class Compared(NamedTuple):
    """One group beside all the others. Arrays run over the questions."""

    by: str
    group: str
    focal: Bools  # (learners,)
    reference: Bools  # (learners,)
    tested: Tested
    flagged: Bools

    @property
    def is_clear(self) -> Bools:
        """Enough answered for a large effect to be ruled out."""
        return np.abs(self.tested.delta) + Z * self.tested.delta_sd < LARGE


class Picture(NamedTuple):
    """(bands of score,) shares right, from the group's lowest scorers up."""

    group: Floats
    others: Floats


@dataclass(frozen=True, eq=False)
class Matching:
    answers: Answers

    @cached_property
    def _form(self) -> Ints:
        """(learners,) with -1 for the rare forms."""
        form = distinct(pack(self.answers.put))[1]
        return np.where(np.bincount(form)[form] >= SMALLEST_FORM, form, -1)

    def score(self, among: Bools) -> Floats:
        """(learners,) right answers beyond the usual, for each of these questions put to them."""
        right, put = self.answers.right[:, among], self.answers.put[:, among]
        usual = right.sum(axis=0) / put.sum(axis=0).clip(1)
        return ((right.sum(axis=1) - put @ usual) / put.sum(axis=1).clip(1)).round(9)

    def strata(self, among: Bools) -> Ints:
        score, strata, first = self.score(among), np.empty(len(self._form), np.intp), 0
        for form in np.unique(self._form):
            rows = np.flatnonzero(self._form == form)
            _, rank, count = np.unique(score[rows], return_inverse=True, return_counts=True)
            if form < 0 or len(rows) < PER_SCORE * (self.answers.put[rows[0], among].sum() + 1):
                middle = (count.cumsum() - count / 2) / len(rows)
                rank = (middle * np.clip(len(rows) // PER_STRATUM, 1, 40)).astype(np.intp)[rank]
            strata[rows], first = first + rank, first + int(rank.max()) + 1
        return strata

    def counts(
        self, strata: Ints, rows: Bools, questions: slice | list[int] = slice(None)
    ) -> Counts:
        own = np.flatnonzero(rows)
        shape = strata.max() + 1, len(own)
        members = sparse.csr_array(
            (np.ones(len(own), np.float32), (strata[own], range(len(own)))), shape
        )
        parts = self.answers.right, self.answers.wrong
        return Counts(*((members @ each[own][:, questions]).astype(float) for each in parts))

    @cached_property
    def _plain(self) -> Ints:
        return self.strata(np.ones(len(self.answers.questions), dtype=bool))

    def at_first(self, grouping: Grouping, groups: list[int], known: Bools) -> list[Tested]:
        """On the whole score."""
        everyone = np.array(self.counts(self._plain, known))
        focal = (self.counts(self._plain, grouping.group == at) for at in groups)
        return [_with_enough(own, Counts(*(everyone - own))) for own in focal]

    def purified(self, focal: Bools, reference: Bools, suspect: Bools) -> Tested:
        def tested(among: Bools, questions: slice | list[int]) -> Tested:
            strata = self.strata(among)
            return _with_enough(
                *(self.counts(strata, own, questions) for own in (focal, reference))
            )

        figures = np.array(tested(~suspect, slice(None)))
        for at in np.flatnonzero(suspect).tolist():
            figures[:, [at]] = tested(~suspect | (np.arange(len(suspect)) == at), [at])
        return Tested(*figures)

    def picture(self, compared: Compared, question: int) -> Picture:
        strata = self.strata(
            among := ~compared.flagged | (np.arange(len(compared.flagged)) == question)
        )
        score = np.bincount(strata, self.score(among)) / np.bincount(strata).clip(1)
        own, others = (
            np.array(self.counts(strata, rows, [question]))[:, np.argsort(score), 0]
            for rows in (compared.focal, compared.reference)
        )
        own = own * others.any(axis=0)
        weight, rate = own.sum(axis=0), others[0] / others.sum(axis=0).clip(1)
        # A stratum is shared between bands, so that each band has a third of the group.
        edges = np.linspace(0, weight.sum(), BANDS + 1)
        sums = (
            np.interp(edges, [0, *weight.cumsum()], [0, *each.cumsum()])
            for each in (own[0], weight * rate)
        )
        return Picture(*(np.diff(each) / np.diff(edges) for each in sums))


def _with_enough(focal: Counts, reference: Counts) -> Tested:
    fewest = np.minimum(*(np.sum(each, axis=(0, 1)) for each in (focal, reference)))
    return Tested(*np.where(fewest >= FEWEST_ANSWERS, mantel_haenszel(focal, reference), np.nan))


def _flagged(tests: list[Tested]) -> Bools:
    """(groups, questions): graded B or C, after a correction for all of these tests."""
    is_found = benjamini_hochberg(np.array([own.p for own in tests])) <= FALSE_FLAGS
    return is_found & [own.grade > 0 for own in tests]


def _suspect(tests: list[Tested]) -> Bools:
    """(groups, questions) to leave out of the matching score: those flagged, or graded C."""
    return _flagged(tests) | [GRADES[own.grade] == "C" for own in tests]


@dataclass(frozen=True, eq=False)
class Fairness:
    matching: Matching
    compared: list[Compared]

    @property
    def questions(self) -> list[str]:
        return self.matching.answers.questions

    def table(self) -> pd.DataFrame:
        """The columns of fairness.csv. The figures are empty where too few answered."""
        parts = [
            pd.DataFrame(
                {
                    "by": each.by,
                    "group": each.group,
                    "item": self.questions,
                    "chi2": each.tested.chi2,
                    "p": each.tested.p,
                    "delta": each.tested.delta,
                    "grade": np.where(np.isnan(each.tested.p), "", GRADES[each.tested.grade]),
                    "flagged": each.flagged,
                }
            )
            for each in self.compared
        ]
        columns = ["by", "group", "item", "chi2", "p", "delta", "grade", "flagged"]
        return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns)


def find_fairness(view: Named, purify: bool = True, progress: Progress = silent) -> Fairness:
    """Learners whose group is not given are on neither side."""
    matching, found = Matching(answers := Answers.of(view.course)), []
    every = subgroupings(view.roster, answers.rows) if len(answers.rows) else []
    for done, grouping in enumerate(every):
        groups = [at for at, name in enumerate(grouping.names) if name != NOT_GIVEN]
        if len(groups) < 2:
            continue
        known = np.isin(grouping.group, groups)
        sides = [(grouping.group == at, known & (grouping.group != at)) for at in groups]
        tests = matching.at_first(grouping, groups, known)
        left_out = np.zeros((len(groups), len(answers.questions)), dtype=bool)
        for _ in range(MOST_ROUNDS * purify):
            # With most questions suspect, nothing sound is left to match on.
            suspect = _suspect(tests)
            for at in np.flatnonzero(
                (suspect != left_out).any(axis=1) & (suspect.mean(axis=1) < 0.5)
            ):
                progress(done / len(every), "Comparing groups")
                tests[at], left_out[at] = matching.purified(*sides[at], suspect[at]), suspect[at]
        flagged = _flagged(tests)
        found += [
            Compared(grouping.by, grouping.names[group], *own, tested, flags)
            for group, own, tested, flags in zip(groups, sides, tests, flagged, strict=True)
        ]
    return Fairness(matching, found)
