"""The ladder's prior, over unconstrained coordinates. docs/method.md gives the reasons.

    thresholds      τ ~ jointly normal, around those that make all levels equally common
    offsets         u = (position − τ) / width ~ ratio × Student's t
    floors          logit(floor) ~ normal, around a centre that the test's items share
    ceilings        logit((1 − ceiling) / (1 − floor)) ~ the same, which keeps floor < ceiling
    the whole test  log width, log ratio and log(λ / √(1 − λ²)) ~ normal

Offsets are in units of the width because that keeps the posterior near to normal: for soft steps
the answers fix u, and for sharp ones the prior does, both on a scale that the width leaves alone.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit, ndtri

from rldm.engine.arrays import Floats, Ints
from rldm.engine.models.block_diagonal import BlockDiagonal
from rldm.engine.models.ladder import LEAST_WIDTH, MOST_LOADING, Ladder, Scores
from rldm.engine.models.needs import Needs, membership, sum_by


class Normal(NamedTuple):
    mean: float
    sd: float


class Exchangeable(NamedTuple):
    """Normal logits around a centre that is itself normal."""

    centre: float  # as a probability
    centre_sd: float
    own_sd: float

    def precision(self, count: int) -> Floats:
        shared = self.centre_sd**2 / (self.own_sd**2 + count * self.centre_sd**2)
        return (np.eye(count) - shared) / self.own_sd**2


LOG_WIDTH = Normal(np.log(0.4), 1.3)
LOG_RATIO = Normal(np.log(0.7), 0.4)
LOG_SLOPE = Normal(0.6, 0.5)
OFFSET_FREEDOM = 4
FLOOR = Exchangeable(0.16, 0.4, 0.5)
CHANCE_FLOOR = Exchangeable(np.nan, 0.25, 0.3)  # centred on 1 / options
SLIP = Exchangeable(0.11, 0.55, 0.5)

SPREAD = 1.1  # of the even thresholds: the scale's ends are a little rarer than its middle
# Standard deviations of the ways in which thresholds depart from an even spread over the levels.
COHORT_SHIFT = 1.0  # the whole class is stronger or weaker
COHORT_STRETCH = 0.5  # its levels are closer together or further apart
LEVEL_SHIFT = 0.12  # one level is harder on every concept
CONCEPT_SHIFT = 0.5  # one concept is harder at every level
OWN_SHIFT = 0.25  # one level of one concept is harder


def even_thresholds(top: int) -> Floats:
    """(top,) the thresholds under which the levels from 0 to `top` are equally common."""
    return ndtri(np.arange(1, top + 1) / (top + 1))


def loading_of(log_slope: Floats) -> Floats:
    return MOST_LOADING / np.hypot(1, np.exp(-log_slope))


def by_log_slope(loading: Floats) -> Floats:
    """The derivative of `loading_of`."""
    return loading * (1 - (loading / MOST_LOADING) ** 2)


def offset_weight(standardised: Floats) -> Floats:
    """The t as a scale mixture of normals: an offset's expected precision × the scale²."""
    return (OFFSET_FREEDOM + 1) / (OFFSET_FREEDOM + standardised**2)


def offset_log_density(standardised: Floats) -> Floats:
    """Up to a constant."""
    return -(OFFSET_FREEDOM + 1) / 2 * np.log1p(standardised**2 / OFFSET_FREEDOM)


class Coordinates(NamedTuple):
    """Views of a (coordinates, ...) array."""

    threshold: Floats  # concept by concept
    offset: Floats
    floor: Floats
    slip: Floats
    log_width: Floats
    log_ratio: Floats
    log_slope: Floats


@dataclass(frozen=True, eq=False)
class LadderPrior:
    needs: Needs
    chance: Floats  # (items,) 1 / options; NaN where not known
    worth: Floats  # (items,)
    top: int  # the highest level

    @cached_property
    def _thresholds(self) -> int:
        return self.needs.required.shape[1] * self.top

    @cached_property
    def _tag(self) -> Ints:
        """(needs,) the threshold that each is tagged with."""
        return self.needs.concept * self.top + self.needs.level - 1

    @cached_property
    def _by_tag(self) -> csr_array:
        return membership(self._tag, self._thresholds)

    def split(self, x: Floats) -> Coordinates:
        sizes = self._thresholds, len(self.needs), len(self.chance), len(self.chance), 1, 1, 1
        return Coordinates(*(x[start:end] for start, end in pairwise(accumulate(sizes, initial=0))))

    @cached_property
    def _threshold_mean(self) -> Floats:
        even = even_thresholds(self.top)
        # A plain Q-matrix says nothing of depth: shown or not start out even.
        even -= even[0] * (self.needs.level.max() == 1)
        return np.tile(SPREAD * even, self.needs.required.shape[1])

    @cached_property
    def _threshold_precision(self) -> Floats:
        concept, level = np.divmod(np.arange(self._thresholds), self.top)
        return np.linalg.inv(
            COHORT_SHIFT**2
            + COHORT_STRETCH**2 * np.outer(self._threshold_mean, self._threshold_mean)
            + LEVEL_SHIFT**2 * (level[:, None] == level)
            + CONCEPT_SHIFT**2 * (concept[:, None] == concept)
            + OWN_SHIFT**2 * np.eye(self._thresholds)
        )

    @cached_property
    def start(self) -> Floats:
        """The prior's centre."""
        return np.concatenate(
            [
                self._threshold_mean,
                np.zeros(len(self.needs)),
                logit(np.where(np.isnan(self.chance), FLOOR.centre, self.chance)),
                np.full(len(self.chance), logit(SLIP.centre)),
                [LOG_WIDTH.mean, LOG_RATIO.mean, LOG_SLOPE.mean],
            ]
        )

    @cached_property
    def _normal_precision(self) -> BlockDiagonal:
        """With zeros for the offsets, which are not normal."""
        items = len(self.chance)
        floors = np.zeros((items, items))
        for prior, own in (FLOOR, np.isnan(self.chance)), (CHANCE_FLOOR, self.chance > 0):
            floors[np.ix_(own, own)] = prior.precision(int(own.sum()))
        rest = np.array([each.sd**-2 for each in (LOG_WIDTH, LOG_RATIO, LOG_SLOPE)])
        offsets, slips = np.zeros(len(self.needs)), SLIP.precision(items)
        return BlockDiagonal([self._threshold_precision, offsets, floors, slips, rest])

    def log_density(self, x: Floats) -> tuple[float, Floats]:
        """The mean over (coordinates, draws) of the log prior, and of its gradient.

        The normal part is taken at the draws' mean, which changes it by a constant.
        """
        at, deviation = self.split(x), x.mean(axis=1) - self.start
        gradient = -self._normal_precision.times(deviation)
        log_density = deviation @ gradient / 2
        ratio = np.exp(at.log_ratio)
        z = at.offset / ratio
        log_density += (offset_log_density(z) - at.log_ratio).sum(axis=0).mean()
        by, psi = self.split(gradient), offset_weight(z) * z
        by.offset[:] -= (psi / ratio).mean(axis=1)
        by.log_ratio[:] += (psi * z - 1).sum(axis=0).mean()
        return float(log_density), gradient

    def precision(self, x: Floats) -> BlockDiagonal:
        """The log prior's curvature, averaged over draws and kept positive."""
        at = self.split(x)
        ratio = np.exp(at.log_ratio)
        z = at.offset / ratio
        weight = offset_weight(z) / ratio**2
        curvature = weight * (OFFSET_FREEDOM - z**2) / (OFFSET_FREEDOM + z**2)
        thresholds, _, floors, slips, rest = self._normal_precision.blocks
        offsets = np.maximum(curvature.mean(axis=1), weight.mean(axis=1) / 4)
        of_ratio = np.array([0, 2 * len(z) * OFFSET_FREEDOM / (OFFSET_FREEDOM + 3), 0])
        return BlockDiagonal([thresholds, offsets, floors, slips, rest + of_ratio])

    def ladder(self, x: Floats) -> Ladder:
        """The parameters at (coordinates, draws)."""
        at = self.split(x)
        width, floor = np.exp(at.log_width[0]), expit(at.floor.clip(-8, 3))
        threshold = at.threshold.reshape(-1, self.top, x.shape[1])
        return Ladder(
            self.needs,
            self.worth,
            position=at.threshold[self._tag] + width * at.offset,
            position_sd=np.zeros_like(at.offset),
            floor=floor,
            ceiling=1 - (1 - floor) * expit(at.slip.clip(-8, 8)),
            threshold=threshold,
            threshold_sd=np.zeros_like(threshold),
            width=np.hypot(width, LEAST_WIDTH),
            offset_scale=width * np.exp(at.log_ratio[0]),
            loading=loading_of(at.log_slope[0]),
        )

    def chain(self, x: Floats, ladder: Ladder, scores: Scores) -> Floats:
        """(coordinates, draws, learners): the scores in these coordinates, by the chain rule."""
        at = self.split(x.astype(np.float32)[..., None])
        found = np.zeros((*x.shape, scores.loading.shape[-1]), np.float32)
        by, width = self.split(found), np.exp(at.log_width)
        floor, slip = expit(at.floor), expit(at.slip)
        by.threshold[:] = sum_by(self._by_tag, scores.position)
        by.offset[:] = width * scores.position
        by.floor[:] = floor * (1 - floor) * (scores.floor + slip * scores.ceiling)
        by.slip[:] = (floor - 1) * slip * (1 - slip) * scores.ceiling
        by.log_width[:] = (by.offset * at.offset).sum(axis=0)
        by.log_width[:] += scores.log_width * (width / ladder.width[:, None]) ** 2
        by.log_slope[:] = scores.loading * by_log_slope(ladder.loading)[:, None]
        return found

    def summarised(self, x: Floats) -> Ladder:
        """As `ladder`, with each draw's thresholds replaced by their posterior given its positions.

        The answers bear on the thresholds only through the positions, so this is a small normal
        problem of its own (Rao-Blackwellisation). It lets few draws carry the thresholds' doubt.
        """
        at, ladder = self.split(x), self.ladder(x)
        weight = offset_weight(at.offset / np.exp(at.log_ratio)) / ladder.offset_scale**2
        weights, weighted = (
            sum_by(self._by_tag, each).T for each in (weight, weight * ladder.position)
        )
        prior = self._threshold_precision
        covariance = np.linalg.inv(prior + weights[:, :, None] * np.eye(len(prior)))
        mean = (covariance @ (weighted + prior @ self._threshold_mean)[:, :, None])[:, :, 0]
        sd = np.sqrt(covariance.diagonal(axis1=1, axis2=2))
        mean, sd = (each.T.reshape(ladder.threshold.shape) for each in (mean, sd))
        return replace(ladder, threshold=mean, threshold_sd=sd)
