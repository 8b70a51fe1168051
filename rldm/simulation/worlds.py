"""Invented banks, learners and answers, for samples, tests and benchmarks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import LEVELS
from rldm.engine.models.ladder import Ladder, draw_standing
from rldm.engine.models.ladder_rates import mean_rates
from rldm.engine.models.sharp import sharp_ladder
from rldm.engine.records import Rates


def draw_bank(
    rng: np.random.Generator,
    items: int,
    concepts: int,
    levels: Sequence[int] = (1, 2, 3, 4, 5, 6),
    mixed: float = 0.5,
) -> Ints:
    """(items, concepts) required levels. A share `mixed` of the items use a second concept."""
    required = np.zeros((items, concepts), dtype=np.int8)
    first = np.arange(items) % concepts
    required[np.arange(items), first] = rng.choice(levels, items)
    if concepts > 1:
        rows = np.flatnonzero(rng.random(items) < mixed)
        second = (first[rows] + rng.integers(1, concepts, len(rows))) % concepts
        required[rows, second] = rng.choice(levels, len(rows))
    return required


def normal_thresholds(means: Floats, spread: float) -> Floats:
    """(concepts, 7) thresholds of levels that are normal numbers, rounded and kept in 0..6."""
    return (LEVELS - 0.5 - means[:, None]) / spread


def correlated_standing(
    rng: np.random.Generator, learners: int, concepts: int, correlation: float
) -> Floats:
    """(learners, concepts) standard normal standings that correlate through one factor."""
    return draw_standing(rng, np.sqrt([correlation]), concepts, learners)[:, 0].T


def to_levels(standing: Floats, thresholds: Floats) -> Ints:
    """(learners, concepts): how many of the thresholds of levels 1 to 6 each standing passes."""
    return (standing[:, :, None] >= thresholds[:, 1:]).sum(axis=2, dtype=np.int8)


def meets_needs(levels: Ints, required: Ints) -> Bools:
    """(learners, items): the ideal answers of learners with these levels."""
    ideal = np.ones((len(levels), len(required)), dtype=bool)
    for reached, needed in zip(levels.T, required.T, strict=True):
        ideal &= reached[:, None] >= needed
    return ideal


def draw_answers(
    rng: np.random.Generator, levels: Ints, required: Ints, slip: Floats, guess: Floats
) -> Ints:
    """(learners, items) answers, 1 or 0."""
    chance = np.where(meets_needs(levels, required), 1 - slip, guess)
    return (rng.random(chance.shape) < chance).astype(np.int8)


class World(NamedTuple):
    """Invented answers, with the truth behind them."""

    required: Ints  # (items, concepts)
    truth: Ladder  # with sharp steps
    standing: Floats  # (learners, concepts)
    levels: Ints  # (learners, concepts)
    answers: Ints  # (learners, items)

    @property
    def rates(self) -> Rates:
        return mean_rates(self.truth)


def draw_world(
    rng: np.random.Generator,
    required: Ints,
    learners: int,
    thresholds: Floats,
    correlation: float,
    slip: Floats,
    guess: Floats,
) -> World:
    standing = correlated_standing(rng, learners, required.shape[1], correlation)
    levels = to_levels(standing, thresholds)
    loading = float(np.clip(np.sqrt(correlation), 1e-3, 0.999))
    truth = sharp_ladder(required, Rates(guess, 1 - slip), thresholds[:, 1:], loading)
    return World(
        required, truth, standing, levels, draw_answers(rng, levels, required, slip, guess)
    )
