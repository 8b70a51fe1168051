"""Learners' posteriors with one item's answer left out, by which that item can be judged.

The ladder has one draw here. Means are taken at each value of the common factor, so products of
them allow for the concepts going together.
"""

from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Floats
from rldm.engine.inference.grid import Beliefs
from rldm.engine.inference.marginals import over_chunks
from rldm.engine.models.ladder import Ladder
from rldm.engine.patterns import Patterns


class Cavity(NamedTuple):
    factor: Floats  # (factors, learners) the posterior of f
    likelihoods: dict[int, Floats]  # (standings, learners) for each concept that the item needs


def cavity(beliefs: Beliefs, item: int) -> Cavity:
    factor, likelihoods = beliefs.without(item)
    return Cavity(factor[0], {concept: each[0] for concept, each in likelihoods.items()})


def given_factor(ladder: Ladder, likelihood: Floats, functions: Floats) -> Floats:
    """(functions, factors, learners) means of (functions, standings), on one concept."""
    prior = ladder.given_factor[0].T
    return (functions[:, None] * prior) @ likelihood / (prior @ likelihood)


def held_out_mastery(ladder: Ladder, patterns: Patterns) -> Floats:
    """(patterns, items): the chance of being past all an item's thresholds."""

    def read(beliefs: Beliefs) -> Floats:
        mastery = []
        for item, levels in enumerate(ladder.needs.required):
            met, likelihoods = cavity(beliefs, item)
            for concept, likelihood in likelihoods.items():
                cut = ladder.reached[concept, :, levels[concept] - 1]
                met = met * given_factor(ladder, likelihood, cut)[0]
            mastery.append(met.sum(axis=0))
        return np.transpose(mastery).clip(0, 1)

    return np.concatenate(over_chunks(read, ladder, patterns))
