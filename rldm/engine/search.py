"""Where EM starts, and on how many learners it runs at each stage."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rldm.engine.arrays import Floats
from rldm.engine.em import Curvature, Inference, Model, Outcome, Point, climb, settle
from rldm.engine.exact import Exact
from rldm.engine.factor import CommonFactor
from rldm.engine.patterns import Patterns
from rldm.engine.plan import Plan
from rldm.engine.population import FreeShares
from rldm.progress import Progress

MOST_STEPS = 3_000
TOLERANCE = 1e-3  # of the objective
TOLERANCE_A_LEARNER = 1e-6  # still far below the sampling error of a large fit
ROUGH = 30  # times the tolerance, where only a start for the next stage is wanted
SAMPLED_TOLERANCE = 0.008  # on the mean change of the rates and band shares
MOST_SAMPLED_STEPS = 1_800
SLOW_STEPS = 60
MOST_REVIVALS = 30

GROWTH = 5  # from one subsample to the next
FEWEST_LEARNERS = 600  # in a subsample
COST_WORTH_THINNING = 1_000_000
# Shifts of every threshold, from which a small fit also starts: a strong class, and a weak one.
OTHER_STARTS = (-1.0, 1.0)
COST_WORTH_RESTARTS = 200_000


def starting_rates(patterns: Patterns) -> Floats:
    """Guessers halfway down from each item's share of right answers, and masters halfway up."""
    right, wrong = patterns.totals
    share = (right + 0.5) / (right + wrong + 1)
    return np.array([share / 2, (1 + share) / 2])


def _samples(patterns: Patterns, worthwhile: bool) -> list[Patterns]:
    """Growing subsamples that end with everyone."""
    samples = [patterns]
    while worthwhile and len(samples[0]) >= GROWTH * FEWEST_LEARNERS:
        samples.insert(0, patterns.thinned(GROWTH ** len(samples)))
    return samples


class _Steps:
    """A model's EM steps, counted and reported. How many are needed is not known in advance."""

    def __init__(self, model: Model, progress: Progress, patterns: int) -> None:
        self.model, self.progress, self.patterns = model, progress, patterns
        self.taken, self.work = 0, 0.0

    def on(self, inference: Inference) -> Callable[[Floats], Point]:
        return partial(self._take, inference)

    def _take(self, inference: Inference, coordinates: Floats) -> Point:
        self.taken += 1
        self.work += len(inference.patterns) / self.patterns
        self.progress(self.work / (self.work + 25), "Learning how the questions behave")
        return self.model.em_step(coordinates, inference)


def search(
    model: Model,
    start: Floats,
    plan: Plan,
    everyone: Inference,
    inference_on: Callable[[Patterns], Inference],
    progress: Progress,
) -> Outcome:
    """The best parameters that EM finds."""
    steps = _Steps(model, progress, len(everyone.patterns))
    if isinstance(model.population, FreeShares):
        assert isinstance(everyone, Exact)
        outcome = _with_revivals(steps, model.population, everyone, start)
    else:
        thin = plan.inference == "sampled" or plan.cost > COST_WORTH_THINNING
        stages = [*map(inference_on, _samples(everyone.patterns, thin)[:-1]), everyone]
        if plan.inference == "sampled":
            outcome = _sampled(steps, stages, start)
        else:
            outcome = _exact(steps, stages, start, restart=plan.cost <= COST_WORTH_RESTARTS)
    return outcome._replace(steps=steps.taken)


def _exact(steps: _Steps, stages: list[Inference], start: Floats, restart: bool) -> Outcome:
    population, split = steps.model.population, steps.model.split
    starts = [start]
    if restart and isinstance(population, CommonFactor):
        starts += [np.append(start[:split], population.start(shift)) for shift in OTHER_STARTS]
    learners = [stage.patterns.weight.sum() for stage in stages]
    tolerances = np.maximum(TOLERANCE, TOLERANCE_A_LEARNER * np.array(learners))

    def rough(start: Floats) -> tuple[Outcome, Curvature]:
        curvature = Curvature(len(start))
        tolerance = ROUGH * tolerances[0]
        return climb(steps.on(stages[0]), start, tolerance, MOST_STEPS, curvature), curvature

    outcome, curvature = max(map(rough, starts), key=lambda found: found[0].objective)
    for stage in range(min(1, len(stages) - 1), len(stages)):
        curvature.grow(learners[stage] / learners[max(stage - 1, 0)])
        tolerance = tolerances[stage] * (1 if stage == len(stages) - 1 else ROUGH)
        em_step = steps.on(stages[stage])
        outcome = climb(em_step, outcome.coordinates, tolerance, MOST_STEPS, curvature)
    return outcome


def _sampled(steps: _Steps, stages: list[Inference], start: Floats) -> Outcome:
    for stage in stages:
        em_step, chances = steps.on(stage), steps.model.chances
        outcome = settle(em_step, start, chances, SAMPLED_TOLERANCE, MOST_SAMPLED_STEPS)
        start = outcome.coordinates
    return outcome


def _with_revivals(steps: _Steps, population: FreeShares, exact: Exact, start: Floats) -> Outcome:
    """EM never refills an empty class, so it has not converged while one deserves a share."""
    large = population.classes * len(exact.patterns) > COST_WORTH_THINNING
    best, tolerance = None, TOLERANCE * (ROUGH if large else 1)
    for _ in range(MOST_REVIVALS):
        outcome = climb(steps.on(exact), start, tolerance, MOST_STEPS)
        if best and outcome.objective < best.objective + 5 * TOLERANCE:
            return max(outcome, best, key=lambda found: found.objective)
        rates, prior = steps.model.unpack(outcome.coordinates)
        assert prior.shares is not None
        revived = population.revived(prior.shares, exact.pull(rates, prior.shares))
        if revived is None and (best or (outcome.steps < SLOW_STEPS and not large)):
            return outcome
        # Where classes return, or the climb was slow, the top is very flat and needs more care.
        best, tolerance = outcome, TOLERANCE / (50 if revived is None else 5)
        start = outcome.coordinates.copy()
        if revived is not None:
            start[steps.model.split :] = revived
    return outcome._replace(converged=False)
