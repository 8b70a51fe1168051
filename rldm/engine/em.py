"""The EM loop that every method shares, and its quasi-Newton acceleration."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from rldm.engine.arrays import Floats
from rldm.engine.items import ItemModel
from rldm.engine.patterns import Patterns
from rldm.engine.population import Population
from rldm.engine.steps import Counts, Posterior, Prior
from rldm.progress import Progress, silent

MEMORY = 20  # past steps from which curvature is estimated
PLAIN_STEPS = 3
CALM_STEPS = 3  # in a row, each promising less than the tolerance, before EM stops
LONGEST_STEP = 0.6  # in any one coordinate
ROUNDING = 3e-8  # of the objective, from the single-precision products

FIRST_WINDOW = 30  # sampled steps whose parameters are averaged
MOMENTUM = 0.5


class Inference(Protocol):
    patterns: Patterns

    def expect(self, rates: Floats, prior: Prior) -> Counts: ...

    def posterior(
        self, rates: Floats, prior: Prior, best_only: bool = False, progress: Progress = silent
    ) -> Posterior: ...


class Point(NamedTuple):
    """The parameters, and what one EM step finds there."""

    coordinates: Floats
    objective: float  # log-likelihood + log prior
    gradient: Floats
    step: Floats


class Outcome(NamedTuple):
    coordinates: Floats
    objective: float
    steps: int
    converged: bool


@dataclass(frozen=True)
class Model:
    """An item model and a population, with their coordinates end to end."""

    items: ItemModel
    population: Population
    split: int  # where the population's coordinates start

    def unpack(self, coordinates: Floats) -> tuple[Floats, Prior]:
        rates = self.items.rates(coordinates[: self.split])
        return rates, self.population.prior(coordinates[self.split :])

    def chances(self, coordinates: Floats) -> Floats:
        """The parameters as probabilities: every rate, and every band's share."""
        rates, prior = self.unpack(coordinates)
        return np.append(rates, prior.table @ prior.nodes)

    def em_step(self, coordinates: Floats, inference: Inference) -> Point:
        rates, prior = self.unpack(coordinates)
        counts = inference.expect(rates, prior)
        totals = inference.patterns.totals
        items = self.items.move(coordinates[: self.split], rates, counts.masters, totals)
        population = self.population.move(coordinates[self.split :], prior, counts.population)
        return Point(
            coordinates,
            counts.loglik + items.log_prior + population.log_prior,
            np.concatenate([items.gradient, population.gradient]),
            np.concatenate([items.step, population.step]),
        )


class Curvature:
    """Limited-memory BFGS that starts from the EM step in place of the bare gradient.

    This is the QN2 scheme of Jamshidian and Jennrich, in matrix form. The memory is a ring.
    """

    def __init__(self, size: int) -> None:
        self._moves, self._gradients, self._steps = np.zeros((3, MEMORY, size))
        self._bends = np.zeros(MEMORY)
        self._inverse = np.zeros((MEMORY, MEMORY))  # of the triangle of moves × gradients
        self._next = 0

    def learn(self, before: Point, after: Point) -> None:
        move, change = after.coordinates - before.coordinates, before.gradient - after.gradient
        bend = move @ change
        if bend <= 1e-12:
            return
        slot, self._next = self._next, (self._next + 1) % MEMORY
        self._moves[slot], self._gradients[slot], self._bends[slot] = move, change, bend
        self._steps[slot] = before.step - after.step
        self._inverse[slot] = self._inverse[:, slot] = 0
        self._inverse[:, slot] = self._inverse @ (self._moves @ change) / -bend
        self._inverse[slot, slot] = 1 / bend

    def direction(self, point: Point) -> Floats:
        first = self._inverse @ (self._moves @ point.gradient)
        rest = point.step - first @ self._steps
        second = (self._bends * first - self._gradients @ rest) @ self._inverse
        return rest + second @ self._moves

    @property
    def known(self) -> bool:
        return bool(self._inverse.any())

    def grow(self, factor: float) -> None:
        """Carry what was learnt over to `factor` times as many learners."""
        self._gradients *= factor
        self._bends *= factor
        self._inverse /= factor

    def forget(self) -> None:
        self._inverse[:] = 0


def climb(
    em_step: Callable[[Floats], Point],
    start: Floats,
    tolerance: float,
    most_steps: int,
    curvature: Curvature | None = None,
) -> Outcome:
    """Accelerated EM from `start`. No step that lowers the objective is kept.

    It has converged once further steps promise less than `tolerance`. Without a `curvature` learnt
    nearby, the first steps are plain EM, which chooses the hill better than a long jump does.
    """
    point, steps, calm = em_step(start), 1, 0
    curvature = curvature or Curvature(len(start))
    plain = 0 if curvature.known else PLAIN_STEPS
    while calm < CALM_STEPS and steps < most_steps:
        direction = point.step if steps <= plain else curvature.direction(point)
        promise = float(point.gradient @ direction)
        if promise <= 0:
            curvature.forget()
            direction, promise = point.step, float(point.gradient @ point.step)
        length = LONGEST_STEP / max(np.abs(direction).max(), LONGEST_STEP)
        trial = em_step(point.coordinates + length * direction)
        steps += 1
        least = point.objective - ROUNDING * abs(point.objective)
        if trial.objective < least:
            # Back to the peak of the parabola through both ends, and failing that to plain EM.
            fall = point.objective - trial.objective
            length *= max(0.1, length * promise / (2 * (fall + length * promise)))
            for retreat in (length * direction, point.step, point.step / 4):
                trial = em_step(point.coordinates + retreat)
                steps += 1
                if trial.objective >= least:
                    break
                curvature.forget()
            else:
                stalled = point.gradient @ point.step < tolerance + point.objective - least
                return Outcome(point.coordinates, point.objective, steps, bool(stalled))
        calm = calm + 1 if promise < tolerance else 0
        curvature.learn(point, trial)
        point = trial
    return Outcome(point.coordinates, point.objective, steps, calm >= CALM_STEPS)


def settle(
    em_step: Callable[[Floats], Point],
    start: Floats,
    chances: Callable[[Floats], Floats],
    tolerance: float,
    most_steps: int,
) -> Outcome:
    """EM with a sampled E-step, whose noise rules out a line search: momentum speeds it instead.

    The parameters are averaged over windows that double in length. It has converged once the
    `chances` of two windows in a row differ by less than `tolerance` on average.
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
        if window > FIRST_WINDOW and np.abs(chances(mean) - chances(before)).mean() < tolerance:
            return Outcome((2 * mean + before) / 3, np.nan, steps, True)
        before, window = mean, 2 * window
    return Outcome(before, np.nan, steps, False)
