"""What the other answers say of who meets each item's needs, and so of its two rates."""

from typing import NamedTuple

import numpy as np
from scipy.special import logit, logsumexp

from rldm.engine.arrays import Bools, Floats
from rldm.engine.records import Rates
from rldm.model.diagnosis import Diagnosis

MOST_CELLS = 600_000  # learners × items; more would add time and little else
BINS = 12  # of mastery
PRIOR_FREEDOM = 8
LEAST_SPREAD = 0.3  # of a rate's logit, under a prior

_STEPS = np.linspace(-4.4, 4.4, 32)
_LOGITS = np.array([axis.ravel() for axis in np.meshgrid(_STEPS, _STEPS)])
GRID = Rates(*(1 / (1 + np.exp(-_LOGITS))))
"""The pairs of rates on which priors and likelihoods are laid out."""


class ItemEvidence(NamedTuple):
    """(learners, items) arrays: the items that were fitted, and an even sample of learners."""

    right: Floats  # the share of full marks; 0 without an answer
    answered: Bools
    mastery: Floats  # judged without the learner's answer to the item itself

    @classmethod
    def of(cls, diagnosis: Diagnosis) -> ItemEvidence:
        rows = diagnosis.sample(MOST_CELLS // len(diagnosis.fit_items))
        shares = diagnosis.shares[rows][:, diagnosis.fit_items]
        return cls(np.nan_to_num(shares), ~np.isnan(shares), diagnosis.fit.held_out_mastery(rows))

    def log_likelihood(self) -> Floats:
        """(items, grid), with P(right) = guess + mastery × (master − guess)."""
        items = self.right.shape[1]
        cell = (self.mastery * BINS).astype(int).clip(0, BINS - 1) + BINS * np.arange(items)
        right, answered, total = (
            np.bincount(cell.ravel(), (self.answered * each).ravel(), items * BINS)
            .reshape(items, BINS)
            .T[..., None]
            for each in (self.right, 1, self.mastery)
        )
        loglik = np.zeros((items, len(GRID.guess)))
        for won, count, mastery in zip(
            right, answered, total / np.maximum(answered, 1), strict=True
        ):
            chance = GRID.guess + mastery * (GRID.master - GRID.guess)
            loglik += won * np.log(chance) + (count - won) * np.log(1 - chance)
        return loglik


def log_prior(examples: Rates, rising: bool) -> Floats:
    """(items, grid): a bivariate t on the logits, fitted to (items, examples) rates.

    It is held to where masters do better than the others if `rising`, and else to the reverse.
    """
    logits = logit(np.clip(examples, 0.01, 0.99)).swapaxes(0, 1)
    mean = logits.mean(axis=2, keepdims=True)
    covariance = (logits - mean) @ (logits - mean).swapaxes(1, 2) / logits.shape[2]
    covariance += LEAST_SPREAD**2 * np.eye(2)
    distance = (np.linalg.inv(covariance) @ (_LOGITS - mean) * (_LOGITS - mean)).sum(axis=1)
    density = -(PRIOR_FREEDOM + 2) / 2 * np.log1p(distance / PRIOR_FREEDOM)
    density[:, (GRID.master >= GRID.guess) != rising] = -np.inf
    return density - logsumexp(density, axis=1, keepdims=True)
