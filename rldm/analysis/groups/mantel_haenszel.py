"""The Mantel-Haenszel test of differential item functioning (Holland and Thayer, 1988).

The statistic has the continuity correction, the variance of the log odds ratio is that of Robins,
Breslow and Greenland (1986), and the grades are those of ETS (Zwick, 2012).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtri

from rldm.engine.arrays import Floats, Ints

DELTA = -2.35  # times the log odds ratio; below 0, the item is harder for the focal group
NEGLIGIBLE, LARGE = 1.0, 1.5
LEVEL = 0.05
GRADES = np.array([*"ABC"])


class Counts(NamedTuple):
    """(strata, items) learners."""

    right: Floats
    wrong: Floats


class Tested(NamedTuple):
    """(items,) arrays, with NaN where no stratum has both groups and both outcomes."""

    chi2: Floats
    p: Floats
    delta: Floats
    delta_sd: Floats
    observed: Floats  # the focal group's share right, in the strata that hold others too
    expected: Floats  # that of the others, weighted to the focal group's strata

    @property
    def grade(self) -> Ints:
        """A position in GRADES."""
        size = np.abs(self.delta)
        is_large = (size >= LARGE) & (size - NEGLIGIBLE > ndtri(1 - LEVEL) * self.delta_sd)
        return ((self.p < LEVEL) & (size >= NEGLIGIBLE)) * (1 + is_large)


def mantel_haenszel(focal: Counts, reference: Counts) -> Tested:
    (a, b), (c, d) = reference, focal
    total = (a + b + c + d).clip(1)
    margins = (a + b) * (c + d) * (a + c) * (b + d)
    variance = (margins / (total**2 * (total - 1).clip(1))).sum(axis=0)
    variance = np.where(variance > 0, variance, np.nan)
    excess = np.abs((a - (a + b) * (a + c) / total).sum(axis=0))
    chi2 = (excess - 0.5) ** 2 / variance
    concordant, discordant = a * d / total, b * c / total
    one, other = concordant.sum(axis=0), discordant.sum(axis=0)
    # Where one sum is 0 the ratio is not finite, and half a learner is added to both.
    one, other = (each + 0.5 * (one * other == 0) for each in (one, other))
    weight = (concordant + one / other * discordant) * (a + d + one / other * (b + c)) / total
    sd = np.sqrt(weight.sum(axis=0) / (2 * one**2))
    delta = DELTA * np.log(one / other) + 0 * variance
    matched = (c + d) * (a + b > 0)
    count = np.where(matched.any(axis=0), matched.sum(axis=0), np.nan)
    observed, expected = (c * (a + b > 0)).sum(axis=0), (matched * a / (a + b).clip(1)).sum(axis=0)
    return Tested(chi2, chdtrc(1, chi2), delta, abs(DELTA) * sd, observed / count, expected / count)
