"""Weights on a grid, in single precision. The grid is always the axis before the learners'."""

from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Floats
from rldm.engine.models.standings import LEAST_CHANCE
from rldm.engine.patterns import Patterns

LEAST_LOG = np.log(LEAST_CHANCE, dtype=np.float32)


class Evidence(NamedTuple):
    """An answer's likelihood is p^right × (1 − p)^wrong: (items, 1 or draws, learners) each."""

    right: Floats
    wrong: Floats

    @classmethod
    def of(cls, patterns: Patterns, worth: Floats) -> Evidence:
        """With each item's mark counted as (items,) `worth` plain answers."""
        worth = worth.astype(np.float32)[:, None]
        return cls((worth * patterns.right)[:, None], (worth * patterns.wrong)[:, None])


def total(weights: Floats) -> Floats:
    """The sum over the grid, which keeps that axis. A product is far quicker than `sum` here."""
    return np.ones((1, weights.shape[-2]), np.float32) @ weights


def normalise(weights: Floats) -> Floats:
    """Make `weights` sum to 1, in place. Returns what they summed to."""
    sums = total(weights)
    weights *= 1 / sums
    weights.clip(LEAST_CHANCE, 1, out=weights)
    return sums


def exp_from_peak(logs: Floats) -> tuple[Floats, Floats]:
    """exp(logs − peak), and the peak."""
    peak = logs.max(axis=-2, keepdims=True)
    return np.exp((logs - peak).clip(LEAST_LOG, 0)), peak


def expected(functions: Floats, posterior: Floats) -> Floats:
    """(needs, draws, functions, standings) under a (draws, standings, learners) posterior."""
    needs, draws, count, points = functions.shape
    means = functions.swapaxes(0, 1).reshape(draws, needs * count, points) @ posterior
    return means.reshape(draws, needs, count, posterior.shape[-1]).swapaxes(0, 1)
