"""Where EM starts, and on how many learners it runs at each stage."""

from collections.abc import Callable, Sequence
from functools import partial

from rldm.engine.arrays import Floats
from rldm.engine.inference.exact import Exact
from rldm.engine.models.population import FreeShares
from rldm.engine.optimise.em import Inference, Model, stochastic_em
from rldm.engine.optimise.quasi_newton import Control, Curvature, Optimum, Point, maximise
from rldm.engine.patterns import Patterns
from rldm.engine.records import Rates
from rldm.progress import Progress

MOST_STEPS = 3_000
TOLERANCE = 1e-3  # of the objective
TOLERANCE_A_LEARNER = 1e-6  # still far below the sampling error of a large fit
ROUGH = 30  # times the tolerance, where only a start for the next stage is wanted
FLAT = 10  # times the tolerance, with MANY_SHARES alive: the last gains then move no learner
MANY_SHARES = 300
SAMPLED_TOLERANCE = 0.008  # on the mean change of the rates and band shares
MOST_SAMPLED_STEPS = 1_800
SLOW_STEPS = 60
MOST_REVIVALS = 30

GROWTH = 5  # from one subsample to the next
FEWEST_LEARNERS = 600  # in a subsample
LARGE = 1_000_000  # likelihoods in an E-step


def starting_rates(patterns: Patterns) -> Rates:
    """Guessers halfway down from each item's share of right answers, and masters halfway up."""
    right, wrong = patterns.totals
    share = (right + 0.5) / (right + wrong + 1)
    return Rates(guess=share / 2, master=(1 + share) / 2)


def _tolerance(learners: float) -> float:
    return max(TOLERANCE, TOLERANCE_A_LEARNER * learners)


class Search:
    """Ways to run a model's EM. Steps are counted and reported; their number is not known ahead."""

    def __init__(self, model: Model, progress: Progress, patterns: int) -> None:
        self.model, self.progress, self.patterns = model, progress, patterns
        self.steps, self._work = 0, 0.0

    def _on(self, inference: Inference) -> Callable[[Floats], Point]:
        return partial(self._step, inference)

    def _step(self, inference: Inference, coordinates: Floats) -> Point:
        self.steps += 1
        self._work += len(inference.patterns) / self.patterns
        self.progress(self._work / (self._work + 25), "Learning how the questions behave")
        return self.model.em_step(coordinates, inference)

    def exact(self, stages: Sequence[Inference], start: Floats) -> Optimum:
        """Roughly on the first subsample and those after it, and then closely on everyone."""
        runs = [stages[0], *(stages[1:] or stages)]
        curvature, before = Curvature(len(start)), float(stages[0].patterns.weight.sum())
        for number, stage in enumerate(runs, start=1):
            learners = float(stage.patterns.weight.sum())
            curvature.rescale(learners / before)
            control = Control(
                _tolerance(learners) * (1 if number == len(runs) else ROUGH), MOST_STEPS
            )
            found = maximise(self._on(stage), start, control, curvature)
            start, before = found.coordinates, learners
        return found

    def sampled(self, stages: Sequence[Inference], start: Floats) -> Optimum:
        for stage in stages:
            probabilities = self.model.probabilities
            found = stochastic_em(
                self._on(stage), start, probabilities, SAMPLED_TOLERANCE, MOST_SAMPLED_STEPS
            )
            start = found.coordinates
        return found

    def with_revivals(self, population: FreeShares, exact: Exact, start: Floats) -> Optimum:
        """EM never refills an empty class, so it has not converged while one deserves a share."""
        large = population.classes * len(exact.patterns) > LARGE
        usual = _tolerance(population.learners)
        best, tolerance = None, usual * (ROUGH if large else 1)
        for _ in range(MOST_REVIVALS):
            found = maximise(self._on(exact), start, Control(tolerance, MOST_STEPS))
            if best and found.objective < best.objective + 5 * usual:
                # A finer search can stall on rounding, where a coarser one has converged.
                higher = max(found, best, key=lambda each: each.objective)
                return higher._replace(converged=found.converged or best.converged)
            rates, prior = self.model.unpack(found.coordinates)
            assert prior.shares is not None
            if not best and (prior.shares > 0).sum() > MANY_SHARES:
                usual *= FLAT
            revived = population.revived(prior.shares, exact.growth(rates, prior.shares))
            if revived is None and (best or (found.steps < SLOW_STEPS and not large)):
                return found
            # Where classes return, or the ascent was slow, the top is flat and needs more care.
            best, tolerance = found, usual / (50 if revived is None else 5)
            start = found.coordinates.copy()
            if revived is not None:
                start[self.model.split :] = revived
        return found._replace(converged=False)
