"""The population of the `standard` method: levels that one common factor ties together.

A learner's standing on a concept is normal, and correlates with the factor. They have reached a
level when that standing passes the level's threshold. A normal prior on the thresholds lets the
concepts share what they show about the class. Dropping an untested level from a normal prior leaves
the rest as it was, so the prior does not depend on which levels a quiz asks for.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri

from rldm.engine.arrays import Floats, Ints
from rldm.engine.bands import LEVELS, TOP_LEVEL, Bands
from rldm.engine.steps import Move, Parameters, Prior

NODES = np.linspace(-3.5, 3.5, 15)
NODE_WEIGHTS = np.exp(-(NODES**2) / 2) / np.exp(-(NODES**2) / 2).sum()

# Standard deviations of the ways in which thresholds depart from an even spread over the levels.
CLASS_SHIFT = 1.0  # the whole class is stronger or weaker
CLASS_STRETCH = 0.5  # its levels are closer together or further apart
LEVEL_SHIFT = 0.12  # one level is harder on every concept
CONCEPT_SHIFT = 0.45  # one concept is harder at every level
OWN_SHIFT = 0.15  # one level of one concept is harder
# Learners' worth of prior, per level, that keeps a band between two thresholds from closing.
BAND_WEIGHT = 0.3
# The log of the factor's slope, loading / sqrt(1 - loading²), is normal too.
SLOPE_CENTRE = 0.1
SLOPE_SPREAD = 0.4

LONGEST_STEP = 0.75
LEAST_CHANCE = 1e-12
BEYOND = 9.0  # standard deviations: a threshold that everyone passes, or nobody


def even_thresholds(top: int) -> Floats:
    """(7,) the thresholds under which the levels from 0 to `top` are equally common."""
    inside = ndtri(np.arange(1, top + 1) / (top + 1))
    return np.concatenate([[-BEYOND], inside, BEYOND + np.arange(top, TOP_LEVEL)])


def at_every_level(thresholds: Floats, bands: Bands) -> Floats:
    """(concepts, 7) thresholds, with each band's share split evenly among its levels."""
    below = np.where(bands.floor > 0, ndtr(thresholds[bands.is_floor]), 0)
    above = np.where(np.append(bands.floor[1:], 0) > 0, np.roll(below, -1), 1)
    shares = bands.spread(bands.on_floors(np.maximum(above - below, LEAST_CHANCE)))
    inside = ndtri((shares.cumsum(axis=1) - shares).clip(LEAST_CHANCE, 1 - LEAST_CHANCE))
    return np.where(bands.top >= LEVELS, inside + LEVELS * 1e-9, even_thresholds(bands.top))


@dataclass(frozen=True)
class CommonFactor:
    """Coordinates: each concept's first threshold, the logs of the gaps, and the log slope."""

    bands: Bands

    @property
    def free_parameters(self) -> int:
        return len(self._above) + (len(self.bands.is_floor) > 1)

    @cached_property
    def _above(self) -> Ints:
        """For each threshold, the band that starts at it."""
        return np.flatnonzero(self.bands.floor)

    @cached_property
    def _gaps(self) -> Ints:
        """The thresholds that have another below them."""
        return np.flatnonzero(self.bands.floor[self._above - 1])

    @cached_property
    def _same_concept(self) -> Floats:
        concept = self.bands.concept[self._above]
        return np.asarray(concept[:, None] == concept, dtype=float)

    @cached_property
    def _running_sum(self) -> Floats:
        return np.tril(self._same_concept)

    @cached_property
    def _gap_weight(self) -> Floats:
        return BAND_WEIGHT * self.bands.width[self._above[self._gaps] - 1]

    @cached_property
    def _centre(self) -> Floats:
        level = self.bands.floor[self._above]
        if level.max() == 1:  # a plain Q-matrix says nothing of depth: shown or not start out even
            return np.zeros(len(level))
        return even_thresholds(self.bands.top)[level]

    @cached_property
    def _precision(self) -> Floats:
        level = self.bands.floor[self._above]
        return np.linalg.inv(
            CLASS_SHIFT**2
            + CLASS_STRETCH**2 * np.outer(self._centre, self._centre)
            + LEVEL_SHIFT**2 * (level[:, None] == level)
            + CONCEPT_SHIFT**2 * self._same_concept
            + OWN_SHIFT**2 * np.eye(len(level))
        )

    def start(self, shift: float = 0.0) -> Floats:
        return self._pack(self._centre + shift, SLOPE_CENTRE)

    def describe(self, rates: Floats, coordinates: Floats) -> Parameters:
        thresholds, _, slope = self._unpack(coordinates)
        by_band = np.zeros(len(self.bands))
        by_band[self._above] = thresholds
        return Parameters(rates, self.bands.on_floors(by_band), float(slope / np.hypot(1, slope)))

    def recall(self, known: Parameters) -> Floats:
        assert known.thresholds is not None and known.loading is not None
        thresholds = known.thresholds[self.bands.is_floor][self._above]
        return self._pack(thresholds, np.log(known.loading / np.sqrt(1 - known.loading**2)))

    def _pack(self, thresholds: Floats, log_slope: float) -> Floats:
        coordinates = np.append(thresholds, log_slope)
        coordinates[self._gaps] = np.log(thresholds[self._gaps] - thresholds[self._gaps - 1])
        return coordinates

    def _unpack(self, coordinates: Floats) -> tuple[Floats, Floats, float]:
        """Thresholds, their rises within each concept, and the slope."""
        rises = coordinates[:-1].copy()
        rises[self._gaps] = np.exp(rises[self._gaps])
        return self._running_sum @ rises, rises, float(np.exp(coordinates[-1]))

    @staticmethod
    def _margins(thresholds: Floats, slope: float) -> Floats:
        """(thresholds, nodes): how far each node stands above each threshold."""
        return slope * NODES - np.hypot(1, slope) * thresholds[:, None]

    def _to_bands(self, passing: Floats, lowest: float) -> Floats:
        """From the chance of passing each threshold to the chance of each band."""
        table = np.zeros((len(self.bands), len(NODES)))
        table[self.bands.floor == 0] = lowest
        table[self._above] = passing
        table[self._above - 1] -= passing
        return table

    def prior(self, coordinates: Floats) -> Prior:
        thresholds, _, slope = self._unpack(coordinates)
        table = self._to_bands(ndtr(self._margins(thresholds, slope)), lowest=1.0)
        return Prior(NODE_WEIGHTS, np.maximum(table, LEAST_CHANCE))

    def move(self, coordinates: Floats, prior: Prior, learners: Floats) -> Move:
        """One step of Fisher scoring, as the M-step has no closed form."""
        thresholds, rises, slope = self._unpack(coordinates)
        gradient, information = self._score(thresholds, slope, prior.table, learners)

        offset, slope_offset = thresholds - self._centre, coordinates[-1] - SLOPE_CENTRE
        restoring = self._precision @ offset
        gradient[:-1] -= restoring
        gradient[-1] -= slope_offset / SLOPE_SPREAD**2
        information[:-1, :-1] += self._precision
        information[-1, -1] += SLOPE_SPREAD**-2
        log_prior = self._gap_weight @ coordinates[self._gaps]
        log_prior -= (offset @ restoring + (slope_offset / SLOPE_SPREAD) ** 2) / 2

        jacobian = np.eye(len(coordinates))
        jacobian[:-1, :-1] = self._running_sum
        jacobian[:, self._gaps] *= rises[self._gaps]
        gradient, information = gradient @ jacobian, jacobian.T @ information @ jacobian
        gradient[self._gaps] += self._gap_weight
        information[self._gaps, self._gaps] += self._gap_weight
        step = np.linalg.solve(information, gradient)
        step *= LONGEST_STEP / max(np.abs(step).max(), LONGEST_STEP)
        return Move(float(log_prior), gradient, step)

    def _score(
        self, thresholds: Floats, slope: float, table: Floats, learners: Floats
    ) -> tuple[Floats, Floats]:
        """Gradient and information of the expected counts in the thresholds and the log slope."""
        above, below, gaps = self._above, self._above - 1, self._gaps
        scale = np.hypot(1, slope)
        density = np.exp(-(self._margins(thresholds, slope) ** 2) / 2) / np.sqrt(2 * np.pi)
        by_threshold = -scale * density
        by_slope = density * (slope * NODES - slope**2 / scale * thresholds[:, None])
        by_slope = self._to_bands(by_slope, lowest=0.0)
        seen = learners / table
        expected = learners.sum(axis=0) / len(self.bands.is_floor) / table

        gradient = np.append(
            (by_threshold * (seen[above] - seen[below])).sum(axis=1), np.vdot(by_slope, seen)
        )
        weighted = expected * by_slope
        own = (by_threshold**2 * (expected[above] + expected[below])).sum(axis=1)
        information = np.diag(np.append(own, np.vdot(weighted, by_slope)))
        information[gaps, gaps - 1] = information[gaps - 1, gaps] = -(
            by_threshold[gaps] * by_threshold[gaps - 1] * expected[below[gaps]]
        ).sum(axis=1)
        information[-1, :-1] = information[:-1, -1] = (
            by_threshold * (weighted[above] - weighted[below])
        ).sum(axis=1)
        return gradient, information
