"""The fit of `standard`: approximate the parameters' posterior, and average learners over it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit, logit, stdtrit

from rldm import limits
from rldm.engine.arrays import Floats, Ints
from rldm.engine.bands import Bands
from rldm.engine.fitted import Estimation, Fit
from rldm.engine.inference import marginals
from rldm.engine.inference.cavity import held_out_mastery
from rldm.engine.levels import Z
from rldm.engine.models.cohort_shift import CohortShift
from rldm.engine.models.graded import marks_worth
from rldm.engine.models.ladder import Ladder
from rldm.engine.models.ladder_prior import OFFSET_FREEDOM, LadderPrior
from rldm.engine.models.ladder_rates import mean_rates, rates_by_draw
from rldm.engine.models.needs import Needs
from rldm.engine.models.parameterisation import Parameterisation
from rldm.engine.optimise.variational import affordable_draws, approximate
from rldm.engine.patterns import Patterns, find_patterns
from rldm.engine.plan import GridPlan
from rldm.engine.records import Problem, Rates
from rldm.progress import Progress, part_of

MOST_DRAWS = 48
FEWEST_DRAWS = 4
LEARNER_DRAWS = 8_000  # patterns × draws: more learners leave less doubt to average over
INTERVAL_DRAWS = 64
EXAMPLES = 48


class Estimated(NamedTuple):
    ladder: Ladder
    estimation: Estimation
    interval_draws: Ladder | None


@dataclass(frozen=True, eq=False)
class LadderFit(Fit):
    parameters: Ladder
    scored: marginals.Marginals
    calibrated: Ladder | None  # as given, before any shift for this class
    interval_draws: Ladder | None  # with their own thresholds, where the items were estimated

    @classmethod
    def of(
        cls,
        problem: Problem,
        patterns: tuple[Patterns, Ints],
        estimated: Estimated,
        scored: marginals.Marginals,
        known: Ladder | None,
        **more: Any,
    ) -> Self:
        """`patterns` are as `find_patterns` gives them."""
        ladder, estimation, interval_draws = estimated
        plan = GridPlan(len(patterns[0]), len((problem.schedule or ladder).needs), len(ladder))
        bands = Bands.cut_by(problem.required, problem.top)
        parts = bands, plan, ladder, estimation, *patterns, scored.loglik, scored.bands
        return cls(*parts, scored, known, interval_draws, **more)

    @cached_property
    def as_asked(self) -> Ladder:
        """With an item for each column of the answers."""
        return self.parameters

    def levels(self) -> Ints:
        return self.scored.level[self.pattern_of]

    def rates(self) -> Rates:
        return mean_rates(self.calibrated or self.parameters)

    def rate_intervals(self) -> tuple[Rates, Rates] | None:
        """Normal on the logit scale."""
        if self.interval_draws is None:
            return None
        drawn, rates = logit(rates_by_draw(self.interval_draws)), self.rates()
        low, high = (expit(drawn.mean(axis=2) + z * drawn.std(axis=2)) for z in (-Z, Z))
        return Rates(*np.minimum(low, rates)), Rates(*np.maximum(high, rates))

    def typical_rates(self) -> Rates:
        """Each has the floor and the ceiling of one of the test's items, and a fresh offset."""
        known, rng = self.parameters, np.random.default_rng(0)
        ladder, needs = known.draws(np.arange(EXAMPLES) % len(known)), known.needs
        offset = stdtrit(OFFSET_FREEDOM, (np.arange(EXAMPLES) + 0.5) / EXAMPLES)
        offsets = rng.permuted(np.tile(offset, (len(needs), 1)), axis=1) * ladder.offset_scale
        others = rng.integers(len(ladder.floor), size=ladder.floor.shape), np.arange(EXAMPLES)
        position = ladder.threshold[needs.concept, needs.level - 1] + offsets
        return rates_by_draw(
            replace(
                ladder,
                position=position,
                floor=ladder.floor[others],
                ceiling=ladder.ceiling[others],
            )
        )

    def predict(self) -> Floats:
        return marginals.predictions(self.as_asked, self.patterns)[self.pattern_of]

    def held_out_mastery(self, learners: Ints) -> Floats:
        sample = self.patterns.part(self.pattern_of[learners])
        return held_out_mastery(self.as_asked.central(), sample)

    def share_variance(self, learners: Ints, band: int) -> float:
        """The variance within draws, of independent learners, plus that between draws."""
        rows = self.pattern_of[learners]
        reached, sd = (
            self.bands.from_band_up(self.posterior[rows], band),
            self.scored.parameter_sd[rows, band],
        )
        return float(sd.mean() ** 2 + (reached * (1 - reached) - sd**2).clip(0).mean() / len(rows))


def fit_ladder(
    problem: Problem, seed: int, known: Ladder | None, learn_population: bool, progress: Progress
) -> LadderFit:
    bands = Bands.cut_by(problem.required, problem.top)
    patterns, pattern_of = find_patterns(problem.answers, problem.credit)
    ladder, estimation, interval_draws = known, Estimation(), None
    if ladder is None or learn_population:
        prior: Parameterisation = CohortShift(known) if known else ladder_prior(problem, patterns)
        found = approximate(prior, patterns, seed, part_of(progress, 0, 0.8))
        ladder = prior.summarised(found.draws(scoring_draws(prior, patterns), seed)).rounded()
        estimation = Estimation(round(found.effective_parameters), found.steps, found.converged)
        if known is None:
            interval_draws = prior.ladder(found.draws(INTERVAL_DRAWS, seed))
    scored = marginals.score(ladder, patterns, bands, part_of(progress, 0.8, 1))
    estimated = Estimated(ladder, estimation, interval_draws)
    return LadderFit.of(problem, (patterns, pattern_of), estimated, scored, known)


def scoring_draws(prior: Parameterisation, patterns: Patterns) -> int:
    draws = min(affordable_draws(prior.needs, MOST_DRAWS), LEARNER_DRAWS // len(patterns) // 2 * 2)
    return max(draws, FEWEST_DRAWS)


def ladder_prior(problem: Problem, patterns: Patterns) -> LadderPrior:
    schedule = problem.schedule
    worth = marks_worth(patterns, None if schedule is None else schedule.by_item)
    tags = int(np.count_nonzero(problem.required)) if schedule is None else len(schedule.needs)
    limits.require_within(
        tags, limits.in_force().tags, "tags", "The item bank, under the standard method"
    )
    chance = np.full(len(worth), np.nan) if problem.chance is None else problem.chance
    return LadderPrior(Needs(problem.required), chance, worth, problem.top)
