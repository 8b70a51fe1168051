"""The fit of `standard` to a course, with its learners as of the last date."""

from dataclasses import dataclass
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


def _score(
    ladder: Ladder, motion: Motion, schedule: Schedule, patterns: Patterns, bands: Bands
) -> marginals.Marginals:
    """A concept that the last date did not ask is read at its own last node, and less surely."""
    blur = motion.blur(schedule.idle[:, -1])
    return marginals.score(ladder, patterns, bands, nodes=schedule.node_at[:, -1], blur=blur)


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
    scored = _score(unfolded(ladder, motion, schedule), motion, schedule, patterns, bands)
    estimated = Estimated(ladder, estimation, interval_draws)
    return CourseFit.of(
        problem, (patterns, pattern_of), estimated, scored, known, schedule=schedule, motion=motion
    )
