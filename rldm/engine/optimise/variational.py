"""A normal approximation q to the posterior of a ladder's parameters, by variational Bayes.

With the learners' standings summed out, the normal q = N(m, C) that maximises the evidence lower
bound E_q[log p(answers, x)] + ½ log det C satisfies

    E_q[∇ log p(answers, x)] = 0    and    C⁻¹ = E_q[−∇² log p(answers, x)]

(Opper and Archambeau, 2009). A round solves the second for C and then the first for m. Unlike a
joint maximum, this does not bias the width. Expectations use fixed draws, so the result is
deterministic. The likelihood's curvature is Fisher's information: the covariance of the scores of
learners simulated under those draws.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import blas, cholesky, lapack
from scipy.special import ndtri

from rldm.engine import cores
from rldm.engine.arrays import Floats
from rldm.engine.inference.grid import Beliefs, chunks
from rldm.engine.inference.points import PointBeliefs, Points, suits
from rldm.engine.inference.weights import Evidence
from rldm.engine.models.block_diagonal import BlockDiagonal
from rldm.engine.models.ladder import Ladder, Scores
from rldm.engine.models.needs import Needs
from rldm.engine.models.parameterisation import Parameterisation
from rldm.engine.optimise.quasi_newton import Control, Curvature, Point, maximise
from rldm.engine.patterns import Patterns
from rldm.progress import Progress


class Effort(NamedTuple):
    draws: int  # under which the likelihood is averaged; 1 takes it at the mean
    simulated: int  # learners behind the information, at least
    tolerance: float  # of the objective, for each 100 coordinates and 3,000 patterns
    fewest_rounds: int
    most_rounds: int


OPENING = Effort(draws=6, simulated=200, tolerance=1.0, fewest_rounds=3, most_rounds=4)
SUBSAMPLE = Effort(draws=1, simulated=640, tolerance=3.0, fewest_rounds=1, most_rounds=2)
SMALL = Effort(draws=24, simulated=480, tolerance=0.3, fewest_rounds=2, most_rounds=12)
# With many learners the likelihood is near to quadratic over q, so its mean is that at q's mean.
LARGE = Effort(draws=1, simulated=1600, tolerance=0.5, fewest_rounds=1, most_rounds=12)
MOST_SMALL = 120  # learners
SETTLED = 2  # tolerances, that a whole round gains once q has converged
STEPS_A_ROUND = 6
LONGEST_STEP = 1.5

USUAL_COST = 32  # of a sweep, in joint needs: a test that costs more gets fewer draws
PRIOR_DRAWS = 64
INFORMATION_DRAWS = 12
SIMULATED_A_COORDINATE = 80  # the effort's learners serve this many that the answers can fix
MOST_REUSES = 3  # of each simulated learner's scores
MANY_COORDINATES = 1000  # whose factorisation is the dearest part of a round
COLD_SWEEPS = 2
WARM_SWEEPS = 1
GROWTH = 5  # from one subsample to the next
FEWEST_ANSWERS = 25  # to the average item, in a subsample


class Approximation(NamedTuple):
    mean: Floats  # (coordinates,)
    root: Floats  # (coordinates, coordinates) the covariance is root @ root.T
    effective_parameters: float  # tr(information × covariance)
    steps: int
    converged: bool

    def draws(self, count: int, seed: int) -> Floats:
        """(coordinates, count)."""
        return self.mean[:, None] + _times(self.root, standard_draws(len(self.mean), count, seed))


def _times(root: Floats, other: Floats) -> Floats:
    """In the root's own precision, so that it is not copied."""
    return (root @ other.astype(root.dtype, copy=False)).astype(float, copy=False)


def standard_draws(size: int, count: int, seed: int) -> Floats:
    """(size, count): a Latin hypercube in antithetic pairs, of mean 0 and variance 1 exactly.

    A single draw is the mean.
    """
    if count == 1:
        return np.zeros((size, 1))
    rng, pairs = np.random.default_rng([seed, count]), count // 2
    quantiles = ndtri(0.5 + (np.arange(pairs) + 0.5) / count)
    quantiles /= np.sqrt((quantiles**2).mean())
    half = rng.permuted(np.tile(quantiles, (size, 1)), axis=1) * rng.choice([-1, 1], (size, pairs))
    return np.stack([half, -half], axis=2).reshape(size, count)


def affordable_draws(needs: Needs, most: int) -> int:
    """From a third of `most` up to it; an even number, or 1."""
    cost = len(needs.joint.need) + len(needs.of_concept) + len(needs) / 10
    return max(1, round(most * np.clip(USUAL_COST / cost, 1 / 3, 1) / 2) * 2)


def _inference(ladder: Ladder) -> Callable[[Evidence, Floats | None], Beliefs | PointBeliefs]:
    """From a chunk's answers, and the messages of the evaluation before if there are any."""
    if suits(ladder.needs):
        points = Points(ladder)
        return lambda evidence, _: PointBeliefs(points, evidence)
    return lambda evidence, start: Beliefs(
        ladder, evidence, COLD_SWEEPS if start is None else WARM_SWEEPS, start
    )


def _resigned(scores: Scores, needs: Needs, rng: np.random.Generator) -> Scores:
    sign = rng.choice(np.array([-1, 1], np.float32), scores.floor.shape)
    return scores._replace(
        position=scores.position * sign[needs.item],
        floor=scores.floor * sign,
        ceiling=scores.ceiling * sign,
    )


class _Stage:
    """The two conditions on one sample of learners. Messages carry over between evaluations."""

    def __init__(
        self, prior: Parameterisation, patterns: Patterns, effort: Effort, seed: int
    ) -> None:
        self.prior, self.patterns, self.effort, self.seed = prior, patterns, effort, seed
        draws = affordable_draws(prior.needs, effort.draws)
        self._for_likelihood, self._for_prior, self._for_information = (
            standard_draws(len(prior.start), count, seed)
            for count in (draws, PRIOR_DRAWS, INFORMATION_DRAWS)
        )
        self._chunks = chunks(len(patterns), prior.needs, draws)
        self._messages: dict[int, Floats] = {}
        self.evaluations = 0

    def objective(self, root: Floats) -> Callable[[Floats], Point]:
        """E_q[log p(answers, x)] as a function of q's mean, with the natural gradient as step."""
        spread, prior_spread = _times(root, self._for_likelihood), _times(root, self._for_prior)

        def evaluate(mean: Floats) -> Point:
            loglik, score = self._likelihood(mean[:, None] + spread)
            log_prior, gradient = self.prior.log_density(mean[:, None] + prior_spread)
            gradient += score
            self.evaluations += 1
            return Point(mean, loglik + log_prior, gradient, _times(root, _times(root.T, gradient)))

        return evaluate

    def _likelihood(self, x: Floats) -> tuple[float, Floats]:
        ladder = self.prior.ladder(x)
        infer = _inference(ladder)

        def sums(chunk: slice) -> tuple[float, Scores]:
            part = self.patterns.part(chunk)
            beliefs = infer(Evidence.of(part, ladder.worth), self._messages.get(chunk.start))
            scores = beliefs.total_scores(part.weight.astype(np.float32)[:, None])
            if isinstance(beliefs, Beliefs) and beliefs.joint:
                beliefs.joint.renew(beliefs.factor)
                self._messages[chunk.start] = beliefs.joint.others
            return beliefs.loglik.mean(axis=0) @ part.weight, scores

        logliks, scores = zip(*cores.each(sums, self._chunks), strict=True)
        total = Scores(*(np.sum(each, axis=0) for each in zip(*scores, strict=True)))
        return sum(logliks), self.prior.chain(x, ladder, total).mean(axis=(1, 2))

    def covariance_root(self, mean: Floats, root: Floats) -> tuple[Floats, BlockDiagonal]:
        """The next root of the covariance, and the prior's precision behind it."""
        information = self._information(mean[:, None] + _times(root, self._for_information))
        is_long = len(mean) > MANY_COORDINATES
        # Few learners leave the precision well conditioned, so that single precision serves.
        kind = np.float32 if is_long and self.patterns.learners <= MOST_SMALL else np.float64
        # The prior's curvature itself depends on the covariance, so the two are found in turn.
        for is_last in [True] if is_long and root.any() else [False, True]:
            prior = self.prior.precision(mean[:, None] + _times(root, self._for_prior))
            precision: Any = information.astype(kind, copy=not is_last)
            prior.add_to(precision)
            upper = cholesky(precision, overwrite_a=True, check_finite=False)
            invert = lapack.strtri if kind is np.float32 else lapack.dtrtri
            root = invert(upper, overwrite_c=True)[0]
        return root, prior

    def _information(self, x: Floats) -> Floats:
        """Its upper triangle, from simulated learners who answer the items that the real ones did.

        A long test would need more of them than it has learners. It gets the same scores again
        with a random sign for each item, which fills in each item's own block at little cost.
        """
        ladder, patterns, draws = self.prior.ladder(x), self.patterns, x.shape[1]
        learners, worth = patterns.learners, ladder.worth.astype(np.float32)[:, None, None]
        fixed = min(len(x), len(worth) + learners / 10)
        wanted = self.effort.simulated * max(1, fixed / SIMULATED_A_COORDINATE)
        count = int(min(wanted, max(self.effort.simulated * 2, learners))) // draws
        again = min(int(wanted / (count * draws) / 2), MOST_REUSES)
        like, infer = patterns.evenly(count * draws).reshape(count, draws).T, _inference(ladder)

        def scores(chunk: slice) -> Floats:
            rng, rows = np.random.default_rng([self.seed, chunk.start]), like[:, chunk]
            standing = ladder.standings(rng, rows.shape[1])
            chance = ladder.chance(standing).astype(np.float32)
            # A graded mark keeps the mean of a plain answer, and has 1 / worth of its variance.
            is_right = rng.random(chance.shape) < chance
            mark = is_right + (chance - is_right) * (1 - worth**-0.5)
            asked = worth * (patterns.right[:, rows] + patterns.wrong[:, rows] > 0)
            beliefs = infer(Evidence(asked * mark, asked * (1 - mark)), None)
            own = beliefs.scores()
            copies = own, *(_resigned(own, ladder.needs, rng) for _ in range(again))
            return np.hstack(
                [self.prior.chain(x, ladder, each).reshape(len(x), -1) for each in copies]
            )

        total, each_weighs = (
            np.zeros((len(x), len(x)), np.float32, "F"),
            learners / (count * draws * (1 + again)),
        )
        for found in cores.each(scores, chunks(count, ladder.needs, draws)):
            total = blas.ssyrk(each_weighs, found.T, 1, total, trans=1, overwrite_c=True)
        return total


def approximate(
    prior: Parameterisation, patterns: Patterns, seed: int, progress: Progress
) -> Approximation:
    """A rough opening finds the region, and a large test is approached through subsamples."""
    density = np.add(*patterns.totals).mean() / patterns.learners
    first, *later = patterns.subsamples(
        GROWTH, int(FEWEST_ANSWERS / density), lambda each: each.learners
    )
    last = SMALL if patterns.learners <= MOST_SMALL else LARGE
    plan = [(first, OPENING), *((each, SUBSAMPLE) for each in later[:-1]), (patterns, last)]
    mean, steps = prior.start, 0
    root: Floats = np.zeros((len(mean), len(mean)), np.float32)
    for number, (sample, effort) in enumerate(plan):
        stage, curvature = _Stage(prior, sample, effort, seed), Curvature(len(mean))
        tolerance = effort.tolerance * max(1, len(mean) / 100) * max(1, len(sample) / 3000)
        control = Control(tolerance, STEPS_A_ROUND, 0, calm_steps=0, longest_step=LONGEST_STEP)
        for rounds in range(1, effort.most_rounds + 1):
            done = (number + rounds / (rounds + 2)) / len(plan)
            progress(done, "Learning how the questions behave")
            root, prior_precision = stage.covariance_root(mean, root)
            curvature.precondition(root)
            found = maximise(stage.objective(root), mean, control, curvature)
            mean, settled = found.coordinates, bool(found.gain < SETTLED * tolerance)
            if settled and rounds >= effort.fewest_rounds:
                break
        steps += stage.evaluations
    effective = len(mean) - prior_precision.trace_with(root)
    return Approximation(mean, root, effective, steps, settled)
