"""Each learner's level on each date. It is today's, back to where their marks show a move."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rldm.analysis.change.moves import Moves, find_moves
from rldm.analysis.teaching.level_table import Standing
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Bools
from rldm.memory import remembered
from rldm.model.diagnosis import NOT_ASSESSED, Diagnosis
from rldm.model.rediagnosing import from_answers


def _before(diagnosis: Diagnosis, moves: Moves, after: Standing) -> Standing:
    """From the answers of the earlier run alone. A level never goes against the marks."""
    askings = diagnosis.askings
    in_run = (askings.occasion >= moves.start[:, None]) & (askings.occasion < moves.split[:, None])
    kept = np.ones(askings.answers.shape, dtype=bool)
    kept[moves.learner] = False
    np.logical_or.at(kept, moves.learner, in_run & (diagnosis.asked.T[moves.concept] > 0))
    then = Standing.of(from_answers(diagnosis, kept))
    signs = np.zeros_like(after.level)
    signs[moves.learner, moves.concept] = moves.sign
    return after.where((signs * (after.level - then.level) > 0) & (then.level >= 0), then)


@dataclass(frozen=True, eq=False)
class Lines:
    diagnosis: Diagnosis
    rounds: list[Moves]  # as `find_moves` gives them

    @cached_property
    def _standings(self) -> list[Standing]:
        """Today's, and then that before each round of moves."""
        standings = [Standing.of(self.diagnosis)]
        for moves in self.rounds:
            standings.append(_before(self.diagnosis, moves, standings[-1]))
        return standings

    @cached_property
    def _begun(self) -> Bools:
        return np.logical_or.accumulate(self.diagnosis.answered_on)

    def on(self, occasion: int) -> Standing:
        """A learner is not assessed before their first answer on a concept."""
        since = np.zeros(self.diagnosis.level.shape, dtype=np.int8)
        for moves in self.rounds:
            since[moves.learner, moves.concept] += moves.split > occasion
        standing, *earlier = self._standings
        for count, before in enumerate(earlier, 1):
            standing = standing.where(since == count, before)
        nothing = np.full_like(standing.level, NOT_ASSESSED)
        unassessed = standing._replace(level=nothing, low=nothing, high=nothing)
        return standing.where(~self._begun[occasion], unassessed)


@remembered
def lines_of(view: TeacherView) -> Lines:
    return Lines(view.diagnosis, find_moves(view))
