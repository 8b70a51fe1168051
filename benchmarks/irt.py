"""Baselines that read no tag: the Rasch and 2PL models, by marginal likelihood with weak priors."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logsumexp, softmax

from rldm.engine.arrays import Floats

ABILITY = np.linspace(-4, 4, 31)
LOG_WEIGHTS = np.log(softmax(-(ABILITY**2) / 2))
EASINESS_SPREAD = 1.5  # of items' intercepts, around the test's own mean
SLOPE_SPREAD = 0.5  # of the log of the common slope, around 0
OWN_SLOPE_SPREAD = 0.35  # of each item's log slope, around the common one


def irt_predictions(answers: Floats, own_slopes: bool) -> Floats:
    """Each answer's posterior predictive chance, from (learners, items) 1, 0 and NaN."""
    right, wrong = (answers == 1).astype(float), (answers == 0).astype(float)
    items = answers.shape[1]

    def unpack(x: Floats) -> tuple[Floats, Floats, Floats]:
        slopes = np.exp(x[-1] + own_slopes * x[items:-1])
        logits = x[:items, None] + slopes[:, None] * ABILITY
        return slopes, logits, right @ log_expit(logits) + wrong @ log_expit(-logits) + LOG_WEIGHTS

    def loss(x: Floats) -> tuple[float, Floats]:
        slopes, logits, joint = unpack(x)
        posterior = softmax(joint, axis=1)
        residual = right.T @ posterior - (right + wrong).T @ posterior * expit(logits)
        by_slope = residual @ ABILITY * slopes
        score = np.concatenate([residual.sum(axis=1), own_slopes * by_slope, [by_slope.sum()]])
        centred = np.concatenate([x[:items] - x[:items].mean(), x[items:]])
        spreads = np.repeat([EASINESS_SPREAD, OWN_SLOPE_SPREAD, SLOPE_SPREAD], [items, items, 1])
        penalty = ((centred / spreads) ** 2).sum() / 2
        return penalty - logsumexp(joint, axis=1).sum(), centred / spreads**2 - score

    _, logits, joint = unpack(
        minimize(loss, np.zeros(2 * items + 1), jac=True, method="L-BFGS-B").x
    )
    return softmax(joint, axis=1) @ expit(logits).T
