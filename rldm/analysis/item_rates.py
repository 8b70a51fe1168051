"""Each item's slip and guess, with a 95% interval."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from rldm.analysis.item_evidence import item_evidence
from rldm.engine import cores
from rldm.engine.arrays import Floats
from rldm.engine.items import SharedBeta
from rldm.model.diagnosis import Diagnosis

TAILS = np.array([0.025, 0.975])[:, None, None]


def item_rates(diagnosis: Diagnosis) -> pd.DataFrame:
    """Rates fixed by a calibration, and items outside the fit, have no interval."""
    ends = np.full((2, 2, len(diagnosis.bank)), np.nan)
    if not diagnosis.calibrated:
        rates = diagnosis.rates[:, diagnosis.counted]
        with cores.serial_blas():
            worth = _answers_worth(diagnosis)
        low, high = betaincinv(rates * worth + 0.5, (1 - rates) * worth + 0.5, TAILS)
        ends[:, :, diagnosis.counted] = np.minimum(low, rates), np.maximum(high, rates)
    right, answered = diagnosis.totals
    return pd.DataFrame(
        {
            "item": diagnosis.bank.ids,
            "slip": 1 - diagnosis.rates[1],
            "guess": diagnosis.rates[0],
            "correct": right / np.where(answered, answered, np.nan),
            "answered": answered,
            "slip_low": 1 - ends[1, 1],
            "slip_high": 1 - ends[0, 1],
            "guess_low": ends[0, 0],
            "guess_high": ends[1, 0],
        }
    )


def _answers_worth(diagnosis: Diagnosis) -> Floats:
    """(2, items): how many answers by known guessers and known masters would tell as much.

    Mastery is not observed, so the information is that of the learners' score vectors. The bands'
    probabilities stand in for the population's parameters, which the rates trade off against.
    """
    rows, scale, right, answered, mastery, rates = item_evidence(diagnosis)
    rates = rates.clip(0.02, 0.98)
    chance = rates[0] + (rates[1] - rates[0]) * mastery
    weights = np.hstack([1 - mastery, mastery]) * np.sqrt(rates * (1 - rates)).ravel()
    expected = (weights**2 * np.tile(answered / (chance * (1 - chance)), 2)).sum(axis=0)
    scores = weights * np.tile(answered * (right - chance) / (chance * (1 - chance)), 2)
    prior = np.full(rates.shape, 0.1)
    if diagnosis.method.items == "shared":
        model = SharedBeta(diagnosis.bank.chance[diagnosis.counted])
        prior[:] = model.prior(rates, answered.sum() * scale / rates.shape[1])[1]
    ridge = prior.ravel()
    if diagnosis.method.population != "uniform":
        bands = diagnosis.fit.posterior.bands[diagnosis.fit.pattern_of[rows]]
        scores = np.hstack([scores, bands - bands.mean(axis=0)])
        ridge = np.append(ridge, np.full(bands.shape[1], 0.5))
    information = scale * scores.T @ scores
    own = np.arange(rates.size)
    information[own, own] = np.maximum(information[own, own], scale * expected)
    variance = np.diag(np.linalg.inv(information + np.diag(ridge)))
    return 1 / variance[: rates.size].reshape(rates.shape)
