"""Whether a class has moved. New questions may be easier, so only those asked twice can tell."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtri

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.model.diagnosis import Diagnosis

FALSE_ALARM = 0.03  # for a class, over all its concepts
TO_ASK_AGAIN = 3


class CohortChange(NamedTuple):
    """On the questions that the same learners answered twice."""

    questions: int
    learners: int
    before: float  # the share right
    now: float
    direction: Literal["up", "down", "unclear"]

    @property
    def sign(self) -> int:
        return {"up": 1, "down": -1, "unclear": 0}[self.direction]


@dataclass(frozen=True, eq=False)
class AskedTwice:
    """From the occasion `since` to the last."""

    diagnosis: Diagnosis
    since: int = 0

    @cached_property
    def _in_span(self) -> Bools:
        """(askings,) those from `since` on. Who sits a follow-up is no sample of the class."""
        askings = self.diagnosis.askings
        return (askings.occasion >= self.since) & askings.for_all

    @cached_property
    def _twice(self) -> tuple[Floats, Floats]:
        """(learners, items): the first and the last share of marks, if given on two dates."""
        diagnosis = self.diagnosis
        askings = diagnosis.askings.graded(diagnosis.credit is not None)
        first, last = np.full((2, *diagnosis.answers.shape), np.nan, dtype=np.float32)
        began = np.full(first.shape, len(askings.occasions), dtype=np.int16)
        repeated = np.bincount(askings.item)[askings.item] > 1
        for asking in np.flatnonzero(repeated & self._in_span):
            item, occasion = askings.item[asking], askings.occasion[asking]
            own = askings.shares[:, asking]
            is_first = ~np.isnan(own) & (began[:, item] > occasion)
            is_later = ~np.isnan(own) & (began[:, item] < occasion)
            first[is_first, item], began[is_first, item] = own[is_first], occasion
            last[is_later, item] = own[is_later]
        return np.where(np.isnan(last), np.nan, first), last

    def change(self, rows: Ints, concepts: Sequence[int]) -> CohortChange | None:
        """On these concepts together. None where these learners answered no question twice.

        With d as each learner's gain in marks, z = Σd / √Σd² is the sign-flip test of no change.
        """
        uses = self.diagnosis.required > 0
        twice = ~np.isnan(self._twice[1][rows]).all(axis=0)
        if not (items := np.flatnonzero(twice & uses[:, concepts].any(axis=1))).size:
            return None
        first, last = (each[np.ix_(rows, items)] for each in self._twice)
        gains = np.nansum(last - first, axis=1)
        z = gains.sum() / max(np.linalg.norm(gains), 1e-9)
        learners = int((~np.isnan(last)).any(axis=1).sum())
        before, after = float(np.nanmean(first)), float(np.nanmean(last))
        change = CohortChange(len(items), learners, before, after, "unclear")
        if abs(z) <= ndtri(1 - FALSE_ALARM / 2 / uses[twice].any(axis=0).sum()):
            return change
        return change._replace(direction="up" if z > 0 else "down")

    def to_ask_again(self, concept: int) -> list[int]:
        """Early questions that about half got right, which leave most room to show a change."""
        diagnosis = self.diagnosis
        askings, (right, answered) = diagnosis.askings, diagnosis.totals
        whole = np.array([item.step is None for item in diagnosis.bank.items]) & (answered > 0)
        usable = (whole & (diagnosis.required[:, concept] > 0))[askings.item]
        usable &= self._in_span
        lateness = askings.occasion / len(askings.occasions)
        cost = lateness + abs(right / answered.clip(1) - 0.5)[askings.item]
        order = np.argsort(cost, kind="stable")
        ranked = order[usable[order]]
        items: list[int] = askings.item[ranked].tolist()
        return [*dict.fromkeys(items)][:TO_ASK_AGAIN]
