"""The share of each group that has reached a level, with the group in the model.

A learner's posterior is drawn towards everyone's mean, so averaging posteriors understates a gap.
Here each group has its own normal prior on a concept, as in the latent regression of large surveys
(Mislevy, 1991), with the items held fixed and only that concept's answers as evidence. A share is
the mean of its learners' posterior chances under that prior. Its sampling error comes from each
learner's influence: their own chance, and their effect on the group's mean.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from rldm.engine.arrays import Floats, Ints
from rldm.engine.inference.marginals import over_chunks
from rldm.engine.models.ladder import Ladder, passing
from rldm.engine.models.standings import SPACING, STANDINGS
from rldm.engine.patterns import Patterns

MEAN_PRIOR_SD = 2.0
LEAST_VARIANCE = 0.3  # within groups, where everyone's is 1
MOST_STEPS = 12
LONGEST_STEP = 0.7
SETTLED = 2e-3


class Target(NamedTuple):
    """One concept's evidence, and the threshold of its target."""

    likelihood: Floats  # (standings, patterns)
    threshold: float
    threshold_sd: float  # in all
    drawn: Floats  # (draws,) its departures from its mean, which concepts partly share


class Regressed(NamedTuple):
    share: Floats  # (groups,)
    influence: Floats  # (learners,) on their group's share, times its size
    by_threshold: Floats  # (groups,) ∂share/∂threshold


def targets_of(ladder: Ladder, patterns: Patterns, nodes: Ints, levels: Ints) -> list[Target]:
    """At these concepts or nodes, each with its level."""
    central, at = ladder.central(), (nodes, levels - 1)
    likelihoods = np.concatenate(
        over_chunks(lambda beliefs: beliefs.likelihood[nodes, 0], central, patterns), axis=-1
    )
    mean = central.threshold[at]
    sd = central.threshold_sd[at][:, 0]
    return list(map(Target, likelihoods, mean[:, 0], sd, ladder.threshold[at] - mean, strict=True))


def regress(target: Target, pattern_of: Ints, group: Ints) -> Regressed:
    """Newton's method on each group's mean. `group` numbers the learners' groups from 0."""
    size, likelihood = np.bincount(group), target.likelihood.T[pattern_of]
    ends = target.threshold + np.array([[[0], [-1], [1]]]) * target.threshold_sd
    doubt = np.array([[[target.threshold_sd], [0], [0]]])
    cut, lower, higher = passing(ends, doubt)[0, 0]
    powers = np.column_stack([STANDINGS**power for power in range(3)])
    mean, variance = np.zeros(len(size)), 1.0

    def total(values: Floats) -> Floats:
        return np.asarray(np.bincount(group, values), float)

    for _ in range(MOST_STEPS):
        logits = np.log(SPACING) - (STANDINGS - mean[:, None]) ** 2 / (2 * variance)
        prior = softmax(logits, axis=1).astype(np.float32)
        weights, within = prior[group] * likelihood, variance
        evidence, first, second = (weights @ powers).T
        _, prior_first, prior_second = (prior @ powers).T
        standing = first / evidence
        score = (standing - prior_first[group]) / within
        narrowing = size * (prior_second - prior_first**2) - total(second / evidence - standing**2)
        information = np.maximum(narrowing / within**2, size * score.var() / 3) + MEAN_PRIOR_SD**-2
        step = ((total(score) - mean / MEAN_PRIOR_SD**2) / information).clip(
            -LONGEST_STEP, LONGEST_STEP
        )
        mean = mean + step
        between = np.average((mean - np.average(mean, weights=size)) ** 2, weights=size)
        between -= np.average((1 - size / size.sum()) / information, weights=size)
        variance = float(np.clip(1 - between, LEAST_VARIANCE, 1))
        if max(np.abs(step).max(), abs(variance - within)) < SETTLED:
            break
    reads = np.column_stack(
        [cut, cut * STANDINGS, (higher - lower) / (2 * target.threshold_sd + 1e-6)]
    )
    chance, joint, by_threshold = (weights @ reads).T / evidence
    share, by_mean = total(chance) / size, total(joint - chance * standing) / within
    through_mean = (by_mean / information)[group] * (score - (total(score) / size)[group])
    return Regressed(share, chance - share[group] + through_mean, total(by_threshold) / size)
