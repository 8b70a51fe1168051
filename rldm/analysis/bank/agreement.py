"""How far raters agree: ordinal Krippendorff's α and quadratic weighted κ (the paper's 4.2)."""

from itertools import combinations
from typing import Any, Literal

import numpy as np

from rldm.engine.arrays import Floats
from rldm.engine.bands import LEVELS
from rldm.memory import remembered
from rldm.model.ratings import GAP, Ratings

RESAMPLES = 1000
RELIABLE, TENTATIVE = 0.8, 0.667  # Krippendorff's own guide to α
_SQUARED = (LEVELS[:, None] - LEVELS) ** 2.0


def _chance_corrected(observed: Floats, expected: Floats) -> Floats:
    """1 − the disagreement observed ÷ that expected by chance."""
    return 1 - observed / np.where(expected > 1e-9, expected, np.nan)


def _alpha(coincidences: Floats) -> Floats:
    """From (samples, 7, 7) coincidences. Two levels are as far apart as their mean ranks."""
    totals = coincidences.sum(axis=2)
    ranks = totals.cumsum(axis=1) - totals / 2
    distance = (ranks[:, :, None] - ranks[:, None, :]) ** 2
    by_chance = np.einsum("sa,sb,sab->s", totals, totals, distance) / (totals.sum(axis=1) - 1)
    return _chance_corrected((coincidences * distance).sum(axis=(1, 2)), by_chance)


def _kappa(table: Floats) -> Floats:
    """From (samples, 7, 7) counts of one rater's level against the other's."""
    by_chance = np.einsum("sa,sb,ab->s", table.sum(axis=2), table.sum(axis=1), _SQUARED)
    return _chance_corrected(
        (table * _SQUARED).sum(axis=(1, 2)), by_chance / table.sum(axis=(1, 2)).clip(1)
    )


def _with_interval(values: Floats) -> tuple[float | None, float | None, float | None]:
    """The first of `values` is the estimate, and the others are its resamples."""
    resampled = values[1:][~np.isnan(values[1:])]
    if np.isnan(values[0]) or not len(resampled):
        return None, None, None
    low, high = np.quantile(resampled, [0.025, 0.975])
    return float(values[0]), float(low), float(high)


@remembered
def measure_agreement(ratings: Ratings, seed: int = 0) -> dict[str, Any]:
    """The figures of agreement.json, with intervals from resampling the rated cells."""
    order = sorted(range(len(ratings.units)), key=ratings.units.__getitem__)
    levels = ratings.levels[order]
    levels = levels[(levels != GAP).sum(axis=1) > 1]
    chosen, units = (levels[:, :, None] == LEVELS).astype(float), len(levels)
    resamples = np.random.default_rng(seed).multinomial(units, np.full(units, 1 / units), RESAMPLES)
    weights = np.vstack([np.ones(units), resamples])

    def summed(by_unit: Floats) -> Floats:
        return (weights @ by_unit.reshape(units, -1)).reshape(-1, *_SQUARED.shape)

    counts = chosen.sum(axis=1)
    pairs = counts[:, :, None] * (counts[:, None, :] - np.eye(len(LEVELS)))
    alpha, low, high = _with_interval(
        _alpha(summed(pairs / (counts.sum(axis=1) - 1)[:, None, None]))
    )
    kappas = []
    for (one, first), (other, second) in combinations(enumerate(ratings.raters), 2):
        table = chosen[:, one, :, None] * chosen[:, other, None, :]
        if shared := int(table.sum()):
            figures = zip(
                ("value", "low", "high"), _with_interval(_kappa(summed(table))), strict=True
            )
            kappas.append({"raters": [first, second], **dict(figures), "units": shared})
    complete = (levels != GAP).all(axis=1)
    compared = np.ma.masked_equal(levels[complete] if complete.any() else levels, GAP)
    apart = np.asarray(compared.max(axis=1) - compared.min(axis=1))
    return {
        "alpha": alpha,
        "alpha_low": low,
        "alpha_high": high,
        "exact": float((apart == 0).mean()),
        "within_one": float((apart <= 1).mean()),
        "kappa": kappas,
        "units": units,
        "complete_units": int(complete.sum()),
    }


def judge_agreement(
    alpha: float | None, low: float | None
) -> Literal["undefined", "perfect", "poor", "fair", "good"]:
    """From α and the low end of its interval."""
    if alpha is None or low is None:
        return "undefined"
    if alpha > 1 - 1e-12:
        return "perfect"
    if alpha < TENTATIVE:
        return "poor"
    return "good" if alpha >= RELIABLE and low >= TENTATIVE else "fair"
