"""A diagnosis: the engine's fit, with names, in the user's order."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rldm.engine import levels
from rldm.engine.arrays import EMPTY, Bools, Floats, Ints
from rldm.engine.bands import Bands
from rldm.engine.course_fit import CourseFit
from rldm.engine.fitted import Fit
from rldm.engine.methods import Method
from rldm.engine.records import Problem, Rates
from rldm.errors import RldmError
from rldm.model.askings import Askings
from rldm.model.bank import Item, ItemBank
from rldm.model.calibration import Calibration, Past
from rldm.model.course import Course
from rldm.model.scoring import Scored, shares_of

NOT_ASSESSED = -1


class Totals(NamedTuple):
    """(items,) arrays."""

    right: Floats  # a graded answer counts as its share of full marks
    answered: Ints


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """Each learner's posterior, level and answers, with the fit behind them.

    Arrays run over (learners, concepts) or (learners, items) unless they say otherwise. Those over
    items hold each learner's latest answer.
    """

    method: Method
    bank: ItemBank  # the items that the results cover, and their concepts
    learners: tuple[str, ...]
    answers: Ints  # 1, 0 or EMPTY; a graded answer is 1 if mostly right
    credit: Floats | None  # shares of full marks, where marks in between count
    problem: Problem  # as the engine saw it
    fit: Fit
    fit_items: Ints  # the items that the engine saw, in its order
    fit_concepts: Ints
    calibrated: bool
    scored: Scored
    askings: Askings
    course: Course  # as it was when it was fitted

    @property
    def notes(self) -> tuple[str, ...]:
        return self.scored.notes if self.credit is None else self.scored.remarks

    @property
    def pass_mark(self) -> float | None:
        """That of the latest quiz."""
        return self.course.marked(self.course.quizzes[self.askings.quiz[-1]]).scoring.pass_mark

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
    def evidence(self) -> Askings:
        """The answers that count: under a ladder all, and else the latest to each item."""
        is_ladder = self.method.model == "ladder"
        askings = self.askings.graded(is_ladder)
        return askings if is_ladder else askings.latest_only()

    @cached_property
    def asked(self) -> Ints:
        """(askings, concepts): `required`, for each asking."""
        return self.required[self.askings.item]

    @cached_property
    def answered_on(self) -> Bools:
        """(occasions, learners, concepts): who answered anything on each concept."""
        answered, uses = self.askings.answers != EMPTY, (self.asked > 0).astype(np.float32)
        spans = (self.askings.occasion == at for at in range(len(self.askings.occasions)))
        return np.array([answered[:, own] @ uses[own] > 0 for own in spans])

    @cached_property
    def last_answered(self) -> Ints:
        """The occasion of each learner's last answer on each concept; without one, the last."""
        return len(self.answered_on) - 1 - self.answered_on[::-1].argmax(axis=0)

    @cached_property
    def right_at(self) -> Ints:
        """(learners, concepts, 7): right answers to the items at each level."""
        return levels.answers_at(self.evidence.answers == 1, self.asked)

    @cached_property
    def wrong_at(self) -> Ints:
        return levels.answers_at(self.evidence.answers == 0, self.asked)

    @cached_property
    def answered_at(self) -> Ints:
        return self.right_at + self.wrong_at

    @cached_property
    def shares(self) -> Floats:
        """Each answer's share of full marks, or NaN."""
        return shares_of(self.answers) if self.credit is None else self.credit

    @cached_property
    def won_at(self) -> Floats | Ints:
        """As `right_at`, with a graded answer counted as its share, to one decimal."""
        if (credit := self.evidence.credit) is None:
            return self.right_at
        return levels.sum_at(np.nan_to_num(credit), self.asked).astype(float).round(1)

    @cached_property
    def assessed(self) -> Bools:
        return np.asarray(self.answered_at.any(axis=2))

    @cached_property
    def hardest(self) -> Ints:
        """The level of the hardest question that the learner answered."""
        return levels.highest(self.answered_at)

    @cached_property
    def present(self) -> Bools:
        """(learners,) those who answered anything."""
        return np.asarray((self.answers != EMPTY).any(axis=1))

    @cached_property
    def level(self) -> Ints:
        level = np.zeros(self.assessed.shape, dtype=np.intp)
        level[:, self.fit_concepts] = self.fit.levels()
        if not self.method.joint_map:
            level = np.minimum(level, levels.highest(self.right_at))
        return np.where(self.assessed, level, NOT_ASSESSED)

    @cached_property
    def interval(self) -> tuple[Ints, Ints]:
        low, high = levels.interval(self.on_floors, self.bands)
        if not self.method.joint_map:
            ceiling = self.bands.ceiling_of[np.arange(len(self.concepts)), self.level]
            low, high = np.minimum(low, self.level), np.maximum(high, ceiling)
        low, high = (np.where(self.assessed, end, NOT_ASSESSED) for end in (low, high))
        return low, high

    @cached_property
    def floor(self) -> Ints:
        """The floor of the level's band: all that the answers can vouch for."""
        floor = self.bands.floor_of[np.arange(len(self.concepts)), self.level]
        return np.where(self.assessed, floor, NOT_ASSESSED)

    def by_item(self, rates: Rates) -> Rates:
        """From the fit's order to the bank's, with NaN for items that took no part."""
        placed = np.full((len(rates), len(self.bank)), np.nan)
        placed[:, self.fit_items] = rates
        return Rates(*placed)

    @cached_property
    def rates(self) -> Rates:
        return self.by_item(self.fit.rates())

    @cached_property
    def totals(self) -> Totals:
        won = self.answers == 1 if self.credit is None else np.nan_to_num(self.credit)
        return Totals(won.sum(axis=0, dtype=float), (self.answers != EMPTY).sum(axis=0))

    def sample(self, most: int) -> Ints:
        """At most this many of the learners present, evenly spread over the answer patterns."""
        present = np.flatnonzero(self.present)
        present = present[np.argsort(self.fit.pattern_of[present], kind="stable")]
        return present[np.arange(min(most, len(present))) * len(present) // min(most, len(present))]

    def share_variance(self, rows: Ints, concept: int, level: int) -> float:
        """The posterior variance of the share of these learners who have reached a tested level."""
        own, bands = int(np.argmax(self.fit_concepts == concept)), self.fit.bands
        band = int(np.argmax((bands.concept == own) & (bands.floor == level)))
        return self.fit.share_variance(rows, band)

    def _meeting(self, required: Ints, rows: slice = slice(None)) -> Floats:
        """The rough probability of meeting these needs, concept by concept."""
        at_least = levels.reached(self.bands.spread(self.on_floors[rows]))
        met = np.ones((len(at_least), len(required)))
        for concept, needed in enumerate(required.T):
            met *= at_least[:, concept, needed]
        return met.clip(0, 1)

    def rough_chances(self, learner: int) -> Floats:
        """(items,) of a right answer from one learner, far more quickly than `predict` for all."""
        (met,) = self._meeting(self.required, slice(learner, learner + 1))
        return self.rates.guess + (self.rates.master - self.rates.guess) * met

    def predict(self) -> Floats:
        """The probability of a right answer, given all the learner's answers."""
        predicted, outside = np.empty(self.answers.shape), ~self.counted
        predicted[:, self.fit_items] = self.fit.predict()
        if outside.any():
            right, answered = (each[outside] for each in self.totals)
            guess, master = map(np.nanmean, self.rates)
            typical = guess + (master - guess) * self._meeting(self.bank.required[outside])
            predicted[:, outside] = (right + typical) / (answered + 1)
        return predicted

    def calibration(self, with_past: bool = False) -> Calibration:
        """As of the last date. `with_past`, it also scores these quizzes again as they were."""
        if not self.method.can_calibrate:
            raise RldmError("A pg-dina fit gives no calibration. Use another method.")
        fitted = ItemBank(
            tuple(Item(self.bank.ids[row]) for row in self.fit_items),
            tuple(self.concepts[column] for column in self.fit_concepts),
            self.bank.required[self.fit_items][:, self.fit_concepts],
            self.bank.scale,
        )
        dropped = np.array(self.bank.ids)[~self.counted & (self.totals.answered > 0)].tolist()
        learners = int(self.present.sum())
        keys = {item: key for item in fitted.ids if (key := self.scored.keys.get(item))}
        parameters, past = self.fit.parameters, None
        if with_past and isinstance(self.fit, CourseFit):
            past = Past(occasion_names(self.askings), self.fit.motion)
        return Calibration(
            self.method, fitted, parameters, learners, tuple(dropped), keys, self.pass_mark, past
        )


def occasion_names(askings: Askings) -> tuple[str, ...]:
    return tuple(str(each.date or at) for at, each in enumerate(askings.occasions))
