"""The model of `standard`: a ladder of levels with soft steps.

A learner's standing on concept k is θ_k = λ f + √(1 − λ²) ε_k, with f and ε_k standard normal.
They have reached level l when θ_k passes the threshold τ_kl. Each need of an item has a position
b, near the threshold of its tag, and

    P(right) = floor + (ceiling − floor) × Π over needs of logistic(1.7 (θ_k − b) / width).

This is the four-parameter logistic item, made conjunctive. As the width and b − τ go to 0 it
becomes the paper's DINA rule, with the floor as the guess and the ceiling as 1 − slip.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

from rldm.engine.arrays import Floats, Ints
from rldm.engine.models import drift as own_steps
from rldm.engine.models.needs import Needs
from rldm.engine.models.standings import FACTORS, LEAST_CHANCE, SPACING, STANDINGS
from rldm.engine.records import Rates, Tally

SCALING = 1.7  # makes the logistic curve close to the normal ogive
OFFSET_SPREAD = 1.2  # the standard deviation of the normal nearest to the offsets' t, in scales

# The sharpest step and the closest concepts that these grids resolve.
LEAST_WIDTH = 0.09
MOST_LOADING = 0.97
STEEPEST = 12  # of a step's logit
SUREST = 1e-4  # no answer is ever impossible


class Scores(NamedTuple):
    """Each learner's derivatives of the log-likelihood. The last axes are (draws, learners)."""

    position: Floats  # (needs, ...)
    floor: Floats  # (items, ...)
    ceiling: Floats  # (items, ...)
    log_width: Floats
    loading: Floats
    log_drift: Floats


@dataclass(frozen=True, eq=False)
class Ladder:
    """Draws of the parameters from their posterior, and the tables on the grid that they give."""

    needs: Needs
    worth: Floats  # (items,) in plain answers; above 1 where marks are graded
    position: Floats  # (needs, draws)
    position_sd: Floats  # (needs, draws) above 0 for a need that no answer has placed
    floor: Floats  # (items, draws)
    ceiling: Floats  # (items, draws)
    threshold: Floats  # (concepts, levels from 1, draws) its mean, given the draw's positions
    threshold_sd: Floats  # (concepts, levels from 1, draws)
    width: Floats  # (draws,)
    offset_scale: Floats  # (draws,) of position − threshold
    loading: Floats  # (draws,)
    drift: Floats = field(default_factory=lambda: np.empty(0))  # (draws,) where needs are dated

    def __len__(self) -> int:
        return len(self.width)

    @property
    def is_sharp(self) -> bool:
        return not self.width.any()

    def _mapped(self, change: Callable[[Floats], Floats]) -> Ladder:
        drawn = {each.name for each in fields(self)} - {"needs", "worth"}
        drawn -= set() if self.needs.dated else {"drift"}
        changed: dict[str, Any] = {name: change(getattr(self, name)) for name in drawn}
        return replace(self, **changed)

    def draws(self, which: slice | Ints) -> Ladder:
        return self._mapped(lambda drawn: drawn[..., which])

    def rounded(self) -> Ladder:
        """Far inside its own uncertainty, so that a calibration is short and still exact."""
        return self._mapped(lambda drawn: drawn.round(5))

    def central(self) -> Ladder:
        """One draw, at the mean. Its thresholds are as uncertain as they are over all draws."""
        variance = (self.threshold_sd**2).mean(axis=2) + self.threshold.var(axis=2)
        mean = self._mapped(lambda drawn: drawn.mean(axis=-1, keepdims=True))
        return replace(mean, threshold_sd=np.sqrt(variance)[..., None])

    def part(self, items: Ints, concepts: Ints) -> Ladder:
        """For these items, in this order. They must need no other concepts."""
        needs = Needs(self.needs.required[np.ix_(items, concepts)])
        own = self.needs.number[items[needs.item], concepts[needs.concept]]
        return replace(
            self,
            needs=needs,
            worth=self.worth[items],
            position=self.position[own],
            position_sd=self.position_sd[own],
            floor=self.floor[items],
            ceiling=self.ceiling[items],
            threshold=self.threshold[concepts],
            threshold_sd=self.threshold_sd[concepts],
        )

    def merged(self, groups: Sequence[list[int]]) -> Ladder:
        """With one concept for each of these groups, and the mean of their thresholds.

        An item's steps in one group become one, about where their product is a half.
        """
        needs = Needs(np.stack([self.needs.required[:, own].max(axis=1) for own in groups], axis=1))
        group = np.empty(len(self.threshold), np.intp)
        for at, own in enumerate(groups):
            group[own] = at
        into = needs.number[self.needs.item, group[self.needs.concept]]
        slope = SCALING / np.maximum(self.width, LEAST_WIDTH)
        logits, position_sd = (
            np.full((len(needs), len(self)), -np.inf),
            np.zeros((len(needs), len(self))),
        )
        np.logaddexp.at(logits, into, slope * self.position)
        np.maximum.at(position_sd, into, self.position_sd)
        variance = [(self.threshold_sd[own] ** 2).mean(axis=0) / len(own) for own in groups]
        return replace(
            self,
            needs=needs,
            position=logits / slope,
            position_sd=position_sd,
            threshold=np.array([self.threshold[own].mean(axis=0) for own in groups]),
            threshold_sd=np.sqrt(variance),
        )

    def chance(self, standing: Floats) -> Floats:
        """(items, draws, learners): P(right) at (concepts, draws, learners) standings."""
        margin = standing[self.needs.concept] - self.position[..., None]
        logits = (self.slope[..., None] * margin).astype(np.float32).clip(-20, 20)
        return self.between(np.exp(-self.needs.sum_by_item(np.log(1 + np.exp(-logits)))))

    def between(self, passed: Floats) -> Floats:
        """P(right) from the (items, draws, learners) chance of passing all of an item's steps."""
        return self.floor[..., None] + (self.ceiling - self.floor)[..., None] * passed

    @cached_property
    def slope(self) -> Floats:
        """(needs, draws) of each step's logit. Doubt about a position widens its step."""
        return SCALING / np.hypot(np.maximum(self.width, LEAST_WIDTH), self.position_sd)

    @cached_property
    def step(self) -> Floats:
        """(needs, draws, standings): the chance of passing each need."""
        return logistic_step(self.position, self.slope)

    @cached_property
    def floor_and_rise(self) -> tuple[Floats, Floats]:
        """(items, draws): the floor, and ceiling − floor."""
        floor, ceiling = np.clip([self.floor, self.ceiling], SUREST, 1 - SUREST, dtype=np.float32)
        return floor, ceiling - floor

    @cached_property
    def need_floor(self) -> Floats:
        """(needs, draws, 1): the floor of each need's item."""
        return self.floor_and_rise[0][self.needs.item, :, None]

    @cached_property
    def need_rise(self) -> Floats:
        return self.floor_and_rise[1][self.needs.item, :, None]

    @cached_property
    def chances(self) -> Tally:
        """(needs, draws, standings): P(right) and P(wrong), were the need its item's only one."""
        right = self.need_floor + self.need_rise * self.step
        return Tally(right, 1 - right)

    @cached_property
    def log_chances(self) -> list[Floats]:
        """(draws, standings, needs): of a right answer, and of a wrong one."""
        return [np.log(np.ascontiguousarray(each.transpose(1, 2, 0))) for each in self.chances]

    @cached_property
    def basis(self) -> Floats:
        """(needs, draws, 4, standings): 1, the step, −∂step/∂position and −∂step/∂log width."""
        by_position = self.step * (1 - self.step) * self.slope[..., None].astype(np.float32)
        by_width = by_position * (STANDINGS - self.position[..., None].astype(np.float32))
        return np.stack([np.ones_like(self.step), self.step, by_position, by_width], axis=2)

    @cached_property
    def basis_over_chances(self) -> list[Floats]:
        """The basis ÷ P(right), and ÷ P(wrong)."""
        return [self.basis / each[:, :, None] for each in self.chances]

    @cached_property
    def _residual(self) -> tuple[Floats, Floats]:
        """(draws, 1, 1) λ, and (draws, standings, factors) θ − λ f."""
        loading = np.minimum(self.loading, MOST_LOADING).astype(np.float32)[:, None, None]
        return loading, STANDINGS[:, None] - loading * FACTORS

    @cached_property
    def given_factor(self) -> Floats:
        """(draws, standings, factors): P(θ | f)."""
        loading, residual = self._residual
        squares = (residual**2 / (1 - loading**2)).clip(0, -2 * np.log(LEAST_CHANCE).item())
        chance = SPACING[:, None] * np.exp(-squares / 2)
        return chance / chance.sum(axis=1, keepdims=True)

    @cached_property
    def by_loading(self) -> Floats:
        """(draws, standings, factors): ∂P(θ | f)/∂λ."""
        (loading, residual), chance = self._residual, self.given_factor
        scaled = residual / (1 - loading**2)
        score = scaled * (FACTORS - loading * scaled)
        return chance * (score - (chance * score).sum(axis=1, keepdims=True))

    @cached_property
    def decays(self) -> list[Floats]:
        """For each round of links, (links, draws): −log of the standings' correlation."""
        links = self.needs.links
        return [own_steps.decay(self.drift, links.gap[before]) for before in links.rounds]

    @cached_property
    def transitions(self) -> list[Floats]:
        """For each round of links, (links, draws, standings, standings)."""
        links = self.needs.links
        if not links.rounds:
            return []
        gaps, kind = np.unique(links.gap.clip(0), return_inverse=True)
        distinct = own_steps.transitions(own_steps.decay(self.drift, gaps))
        return [distinct[kind[before]] for before in links.rounds]

    def standings(self, rng: np.random.Generator, learners: int) -> Floats:
        """(concepts or nodes, draws, learners), drawn from the population."""
        links = self.needs.links
        standing = draw_standing(rng, self.loading, len(links.concept), learners)
        for before, decay in zip(links.rounds[::-1], self.decays[::-1], strict=True):
            kept, fresh = np.exp(-decay)[..., None], rng.standard_normal(standing[before].shape)
            standing[before] = kept * standing[before + 1] + np.sqrt(1 - kept**2) * fresh
        return standing

    @cached_property
    def joint_step(self) -> Floats:
        """(joint needs, draws, factors, standings): step(θ) × P(θ | f)."""
        return self._times_joint_steps(self.given_factor)

    @cached_property
    def joint_step_by_loading(self) -> Floats:
        return self._times_joint_steps(self.by_loading)

    def _times_joint_steps(self, table: Floats) -> Floats:
        return self.step[self.needs.joint.need, :, None] * table.swapaxes(1, 2).copy()

    @cached_property
    def reached(self) -> Floats:
        """(concepts, draws, levels from 1, standings): P(τ < θ)."""
        return passing(self.threshold, self.threshold_sd)


def typical_ladder(
    required: Ints,
    rates: Rates,
    thresholds: Floats,
    loading: float,
    width: float,
    offset_scale: float,
) -> Ladder:
    """One draw, of items known only by their tags. `rates` are their floors and ceilings."""
    needs = Needs(required)
    return Ladder(
        needs,
        worth=np.ones(len(required)),
        position=thresholds[needs.concept, needs.level - 1, None],
        position_sd=np.full((len(needs), 1), OFFSET_SPREAD * offset_scale),
        floor=rates.guess[:, None],
        ceiling=rates.master[:, None],
        threshold=thresholds[..., None],
        threshold_sd=np.zeros((*thresholds.shape, 1)),
        width=np.array([width], float),
        offset_scale=np.array([offset_scale], float),
        loading=np.array([loading]),
    )


def logistic_step(position: Floats, slope: Floats) -> Floats:
    """(..., standings) from (...) positions and slopes."""
    position, slope = (each.astype(np.float32)[..., None] for each in (position, slope))
    return 1 / (1 + np.exp((slope * (position - STANDINGS)).clip(-STEEPEST, STEEPEST)))


def passing(threshold: Floats, sd: Floats) -> Floats:
    """(concepts, draws, levels, standings) from (concepts, levels, draws) normal thresholds.

    A point of the grid stands for a cell around it, which blurs the cut a little more.
    """
    mean, sd = (each.astype(np.float32).swapaxes(1, 2)[..., None] for each in (threshold, sd))
    return np.maximum(ndtr((STANDINGS - mean) / np.hypot(sd, 0.35 * SPACING)), LEAST_CHANCE)


def draw_standing(
    rng: np.random.Generator, loading: Floats, concepts: int, learners: int
) -> Floats:
    """(concepts, draws, learners) standings, for (draws,) loadings."""
    loading = loading[:, None, None]
    common = loading * rng.standard_normal((len(loading), learners, 1))
    own = np.sqrt(1 - loading**2) * rng.standard_normal((len(loading), learners, concepts))
    return np.moveaxis(common + own, 2, 0)
