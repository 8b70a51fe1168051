"""Intervals of maximum-likelihood slips and guesses, from the learners' score vectors."""

import numpy as np
from scipy.special import betaincinv

from rldm.engine.arrays import Floats
from rldm.engine.patterns import Patterns
from rldm.engine.records import Rates

TAILS = np.array([0.025, 0.975])[:, None, None]


def rate_intervals(
    rates: Rates, sample: Patterns, mastery: Floats, bands: Floats | None, scale: float
) -> tuple[Rates, Rates]:
    """Jeffreys intervals on as many answers by known guessers and masters as would tell as much.

    Mastery is not observed, so the information is the outer product of the scores. `mastery` is
    the sample's, each item's own answer aside. Where the classes' shares were estimated, the
    posterior of the `bands` stands in for their scores. A sampled learner stands for `scale`.
    """
    estimate = np.array(rates)
    guess, master = clipped = estimate.clip(0.02, 0.98)
    right, answered = sample.right.T, (sample.right | sample.wrong).T
    chance = guess + (master - guess) * mastery
    weights = np.hstack([1 - mastery, mastery]) * np.sqrt(clipped * (1 - clipped)).ravel()
    expected = (weights**2 * np.tile(answered / (chance * (1 - chance)), 2)).sum(axis=0)
    scores = weights * np.tile(answered * (right - chance) / (chance * (1 - chance)), 2)
    ridge = np.full(estimate.size, 0.1)
    if bands is not None:
        scores = np.hstack([scores, bands - bands.mean(axis=0)])
        ridge = np.append(ridge, np.full(bands.shape[1], 0.5))
    information = scale * scores.T @ scores
    own = np.arange(estimate.size)
    information[own, own] = np.maximum(information[own, own], scale * expected)
    worth = 1 / np.diag(np.linalg.inv(information + np.diag(ridge)))[own].reshape(estimate.shape)
    low, high = betaincinv(estimate * worth + 0.5, (1 - estimate) * worth + 0.5, TAILS)
    return Rates(*np.minimum(low, estimate)), Rates(*np.maximum(high, estimate))
