"""The fit of `standard` to a course: learners as of its last date, and at every earlier one."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rldm.engine.arrays import Floats, Ints
from rldm.engine.bands import Bands
from rldm.engine.fitted import Estimation
from rldm.engine.inference import marginals
from rldm.engine.ladder_fit import INTERVAL_DRAWS, Estimated, LadderFit, ladder_prior, scoring_draws
from rldm.engine.models.cohort_shift import CohortShift
from rldm.engine.models.ladder import Ladder
from rldm.engine.models.motion import Motion, Moving, unfolded
from rldm.engine.models.parameterisation import Calibrated, Parameterisation
from rldm.engine.models.schedule import Schedule
from rldm.engine.optimise.variational import approximate
from rldm.engine.patterns import Patterns, find_patterns
from rldm.engine.records import Problem
from rldm.progress import Progress, part_of


@dataclass(frozen=True, eq=False)
class CourseFit(LadderFit):
    """The patterns run over the askings. `parameters` are the items', as of the last date."""

    schedule: Schedule
    motion: Motion

    @cached_property
    def as_asked(self) -> Ladder:
        return unfolded(self.parameters, self.motion, self.schedule)

    def predict(self) -> Floats:
        """Each item as of the last date on which it was asked."""
        return super().predict()[:, self.schedule.latest(np.ones(len(self.schedule.item), bool))]

    def held_out_mastery(self, learners: Ints) -> Floats:
        """Each item as of the learner's last answer to it."""
        sample = self.patterns.part(self.pattern_of[learners])
        latest = self.schedule.latest((sample.right + sample.wrong > 0).T)
        return np.take_along_axis(super().held_out_mastery(learners), latest, axis=1)

    @cached_property
    def before_last(self) -> list[CourseFit]:
        """The learners as they stood on each earlier occasion, in the light of all answers."""
        if not len(earlier := np.arange(len(self.schedule.weeks) - 1)):
            return []
        found = _score(
            self.as_asked, self.motion, self.schedule, self.patterns, self.bands, earlier
        )
        return [replace(self, scored=each, posterior=each.bands) for each in found]


def _score(
    ladder: Ladder,
    motion: Motion,
    schedule: Schedule,
    patterns: Patterns,
    bands: Bands,
    occasions: Ints,
) -> list[marginals.Marginals]:
    """A concept that an occasion did not ask is read at its node before, and less surely."""
    nodes, idle = schedule.node_at.T[occasions].ravel(), schedule.idle.T[occasions].ravel()
    every = Bands(np.tile(bands.is_floor, (len(occasions), 1)), bands.top)
    loglik, *parts = marginals.score(ladder, patterns, every, nodes=nodes, blur=motion.blur(idle))
    runs = (np.hsplit(each, len(occasions)) for each in parts)
    return [marginals.Marginals(loglik, *each) for each in zip(*runs, strict=True)]


def fit_course(
    problem: Problem,
    seed: int,
    known: Ladder | None,
    motion: Motion | None,
    learn_population: bool,
    progress: Progress,
) -> CourseFit:
    """`known` items describe the class at its first date; with a `motion`, at its last."""
    schedule, bands = problem.schedule, Bands.cut_by(problem.required, problem.top)
    assert schedule is not None
    patterns, pattern_of = find_patterns(problem.answers, problem.credit)
    ladder, estimation, interval_draws = known, Estimation(), None
    if ladder is None or motion is None or learn_population:
        base: Parameterisation = (
            ladder_prior(problem, patterns)
            if known is None
            else (CohortShift if learn_population else Calibrated)(known)
        )
        prior = Moving(base, schedule, learns_items=known is None)
        found = approximate(prior, patterns, seed, part_of(progress, 0, 0.9))
        ladder, motion = prior.as_of_last(found.draws(scoring_draws(prior, patterns), seed), True)
        ladder, motion = ladder.rounded(), Motion(*(each.round(5) for each in motion))
        estimation = Estimation(round(found.effective_parameters), found.steps, found.converged)
        if known is None:
            interval_draws, _ = prior.as_of_last(found.draws(INTERVAL_DRAWS, seed), False)
    progress(0.9, "Scoring learners")
    last = np.array([len(schedule.weeks) - 1])
    (scored,) = _score(unfolded(ladder, motion, schedule), motion, schedule, patterns, bands, last)
    estimated = Estimated(ladder, estimation, interval_draws)
    return CourseFit.of(
        problem, (patterns, pattern_of), estimated, scored, known, schedule=schedule, motion=motion
    )
