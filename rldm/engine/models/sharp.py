"""The ladder's limit of sharp steps and known parameters: the DINA rule under one common factor.

Only a learner's bands matter then, so inference over classes of profiles is exact where the grid
is not. A format 1 calibration is such a ladder, and so is the truth of the paper's kind of world.
"""

import numpy as np
from scipy.special import ndtr, ndtri, softmax

from rldm.engine.arrays import Floats, Ints
from rldm.engine.bands import LEVELS, Bands
from rldm.engine.models.ladder import Ladder, typical_ladder
from rldm.engine.records import Prior, Rates

NODES = np.linspace(-3.5, 3.5, 15)
LEAST_CHANCE = 1e-12


def sharp_ladder(required: Ints, rates: Rates, thresholds: Floats, loading: float) -> Ladder:
    """From (concepts, levels from 1) thresholds."""
    return typical_ladder(required, rates, thresholds, loading, width=0, offset_scale=0)


def at_every_level(tested: Floats, bands: Bands) -> Floats:
    """(concepts, levels from 1) thresholds, with each band's share split evenly among its levels.

    `tested` is (concepts, 7), and is read only at the bands' floors.
    """
    below = np.where(bands.floor > 0, ndtr(tested[bands.is_floor]), 0)
    above = np.where(np.append(bands.floor[1:], 0) > 0, np.roll(below, -1), 1)
    shares = bands.spread(bands.on_floors(np.maximum(above - below, LEAST_CHANCE)))
    inside = ndtri((shares.cumsum(axis=1) - shares).clip(LEAST_CHANCE, 1 - LEAST_CHANCE))
    return np.where(bands.is_floor, tested, inside + LEVELS * 1e-9)[:, 1 : bands.top + 1]


def band_prior(ladder: Ladder, bands: Bands) -> Prior:
    """P(band | f) = Φ((λ f − τ of its floor) / σ) − the same for the band above; σ² = 1 − λ²."""
    (loading,), above = ladder.loading, np.flatnonzero(bands.floor)
    thresholds = ladder.threshold[bands.concept[above], bands.floor[above] - 1]
    passing = ndtr((loading * NODES - thresholds) / np.sqrt(1 - loading**2))
    table = np.ones((len(bands), len(NODES)))
    table[above] = passing
    table[above - 1] -= passing
    return Prior(softmax(-(NODES**2) / 2), np.maximum(table, LEAST_CHANCE))
