"""Does the model reproduce the answers: items' percent correct, and pairs' correlations?"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rldm.engine.arrays import Floats
from rldm.engine.models.ladder import Ladder, draw_standing
from rldm.errors import RldmError
from rldm.memory import remembered
from rldm.model.diagnosis import Diagnosis
from rldm.model.rediagnosing import pooled
from rldm.simulation import worlds

PROFILES = 20_000  # drawn from the fitted population
FEWEST_PAIRS = 10  # learners who answered both items
SMALLEST_EXCESS = 0.1
CLOSE_FIT = 0.05


type Finding = Literal["too_few", "misfit", "dependent", "unclear", "close"]


@dataclass(frozen=True, eq=False)
class ModelFit:
    items: pd.DataFrame  # item, observed, predicted
    pairs: pd.DataFrame  # first, second, observed, predicted: those that depend on each other
    srmsr: float
    by_chance: float  # the SRMSR that sampling alone would give
    finding: Finding


def _population(diagnosis: Diagnosis) -> tuple[Floats, Floats, Floats | float]:
    """(profiles, items) chances of a right answer, each profile's weight, and the items' worth."""
    fitted, required, rng = (
        diagnosis.fit.parameters,
        diagnosis.problem.required,
        np.random.default_rng(0),
    )
    even = np.full(PROFILES, 1 / PROFILES, np.float32)
    if isinstance(fitted, Ladder):
        ladder = fitted.central()
        standing = draw_standing(rng, ladder.loading, required.shape[1], PROFILES)
        return ladder.chance(standing)[:, 0].T.astype(np.float32), even, ladder.worth
    (guess, master), ideal, shares = fitted
    if ideal is None or shares is None:
        profiles = rng.integers(diagnosis.problem.top + 1, size=(PROFILES, required.shape[1]))
        ideal, shares = worlds.meets_needs(profiles, required), even
    return np.where(ideal, master, guess).astype(np.float32), shares / shares.sum(), 1.0


def _correlation(product: Floats, mean: Floats, square: Floats) -> Floats:
    """From each pair's mean product, and the mean and mean square of its first item."""
    variance = (square - mean**2).clip(0)
    spread = np.sqrt(variance * variance.T)
    return (product - mean * mean.T) / np.where(spread > 1e-4, spread, np.nan)


@remembered
def measure_fit(diagnosis: Diagnosis) -> ModelFit:
    if not diagnosis.method.can_calibrate:
        raise RldmError("Fit statistics are not given for pg-dina. Choose another method.")
    diagnosis = pooled(diagnosis)
    ids = np.array(diagnosis.bank.ids)[diagnosis.fit_items]
    shares = diagnosis.shares[:, diagnosis.fit_items]
    right, answered = np.nan_to_num(shares), (~np.isnan(shares)).astype(np.float32)
    together = answered.T @ answered
    sums = right.T @ right, right.T @ answered, (right**2).T @ answered
    observed = _correlation(*(each / together.clip(1) for each in sums))
    chance, weight, worth = _population(diagnosis)
    share, product = weight @ chance, chance.T @ (chance * weight[:, None].astype(np.float32))
    square = product.diagonal() + (share - product.diagonal()) / worth
    predicted = _correlation(product, share[:, None], square[:, None])
    # Only those who passed the step before attempt a step, so it is predicted for them.
    stepped = np.array([diagnosis.bank.items[at].step is not None for at in diagnosis.fit_items])
    if stepped.any():
        attempted = (diagnosis.fit.predict() * answered).sum(axis=0) / answered.sum(axis=0)
        share = np.where(stepped, attempted, share)
    usable = (
        (together >= FEWEST_PAIRS)
        & np.isfinite(observed - predicted)
        & ~(stepped | stepped[:, None])
    )
    one, other = np.nonzero(np.triu(usable, 1))
    seen, implied, count = observed[one, other], predicted[one, other], together[one, other]
    z = (np.arctanh(seen.clip(-0.999, 0.999)) - np.arctanh(implied.clip(-0.999, 0.999))) * np.sqrt(
        count - 3
    )
    bound = ndtri(1 - 0.01 / max(len(z), 1))
    pairs = pd.DataFrame(
        {"first": ids[one], "second": ids[other], "observed": seen, "predicted": implied}
    )
    order, dependent = np.argsort(-z), (z > bound) & (seen - implied > SMALLEST_EXCESS)
    pairs = pairs.iloc[order[dependent[order]]]
    items = pd.DataFrame(
        {"item": ids, "observed": right.sum(axis=0) / answered.sum(axis=0), "predicted": share}
    )
    items = items.iloc[np.argsort(diagnosis.fit_items)].reset_index(drop=True)
    if not len(z):
        return ModelFit(items, pairs, np.nan, np.nan, "too_few")
    srmsr, by_chance = (
        float(np.sqrt(each.mean()))
        for each in ((seen - implied) ** 2, (1 - implied**2) ** 2 / count)
    )
    return ModelFit(
        items,
        pairs.reset_index(drop=True),
        srmsr,
        by_chance,
        _finding(srmsr, by_chance, len(pairs)),
    )


def _finding(srmsr: float, by_chance: float, dependent: int) -> Finding:
    if srmsr > CLOSE_FIT and srmsr > 1.25 * by_chance:
        return "misfit"
    if dependent:
        return "dependent"
    return "unclear" if by_chance > CLOSE_FIT else "close"
