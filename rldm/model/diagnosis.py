"""A diagnosis: the engine's fit, with names, in the user's order."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rldm.engine import levels
from rldm.engine.arrays import EMPTY, Bools, Floats, Ints
from rldm.engine.bands import Bands
from rldm.engine.fit import Fit, Problem, fit
from rldm.engine.methods import Method, method_named
from rldm.errors import RldmError
from rldm.model.assessment import Assessment
from rldm.model.bank import Item, ItemBank
from rldm.model.calibration import Calibration
from rldm.model.scale import SHOWN
from rldm.model.scoring import Scored, score
from rldm.progress import Progress, silent

NOT_ASSESSED = -1


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """Arrays run over (learners, concepts) or (learners, items) unless they say otherwise."""

    method: Method
    bank: ItemBank  # the items that the results cover, and their concepts
    learners: tuple[str, ...]
    answers: Ints
    fit: Fit
    fit_items: Ints  # the items that the engine saw, in its order
    fit_concepts: Ints
    calibrated: bool
    notes: tuple[str, ...]

    @property
    def concepts(self) -> tuple[str, ...]:
        return self.bank.concepts

    @cached_property
    def counted(self) -> Bools:
        """(items,) those that took part in the fit."""
        return np.isin(np.arange(len(self.bank)), self.fit_items)

    @cached_property
    def required(self) -> Ints:
        """(items, concepts), with 0 throughout for items that took no part."""
        return self.bank.required * self.counted[:, None]

    @cached_property
    def bands(self) -> Bands:
        return Bands.cut_by(self.required, self.bank.scale.top)

    @cached_property
    def on_floors(self) -> Floats:
        """(learners, concepts, 7): each band's probability, at its floor."""
        on_floors = np.zeros((len(self.learners), *self.bands.is_floor.shape))
        on_floors[:, :, 0] = 1
        on_floors[:, self.fit_concepts] = self.fit.on_floors()
        return on_floors

    @cached_property
    def reached(self) -> Floats:
        """(learners, concepts, 7): the probability of having reached each tested level."""
        return levels.reached(self.on_floors).clip(0, 1)

    @cached_property
    def right_at(self) -> Ints:
        """(learners, concepts, 7): right answers to the items at each level."""
        return levels.answers_at(self.answers == 1, self.required)

    @cached_property
    def wrong_at(self) -> Ints:
        return levels.answers_at(self.answers == 0, self.required)

    @cached_property
    def assessed(self) -> Bools:
        return np.asarray((self.right_at + self.wrong_at).any(axis=2))

    @cached_property
    def hardest(self) -> Ints:
        """The level of the hardest question that the learner answered."""
        return levels.highest(self.right_at + self.wrong_at)

    @cached_property
    def present(self) -> Bools:
        """(learners,) those who answered anything."""
        return np.asarray((self.answers != EMPTY).any(axis=1))

    @cached_property
    def level(self) -> Ints:
        if self.fit.paper_levels is None:
            level = np.minimum(
                levels.likeliest_floor(self.on_floors), levels.highest(self.right_at)
            )
        else:
            level = np.zeros(self.assessed.shape, dtype=np.intp)
            level[:, self.fit_concepts] = self.fit.paper_levels[self.fit.pattern_of]
        return np.where(self.assessed, level, NOT_ASSESSED)

    @cached_property
    def interval(self) -> tuple[Ints, Ints]:
        low, high = levels.interval(self.on_floors, self.bands)
        if not self.method.joint_map:
            low = np.minimum(low, self.level)
        low, high = (np.where(self.assessed, end, NOT_ASSESSED) for end in (low, high))
        return low, high

    @cached_property
    def floor(self) -> Ints:
        """The floor of the level's band: all that the answers can vouch for."""
        floor = self.bands.floor_of[np.arange(len(self.concepts)), self.level]
        return np.where(self.assessed, floor, NOT_ASSESSED)

    @cached_property
    def rates(self) -> Floats:
        """(2, items): the guess, then 1 - slip; NaN for items that took no part."""
        rates = np.full((2, len(self.bank)), np.nan)
        rates[:, self.fit_items] = self.fit.parameters.rates
        return rates

    @cached_property
    def totals(self) -> Ints:
        """(2, items): right answers, and all answers."""
        return np.array([(self.answers == 1).sum(axis=0), (self.answers != EMPTY).sum(axis=0)])

    def sample(self, most: int) -> Ints:
        """At most this many of the learners present, evenly spread over the answer patterns."""
        present = np.flatnonzero(self.present)
        present = present[np.argsort(self.fit.pattern_of[present], kind="stable")]
        return present[np.arange(min(most, len(present))) * len(present) // min(most, len(present))]

    def mastery(self, rows: slice | Ints = slice(None)) -> Floats:
        """The probability of meeting each item's need."""
        fitted = self.fit.posterior.mastery[self.fit.pattern_of[rows]]
        mastery = np.empty((len(fitted), len(self.bank)))
        mastery[:, self.fit_items] = fitted
        if not self.counted.all():
            mastery[:, ~self.counted] = self.meeting(self.bank.required[~self.counted], rows)
        return mastery

    def meeting(self, required: Ints, rows: slice | Ints = slice(None)) -> Floats:
        """The rough probability of meeting needs outside the fit, concept by concept."""
        at_least = levels.reached(self.bands.spread(self.on_floors[rows]))
        met = np.ones((len(at_least), len(required)))
        for concept, needed in enumerate(required.T):
            met *= at_least[:, concept, needed]
        return met.clip(0, 1)

    def predict(self) -> Floats:
        """The probability of a right answer, given all the learner's answers."""
        predicted = np.empty(self.answers.shape)
        predicted[:, self.fit_items] = self.fit.predict()
        right, answered = self.totals[:, ~self.counted]
        guess, master = np.nanmean(self.rates, axis=1)
        typical = guess + (master - guess) * self.meeting(self.bank.required[~self.counted])
        predicted[:, ~self.counted] = (right + typical) / (answered + 1)
        return predicted

    def calibration(self) -> Calibration:
        if not self.method.can_calibrate:
            raise RldmError("A pg-dina fit gives no calibration. Use another method.")
        fitted = ItemBank(
            tuple(Item(self.bank.ids[row]) for row in self.fit_items),
            tuple(self.concepts[column] for column in self.fit_concepts),
            self.bank.required[self.fit_items][:, self.fit_concepts],
            self.bank.scale,
        )
        dropped = np.array(self.bank.ids)[~self.counted & (self.totals[1] > 0)].tolist()
        learners = int(self.present.sum())
        return Calibration(self.method, fitted, self.fit.parameters, learners, tuple(dropped))


def diagnose(assessment: Assessment, progress: Progress = silent) -> Diagnosis:
    responses = assessment.require_responses()
    return diagnose_scored(score(assessment.bank, responses), assessment, progress)


def diagnose_scored(
    scored: Scored,
    assessment: Assessment,
    progress: Progress = silent,
    method: Method | None = None,
) -> Diagnosis:
    """Fit `scored` answers under the assessment's settings, or under another `method`."""
    calibration = None if method else assessment.calibration
    method = method or (calibration.method if calibration else method_named(assessment.method))
    bank, answers, responses = scored.bank, scored.answers, assessment.require_responses()
    if method.ignores_levels:
        bank = replace(bank, required=np.minimum(bank.required, 1), scale=SHOWN)
    right, wrong = (answers == 1).any(axis=0), (answers == 0).any(axis=0)
    left_out = assessment.left_out.union(calibration.dropped if calibration else ())
    counted = (right | wrong) & [item not in left_out for item in bank.ids]
    if not counted.any():
        raise RldmError(f"{responses.source}: there is no answer to any question that counts.")
    if method.drops_constant_items and not calibration:
        counted &= right & wrong
        if not counted.any():
            raise RldmError(
                "The paper method leaves out questions that everyone got right or everyone got "
                "wrong, and here that is all of them. Use the standard method."
            )
    # The engine sees items and concepts in order of name, so the files' order changes nothing.
    items = np.array(sorted(np.flatnonzero(counted), key=bank.ids.__getitem__))
    used = np.flatnonzero(bank.required[items].any(axis=0))
    concepts = np.array(sorted(used, key=bank.concepts.__getitem__))
    required, known = bank.required[items][:, concepts], None
    if calibration:
        names = tuple(bank.concepts[column] for column in concepts)
        fitted = ItemBank(tuple(bank.items[row] for row in items), names, required, bank.scale)
        known = calibration.parameters_for(fitted)
    found = fit(
        Problem(required, answers.take(items, axis=1), bank.chance[items], bank.scale.top),
        method,
        seed=assessment.seed,
        known=known,
        learn_population=assessment.learn_class,
        progress=progress,
    )
    learners, calibrated = responses.roster.ids, known is not None
    return Diagnosis(
        method, bank, learners, answers, found, items, concepts, calibrated, scored.notes
    )
