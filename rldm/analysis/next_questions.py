"""Which unanswered questions would tell most, by expected information."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import entr

from rldm.engine import levels
from rldm.engine.arrays import EMPTY, Bools, Floats, Ints
from rldm.engine.fit import Fit, Problem, fit
from rldm.model.assessment import Assessment
from rldm.model.assumed import assumed, completed
from rldm.model.bank import ItemBank
from rldm.model.calibration import Calibration
from rldm.model.diagnosis import Diagnosis

BRANCHES = 8  # the likeliest outcomes of a learner's earlier picks that the next pick allows for
WORTH_ASKING = 1e-4  # nats


def _entropy(chance: Floats) -> Floats:
    return entr(chance) + entr(1 - chance)


@dataclass(frozen=True, eq=False)
class Examiner:
    """Parameters for a whole bank. Answers are (learners, items) over that bank."""

    calibration: Calibration
    uncalibrated: frozenset[str]  # items that use the priors' means

    @classmethod
    def of(cls, bank: ItemBank, calibration: Calibration | None) -> "Examiner":
        bank = bank.only(bank.tagged)
        if calibration is None:
            return cls(assumed(bank), frozenset(bank.ids))
        return cls(completed(calibration, bank), frozenset(bank.ids) - set(calibration.bank.ids))

    @classmethod
    def after(cls, assessment: Assessment, diagnosis: Diagnosis) -> "Examiner":
        """With what a test's calibration, or else its fit, says of the bank."""
        known = assessment.calibration
        if known is None and diagnosis.method.can_calibrate:
            known = diagnosis.calibration()
        bank = assessment.bank
        kept = bank.only(np.array([item not in assessment.left_out for item in bank.ids]))
        return cls.of(kept, None if diagnosis.method.ignores_levels else known)

    @property
    def bank(self) -> ItemBank:
        return self.calibration.bank

    @cached_property
    def askable(self) -> Bools:
        """(items,) a step cannot be asked apart from its question."""
        return np.array([item.step is None for item in self.bank.items])

    def answers_in(self, diagnosis: Diagnosis, rows: Ints) -> Ints:
        column = {item: at for at, item in enumerate(diagnosis.bank.ids)}
        padded = np.pad(diagnosis.answers[rows], ((0, 0), (0, 1)), constant_values=EMPTY)
        return padded[:, [column.get(item, -1) for item in self.bank.ids]]

    def score(self, answers: Ints) -> Fit:
        problem = Problem(self.bank.required, answers, top=self.bank.scale.top)
        return fit(problem, known=self.calibration.parameters)

    def information(self, scored: Fit, targets: Ints | None = None) -> Floats:
        """(learners, items): what each answer would tell of the whole profile.

        With (learners, concepts) `targets`, what it would tell of having reached those above 0.
        """
        guess, master = self.calibration.parameters.rates
        mastery = scored.posterior.mastery[scored.pattern_of].astype(float).clip(0, 1)

        def doubt(mastery: Floats) -> Floats:
            return _entropy(guess + (master - guess) * mastery.clip(0, 1))

        before = doubt(mastery)
        if targets is None:
            return before - mastery * _entropy(master) - (1 - mastery) * _entropy(guess)
        reached, told = levels.reached(scored.on_floors()).clip(1e-9, 1), np.zeros_like(mastery)
        for concept, needed in enumerate(self.bank.required.T):
            own, target = reached[:, concept], targets[:, concept, None]
            at_target = np.take_along_axis(own, target, axis=1).clip(max=1 - 1e-9)
            both = mastery * np.minimum(own[:, needed], at_target) / own[:, needed]
            left = at_target * doubt(both / at_target) + (1 - at_target) * doubt(
                (mastery - both) / (1 - at_target)
            )
            told += (before - left) * (needed > 0) * (target > 0)
        return told

    def choose(
        self, answers: Ints, count: int, targets: Ints | None = None, together: bool = False
    ) -> list[list[int]]:
        """For each learner, up to `count` items. Each allows for what those before it will tell.

        With `together`, all get the same items.
        """
        picks: list[list[int]] = [[] for _ in answers]
        free, learners = (answers == EMPTY) & self.askable, np.arange(len(answers))
        owner, weight = learners, np.ones(len(answers))
        for _ in range(min(count, int(free.any(axis=0).sum()))):
            scored, told = self.score(answers), np.zeros(free.shape)
            np.add.at(
                told,
                owner,
                weight[:, None]
                * self.information(scored, None if targets is None else targets[owner]),
            )
            told = np.where(free, told, 0)
            told = np.tile(told.sum(axis=0), (len(told), 1)) if together else told
            best = told.round(9).argmax(axis=1)
            worthwhile = told[learners, best] > WORTH_ASKING
            for learner in np.flatnonzero(worthwhile):
                picks[learner].append(int(best[learner]))
            asked = (free[learners, best] & worthwhile)[owner]
            free[learners, best] = False
            rows, item = np.arange(len(owner)), best[owner]
            right = np.where(asked, scored.predict()[rows, item], 1)
            outcomes = np.repeat(answers[None], 2, axis=0)
            outcomes[:, rows[asked], item[asked]] = [[1], [0]]
            answers, owner, weight = (
                np.concatenate(outcomes),
                np.tile(owner, 2),
                np.append(weight * right, weight * (1 - right)),
            )
            order = np.lexsort((-weight, owner))
            rank = np.arange(len(order)) - np.searchsorted(owner[order], owner[order])
            kept = order[(rank < BRANCHES) & (weight[order] > 0)]
            answers, owner, weight = answers[kept], owner[kept], weight[kept]
        return picks
