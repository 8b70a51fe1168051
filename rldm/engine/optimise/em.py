"""Marginal maximum likelihood by EM, for the paper's family of models.

The objective is Σ over learners of log Σ over classes of P(class) × P(answers | class). By Fisher's
identity its gradient is that of the E-step's expected counts, so one E-step yields the objective,
the gradient and the M-step together.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rldm.engine.arrays import Floats
from rldm.engine.models.dina import ItemModel
from rldm.engine.models.population import Population
from rldm.engine.optimise.quasi_newton import LONGEST_STEP, Optimum, Point
from rldm.engine.patterns import Patterns
from rldm.engine.records import Expectations, Posterior, Prior, Rates
from rldm.progress import Progress, silent

FIRST_WINDOW = 30  # sampled steps whose parameters are averaged
MOMENTUM = 0.5


class Inference(Protocol):
    patterns: Patterns

    def e_step(self, rates: Rates, prior: Prior) -> Expectations: ...

    def posterior(
        self, rates: Rates, prior: Prior, best_only: bool = False, progress: Progress = silent
    ) -> Posterior: ...


@dataclass(frozen=True)
class Model:
    """An item model and a population, with their coordinates end to end."""

    items: ItemModel
    population: Population
    split: int  # where the population's coordinates start

    def unpack(self, coordinates: Floats) -> tuple[Rates, Prior]:
        rates = self.items.rates(coordinates[: self.split])
        return rates, self.population.prior(coordinates[self.split :])

    def probabilities(self, coordinates: Floats) -> Floats:
        """Every rate, and every band's share."""
        rates, prior = self.unpack(coordinates)
        return np.append(rates, prior.table @ prior.nodes)

    def em_step(self, coordinates: Floats, inference: Inference) -> Point:
        expected, totals = inference.e_step(*self.unpack(coordinates)), inference.patterns.totals
        items = self.items.m_step(coordinates[: self.split], expected.masters, totals)
        population = self.population.m_step(coordinates[self.split :], expected.learners)
        return Point(
            coordinates,
            expected.loglik,
            np.concatenate([items.gradient, population.gradient]),
            np.concatenate([items.step, population.step]),
        )


def stochastic_em(
    em_step: Callable[[Floats], Point],
    start: Floats,
    probabilities: Callable[[Floats], Floats],
    tolerance: float,
    most_steps: int,
) -> Optimum:
    """EM with a sampled E-step, whose noise rules out a line search: momentum speeds it instead.

    The parameters are averaged over windows that double in length. It has converged once the
    `probabilities` of two windows in a row differ by less than `tolerance` on average.
    """
    coordinates, velocity, before = start, np.zeros_like(start), start
    steps, window = 0, FIRST_WINDOW
    while steps < most_steps:
        mean = np.zeros_like(start)
        for _ in range(window):
            velocity = MOMENTUM * velocity + em_step(coordinates).step
            coordinates = coordinates + velocity.clip(-LONGEST_STEP, LONGEST_STEP)
            mean += coordinates / window
        steps += window
        change = np.abs(probabilities(mean) - probabilities(before)).mean()
        if window > FIRST_WINDOW and change < tolerance:
            return Optimum((2 * mean + before) / 3, np.nan, steps, True)
        before, window = mean, 2 * window
    return Optimum(before, np.nan, steps, False)
