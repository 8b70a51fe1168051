"""Maximising an objective by limited-memory BFGS, preconditioned by the model's own step."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Floats

MEMORY = 20  # past steps from which curvature is estimated
LONGEST_STEP = 0.6  # in any one coordinate
ROUNDING = 3e-8  # of the objective, from the single-precision products


class Point(NamedTuple):
    """The parameters, and what one evaluation finds there."""

    coordinates: Floats
    objective: float
    gradient: Floats
    step: Floats  # that EM or Fisher scoring would take


class Optimum(NamedTuple):
    coordinates: Floats
    objective: float
    steps: int
    converged: bool
    gain: float = 0.0  # in the objective, since the start


class Control(NamedTuple):
    tolerance: float  # the gain that a step must promise
    most_steps: int
    plain_steps: int = 3  # taken first, as they choose among local maxima better than long ones
    # Steps in a row that promise less than that before it stops. At 0, the first is taken unseen.
    calm_steps: int = 3
    longest_step: float = LONGEST_STEP


class Curvature:
    """L-BFGS with the model's step in place of the initial inverse Hessian times the gradient.

    This is QN2 of Jamshidian and Jennrich (1997), in matrix form. The memory is a ring of the
    changes in the coordinates (s), in the gradient (y) and in the model's step.
    """

    def __init__(self, size: int) -> None:
        self._s, self._y, self._step_changes = np.zeros((3, MEMORY, size))
        self._sy = np.zeros(MEMORY)
        self._inverse = np.zeros((MEMORY, MEMORY))  # of the triangle of s · y
        self._next = 0

    def update(self, before: Point, after: Point) -> None:
        s, y = after.coordinates - before.coordinates, before.gradient - after.gradient
        sy = s @ y
        if sy <= 1e-12:
            return
        slot, self._next = self._next, (self._next + 1) % MEMORY
        self._s[slot], self._y[slot], self._sy[slot] = s, y, sy
        self._step_changes[slot] = before.step - after.step
        self._inverse[slot] = self._inverse[:, slot] = 0
        self._inverse[:, slot] = self._inverse @ (self._s @ y) / -sy
        self._inverse[slot, slot] = 1 / sy

    def direction(self, point: Point) -> Floats:
        first = self._inverse @ (self._s @ point.gradient)
        rest = point.step - first @ self._step_changes
        second = (self._sy * first - self._y @ rest) @ self._inverse
        return rest + second @ self._s

    @property
    def known(self) -> bool:
        return bool(self._inverse.any())

    def rescale(self, factor: float) -> None:
        """Carry what was learnt over to `factor` times as many learners."""
        self._y *= factor
        self._sy *= factor
        self._inverse /= factor

    def precondition(self, root: Floats) -> None:
        """Carry what was learnt over to steps of root @ root.T @ gradient."""
        self._step_changes = (self._y.astype(root.dtype) @ root @ root.T).astype(float)

    def reset(self) -> None:
        self._inverse[:] = 0


def maximise(
    evaluate: Callable[[Floats], Point],
    start: Floats,
    control: Control,
    curvature: Curvature | None = None,
) -> Optimum:
    """Ascend from `start`. No step that lowers the objective is kept."""
    point, steps, calm = evaluate(start), 1, 0
    first = point.objective

    def ending(coordinates: Floats, converged: bool) -> Optimum:
        return Optimum(coordinates, point.objective, steps, converged, point.objective - first)

    curvature = curvature or Curvature(len(start))
    plain = 0 if curvature.known else control.plain_steps
    while steps < control.most_steps:
        direction = point.step if steps <= plain else curvature.direction(point)
        promise = float(point.gradient @ direction)
        if promise <= 0:
            curvature.reset()
            direction, promise = point.step, float(point.gradient @ point.step)
        length = control.longest_step / max(float(np.abs(direction).max()), control.longest_step)
        if promise < control.tolerance and not control.calm_steps:
            return ending(point.coordinates + length * direction, True)
        trial = evaluate(point.coordinates + length * direction)
        steps += 1
        least = point.objective - ROUNDING * abs(point.objective)
        if trial.objective < least:
            # Back to the peak of the parabola through both ends, and failing that to a plain step.
            fall = point.objective - trial.objective
            length *= max(0.1, length * promise / (2 * (fall + length * promise)))
            for retreat in (length * direction, point.step, point.step / 4):
                trial = evaluate(point.coordinates + retreat)
                steps += 1
                if trial.objective >= least:
                    break
                curvature.reset()
            else:
                stalled = point.gradient @ point.step < control.tolerance + point.objective - least
                return ending(point.coordinates, bool(stalled))
        calm = calm + 1 if promise < control.tolerance else 0
        curvature.update(point, trial)
        point = trial
        if calm == control.calm_steps > 0:
            return ending(point.coordinates, True)
    return ending(point.coordinates, False)
