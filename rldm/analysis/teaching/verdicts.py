"""Reached, not yet or check again: verdicts that can be defended from the scripts.

The probabilities propose a verdict on every tested level. Then the marks have their say, so that
among learners who answered the same questions on a concept, more marks never give a worse one.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from rldm.analysis.answers.scripts import Scripts, scripts_of
from rldm.engine import cores
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import LEVELS
from rldm.engine.models.needs import membership
from rldm.memory import remembered
from rldm.model.diagnosis import Diagnosis

SURE = 0.8  # the probability of having a level from which it is reached
UNLIKELY = 0.15  # and up to which it is not yet. One hard question often explains a miss
OUTVOTED = 2  # to one, for an open verdict to follow those of learners with fewer marks
COMPARED_AT_ONCE = 256  # sets of marks


class Verdict(IntEnum):
    NOT_ASSESSED = 0
    REACHED = 1
    NOT_YET = 2
    CHECK = 3


class Settled(NamedTuple):
    """(learners, concepts, 7) flags, at the tested levels. Where neither holds, check again."""

    reached: Bools
    not_yet: Bools


def backed(diagnosis: Diagnosis) -> Settled:
    """What the concept's own answers allow: the level, and an answer on the same side of it."""
    right = np.flip(np.logical_or.accumulate(np.flip(diagnosis.right_at > 0, 2), axis=2), 2)
    wrong = np.logical_or.accumulate(diagnosis.wrong_at > 0, axis=2)
    within = diagnosis.level[:, :, None] >= LEVELS
    tested = diagnosis.bands.is_floor & (LEVELS > 0) & diagnosis.assessed[:, :, None]
    return Settled(tested & right & within, tested & wrong & ~within)


class _Ranking:
    """Who has more marks than whom on one concept, among those who answered the same questions.

    In a course, that also takes at least as many in every quiz.
    """

    def __init__(self, scripts: Scripts, concept: int) -> None:
        asked = scripts.uses[:, concept]
        quiz = scripts.quiz[asked]
        points = scripts.full[asked, None] * (quiz[:, None] == np.unique(quiz))
        marks = (100 * np.nan_to_num(scripts.shares[:, asked]) @ points).round().astype(np.int32)
        _, paper = _distinct(np.packbits(scripts.answered[:, asked], axis=1))
        first, self.place = _distinct(np.column_stack([paper, marks]).astype(">i4"))
        self.paper, self.marks = paper[first], marks[first].T.copy()
        self._members = membership(self.place, len(first))

    def _above(self) -> Iterator[tuple[slice, slice, Floats]]:
        """Blocks of the matrix that says whether one set of marks is above another."""
        for rows in cores.spans(len(self.paper), COMPARED_AT_ONCE):
            papers = self.paper[rows]
            columns = slice(np.searchsorted(self.paper, papers[0]), rows.start + len(papers))
            above = papers[:, None] == self.paper[columns]
            for marks in self.marks:
                above &= marks[rows, None] >= marks[columns]
            np.fill_diagonal(above[:, rows.start - columns.start :], False)
            yield rows, columns, above.astype(np.float32)

    def level_with(self, flags: Bools) -> Floats:
        """For each learner: how many who are flagged have the very same marks."""
        return np.asarray(self._members @ flags.astype(np.float32))[self.place]

    def count(self, lower: Bools, higher: Bools) -> tuple[Floats, Floats]:
        """For each learner: how many flagged `lower` are below them, and flagged `higher` above."""
        low, high = (self._members @ flags.astype(np.float32) for flags in (lower, higher))
        lower_below, higher_above = np.zeros_like(low), np.zeros_like(high)
        for rows, columns, above in self._above():
            lower_below[rows] += above @ low[columns]
            higher_above[columns] += above.T @ high[rows]
        return lower_below[self.place], higher_above[self.place]


def _distinct(rows: Ints) -> tuple[Ints, Ints]:
    """The first place of each distinct row, in order of their bytes; and each row's among those."""
    keys = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def _following(ranking: _Ranking, proposed: Settled, allowed: Settled) -> Settled:
    """For one concept, with (learners, levels) arrays.

    A learner who is not at "reached" sends those with fewer marks back to "check again", and one
    who is not at "not yet" those with more. But one unusual script must not undo a year group's
    verdicts: where it is outvoted, and its own answers allow, it takes the others' verdict.
    """

    def neighbours(reached: Bools, not_yet: Bools) -> list[Floats]:
        below, above = ranking.count(np.hstack([reached, ~not_yet]), np.hstack([~reached, not_yet]))
        return [*np.hsplit(below, 2), *np.hsplit(above, 2)]

    reached, not_yet = proposed
    reached_below, others_below, others_above, not_yet_above = neighbours(reached, not_yet)
    others_above += ranking.level_with(~reached)
    others_below += ranking.level_with(~not_yet)
    reached = reached | allowed.reached & (reached_below >= OUTVOTED * others_above)
    not_yet = not_yet | allowed.not_yet & (not_yet_above >= OUTVOTED * others_below)
    _, others_below, others_above, _ = neighbours(reached, not_yet)
    return Settled(reached & (others_above == 0), not_yet & (others_below == 0))


@remembered
def settled(diagnosis: Diagnosis) -> Settled:
    allowed, scripts = backed(diagnosis), scripts_of(diagnosis).by_sitting
    reached = allowed.reached & (diagnosis.reached >= SURE)
    not_yet = allowed.not_yet & (diagnosis.reached <= UNLIKELY)
    for concept in np.flatnonzero(scripts.uses.any(axis=0)).tolist():
        at = np.s_[:, concept, np.flatnonzero(diagnosis.bands.is_floor[concept])[1:]]
        reached[at], not_yet[at] = _following(
            _Ranking(scripts, concept),
            Settled(reached[at], not_yet[at]),
            Settled(allowed.reached[at], allowed.not_yet[at]),
        )
    # Who has reached a level has reached those below it, and the same the other way.
    reached = np.flip(np.logical_or.accumulate(np.flip(reached, 2), axis=2), 2)
    not_yet = np.logical_or.accumulate(not_yet, axis=2)
    return Settled(reached & allowed.reached, not_yet & allowed.not_yet)


def verdicts(diagnosis: Diagnosis, targets: Ints) -> Ints:
    """(learners, concepts) verdicts on a tested level of each concept."""
    reached, not_yet = (each[:, np.arange(len(targets)), targets] for each in settled(diagnosis))
    return np.select(
        [~diagnosis.assessed, reached, not_yet],
        [Verdict.NOT_ASSESSED, Verdict.REACHED, Verdict.NOT_YET],
        Verdict.CHECK,
    )
