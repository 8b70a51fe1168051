"""From the probabilities of bands to a level and its interval."""

import numpy as np

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import LEVELS, Bands

TAIL = 0.025
Z = 1.96  # the normal quantile that leaves that much in each tail
SLACK = 1e-9  # so that rounding error never decides a tie


def sum_at(values: Floats | Bools, required: Ints) -> Floats:
    """(learners, concepts, 7) sums of (learners, items) values over the items at each level."""
    asks = (required[:, :, None] == LEVELS) & (LEVELS > 0)
    sums = values.astype(np.float32) @ asks.reshape(len(required), -1).astype(np.float32)
    return sums.reshape(len(values), -1, len(LEVELS))


def answers_at(answered: Bools, required: Ints) -> Ints:
    """(learners, concepts, 7) counts of the flagged answers at each level."""
    return sum_at(answered, required).astype(np.int16)


def highest(counts: Ints | Bools) -> Ints:
    """The highest level with a count, or 0."""
    return ((counts > 0) * LEVELS.astype(np.int8)).max(axis=-1)


def reached(on_floors: Floats) -> Floats:
    """(..., 7): the chance of standing in a band that starts at or above each level."""
    return np.flip(np.flip(on_floors, -1).cumsum(axis=-1), -1)


def interval(on_floors: Floats, bands: Bands) -> tuple[Ints, Ints]:
    """The equal-tailed 95% interval, widened to whole bands."""
    below = on_floors.cumsum(axis=-1)
    low = (below > TAIL + SLACK).argmax(axis=-1)
    high = (below >= 1 - TAIL - SLACK).argmax(axis=-1)
    return low, bands.ceiling_of[np.arange(len(bands.is_floor)), high]


def likeliest_floor(on_floors: Floats) -> Ints:
    """The floor of the most probable band; of tied bands, the lowest."""
    return (on_floors >= on_floors.max(axis=-1, keepdims=True) - SLACK).argmax(axis=-1)


def mean_level(on_floors: Floats, bands: Bands) -> Ints:
    """The mean level, rounded half up. On the tied best profiles, this is the paper's rule."""
    middles = (bands.floor_of + bands.ceiling_of) / 2
    return np.asarray(np.floor((on_floors * middles).sum(axis=-1) + 0.5 + SLACK), dtype=np.intp)
