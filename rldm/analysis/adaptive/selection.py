"""Which unanswered questions would tell most, by expected information."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import Bands
from rldm.engine.fit import fit
from rldm.engine.fitted import Fit
from rldm.engine.inference.marginals import prospects
from rldm.engine.models.ladder import Ladder
from rldm.engine.models.motion import Motion, unfolded
from rldm.engine.models.needs import Needs
from rldm.engine.models.schedule import Schedule
from rldm.engine.patterns import find_patterns
from rldm.engine.records import Problem
from rldm.memory import remembered
from rldm.model.askings import Askings
from rldm.model.assumed import assumed, completed
from rldm.model.bank import ItemBank
from rldm.model.calibration import Calibration
from rldm.model.course import Course
from rldm.model.diagnosis import Diagnosis
from rldm.model.scoring import mostly_right
from rldm.model.timeline import STALE

BRANCHES = 8  # the likeliest outcomes of a learner's earlier picks that the next pick allows for
WORTH_ASKING = 1e-4  # nats
DRAWS = 8  # of the parameters, which is enough to rank questions


class Prospect(NamedTuple):
    """(learners, items) arrays, of answers not yet given."""

    right: Floats  # the chance of a right answer
    information: Floats  # in nats


def _entropy(chance: Floats) -> Floats:
    return entr(chance) + entr(1 - chance)


@dataclass(frozen=True, eq=False)
class ItemSelector:
    """Chooses the next items, under a calibration of the whole bank.

    `shares` of full marks, or NaN, have a row for each learner. Their columns are the askings of a
    course's `past`, if it has several dates, and then the bank's items as asked now.
    """

    calibration: Calibration
    uncalibrated: frozenset[str]  # items that are taken as typical of their tags
    past: Askings | None = None  # whose items are rows of this bank

    @classmethod
    def of(cls, bank: ItemBank, calibration: Calibration | None) -> ItemSelector:
        bank = bank.only(bank.tagged)
        if calibration is None:
            return cls(assumed(bank), frozenset(bank.ids))
        return cls(completed(calibration, bank), frozenset(bank.ids) - set(calibration.bank.ids))

    @classmethod
    def after(cls, course: Course, diagnosis: Diagnosis) -> ItemSelector:
        """With what a course's calibration, or else its fit, says of the bank."""
        return _after(diagnosis, course.bank_in_use, course.left_out, course.calibration)

    @property
    def bank(self) -> ItemBank:
        return self.calibration.bank

    @cached_property
    def askable(self) -> Bools:
        """(items,) a step cannot be asked apart from its question."""
        return np.array([item.step is None for item in self.bank.items])

    def free(self, shares: Floats) -> Bools:
        """(learners, items) those that could be asked: not answered, or not for weeks."""
        free = np.isnan(shares[:, -len(self.bank) :]) & self.askable
        if past := self.past:
            is_recent = past.weeks[-1] - past.weeks[past.occasion] < STALE
            learner, asking = np.nonzero(~np.isnan(shares[:, : len(past.item)]) & is_recent)
            free[learner, past.item[asking]] = False
        return free

    def shares_in(self, diagnosis: Diagnosis, rows: Ints) -> Floats:
        if self.past:
            return np.pad(
                self.past.shares[rows], ((0, 0), (0, len(self.bank))), constant_values=np.nan
            )
        column = {item: at for at, item in enumerate(diagnosis.bank.ids)}
        padded = np.pad(diagnosis.shares[rows], ((0, 0), (0, 1)), constant_values=np.nan)
        return padded[:, [column.get(item, -1) for item in self.bank.ids]]

    @cached_property
    def _schedule(self) -> Schedule | None:
        if (past := self.past) is None:
            return None
        item = np.append(past.item, np.arange(len(self.bank)))
        occasion = np.pad(past.occasion, (0, len(self.bank)), constant_values=len(past.weeks) - 1)
        return Schedule(Needs(self.bank.required), item, occasion, past.weeks)

    @property
    def _motion(self) -> Motion | None:
        return self.calibration.past and self.calibration.past.motion

    def score(self, shares: Floats) -> Fit:
        required, top = self.bank.required, self.bank.scale.top
        problem = Problem(required, mostly_right(shares), None, top, shares, self._schedule)
        return fit(problem, known=self.calibration.parameters, motion=self._motion)

    def is_graded(self, item: str) -> bool:
        """Whether it was calibrated on marks between none and full."""
        return bool(self._ladder.worth[self.bank.ids.index(item) - len(self.bank)] > 1)

    @cached_property
    def _ladder(self) -> Ladder:
        assert isinstance(self.calibration.parameters, Ladder)
        ladder = self.calibration.parameters.draws(slice(DRAWS))
        if not (self._schedule and self._motion):
            return ladder
        return unfolded(
            ladder, Motion(*(each[..., :DRAWS] for each in self._motion)), self._schedule
        )

    def prospect(self, shares: Floats, targets: Ints | None = None) -> Prospect:
        """An answer's mutual information with the band of each concept that it needs, summed.

        With (learners, concepts) `targets`, it is that with having reached those above 0.
        """
        needs, top = self._ladder.needs, self.bank.scale.top
        patterns, pattern_of = find_patterns(mostly_right(shares), shares)
        found = prospects(self._ladder, patterns)
        concept = needs.links.concept[needs.concept]
        if targets is None:
            cuts = Bands.cut_by(self.bank.required, top).floor_of[None, concept, : top + 1]
        else:
            cuts = targets[:, concept, None] * np.arange(2)
        # From "at least this level" to "between this cut and the next".
        held, right = (
            -np.diff(np.take_along_axis(each[pattern_of], cuts, axis=2), append=0, axis=2)
            for each in found
        )
        right, wrong = right.clip(0), (held - right).clip(0)
        chance = found.right[pattern_of, :, 0]
        told = _entropy(chance) - (entr(right) + entr(wrong) - entr(right + wrong)).sum(axis=2)
        parts = needs.sum_by_item(chance.T).T / needs.degree, needs.sum_by_item(told.T).T
        return Prospect(*(each[:, -len(self.bank) :] for each in parts))

    def choose(
        self, shares: Floats, count: int, targets: Ints | None = None, together: bool = False
    ) -> list[list[int]]:
        """For each learner, up to `count` items. Each allows for what those before it will tell.

        With `together`, all get the same items.
        """
        picks: list[list[int]] = [[] for _ in shares]
        free, learners = self.free(shares), np.arange(len(shares))
        owner, weight = learners, np.ones(len(shares))
        for _ in range(min(count, int(free.any(axis=0).sum()))):
            prospect = self.prospect(shares, None if targets is None else targets[owner])
            told: Floats = np.zeros(free.shape)
            np.add.at(told, owner, weight[:, None] * prospect.information)
            told = np.where(free, told, 0)
            told = np.tile(told.sum(axis=0), (len(told), 1)) if together else told
            best = told.round(6).argmax(axis=1)
            worthwhile = told[learners, best] > WORTH_ASKING
            for learner in np.flatnonzero(worthwhile):
                picks[learner].append(int(best[learner]))
            asked = (free[learners, best] & worthwhile)[owner]
            free[learners, best] = False
            rows, item = np.arange(len(owner)), best[owner]
            right = np.where(asked, prospect.right[rows, item], 1)
            outcomes = np.repeat(shares[None], 2, axis=0)
            outcomes[:, rows[asked], item[asked] - len(self.bank)] = [[1], [0]]
            shares, owner, weight = (
                np.concatenate(outcomes),
                np.tile(owner, 2),
                np.append(weight * right, weight * (1 - right)),
            )
            order = np.lexsort((-weight, owner))
            rank = np.arange(len(order)) - np.searchsorted(owner[order], owner[order])
            kept = order[(rank < BRANCHES) & (weight[order] > 0)]
            shares, owner, weight = shares[kept], owner[kept], weight[kept]
        return picks


@remembered
def _after(
    diagnosis: Diagnosis, bank: ItemBank, left_out: frozenset[str], known: Calibration | None
) -> ItemSelector:
    is_dated = diagnosis.problem.schedule is not None
    if is_dated or (known is None and diagnosis.method.can_calibrate):
        known = diagnosis.calibration(with_past=True)
    kept = bank.only(np.array([item not in left_out for item in bank.ids]))
    selector = ItemSelector.of(kept, None if diagnosis.method.ignores_levels else known)
    if not is_dated:
        return selector
    row = {item: at for at, item in enumerate(selector.bank.ids)}
    item = np.array([row.get(each, -1) for each in diagnosis.bank.ids])[diagnosis.askings.item]
    return replace(selector, past=replace(diagnosis.askings, item=item).columns(item >= 0))
