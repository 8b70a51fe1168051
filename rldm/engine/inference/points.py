"""A ladder's likelihood as a mean over Sobol points, for banks whose items overlap heavily.

Where most items need the same several concepts, as in the paper's simulation, messages miss most
of how the answers go together, and the parameters come out wrong. Such answers also say little
about any one learner, so points drawn from the population cover every posterior:

    P(answers) ≈ mean over points θ_s of Π_items p(θ_s)^right × (1 − p(θ_s))^wrong.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.special import ndtri

from rldm.engine.arrays import Floats, Ints
from rldm.engine.inference.weights import Evidence, exp_from_peak, normalise
from rldm.engine.models.ladder import STEEPEST, Ladder, Scores
from rldm.engine.models.needs import Needs

POINTS = 2048
TANGLED = 2.5  # concepts that the average two items both need
MOST_NEEDS = 500  # which bounds the tables' memory


def suits(needs: Needs) -> bool:
    using, items = np.bincount(needs.concept), len(needs.required)
    in_common = float(using @ (using - 1)) / max(items * (items - 1), 1)
    return not needs.dated and len(needs) <= MOST_NEEDS and in_common > TANGLED


@cache
def _normal_points(dimensions: int) -> Floats:
    from scipy.stats import qmc  # slow to load, and seldom needed

    return ndtri(qmc.Sobol(dimensions, seed=0).random(POINTS).T).astype(np.float32)


class Points:
    """Each item's P(right) and its derivatives, as (items or needs, draws, points) arrays."""

    def __init__(self, ladder: Ladder) -> None:
        self.needs = needs = ladder.needs
        normal = _normal_points(len(needs.of_concept) + 1)
        factor, own = normal[0], normal[1:, None]
        loading = ladder.loading.astype(np.float32)[:, None]
        rest = np.sqrt(1 - loading**2)
        standing, by_loading = loading * factor + rest * own, factor - loading / rest * own
        slope, position = (
            each.astype(np.float32)[..., None] for each in (ladder.slope, ladder.position)
        )
        logits = (slope * (standing[needs.concept] - position)).clip(-STEEPEST, STEEPEST)
        step = 1 / (1 + np.exp(-logits))
        passed = np.exp(needs.sum_by_item(np.log(step)).clip(-2 * STEEPEST, 0))
        floor, rise = (each[..., None] for each in ladder.floor_and_rise)
        by_logit = (rise * passed)[needs.item] * (1 - step)
        self.chance = floor + rise * passed
        self.log_chances = np.log(np.concatenate([self.chance, 1 - self.chance])).transpose(1, 2, 0)
        self.derivatives = Scores(
            position=-by_logit * slope,
            floor=1 - passed,
            ceiling=passed,
            log_width=-needs.sum_by_item(by_logit * logits),
            loading=needs.sum_by_item(by_logit * slope * by_loading[needs.concept]),
            log_drift=np.empty(0),
        )


class PointBeliefs:
    """The posteriors of one chunk of learners over the points, under every draw."""

    def __init__(self, points: Points, evidence: Evidence) -> None:
        self.points, self.evidence = points, evidence
        logs = points.log_chances @ np.concatenate(evidence).swapaxes(0, 1)
        self.posterior, peak = exp_from_peak(logs)  # (draws, points, learners)
        self.loglik = (np.log(normalise(self.posterior) / POINTS, dtype=float) + peak)[:, 0]

    def _collected(self, score: Callable[[Floats, Ints | slice], Floats]) -> Scores:
        by, every = self.points.derivatives, slice(None)
        loading = score(by.loading, every).sum(axis=0)
        return Scores(
            position=score(by.position, self.points.needs.item),
            floor=score(by.floor, every),
            ceiling=score(by.ceiling, every),
            log_width=score(by.log_width, every).sum(axis=0),
            loading=loading,
            log_drift=np.zeros_like(loading),
        )

    def scores(self) -> Scores:
        """Each learner's: the posterior mean of ∂p × (right / p − wrong / (1 − p))."""
        chance, (right, wrong) = self.points.chance, self.evidence

        def score(derivative: Floats, items: Ints | slice) -> Floats:
            won, lost = (
                ((derivative / each).swapaxes(0, 1) @ self.posterior).swapaxes(0, 1)
                for each in (chance[items], 1 - chance[items])
            )
            return won * right[items] - lost * wrong[items]

        return self._collected(score)

    def total_scores(self, weight: Floats) -> Scores:
        """Their sum under (learners, 1) weights, from the expected answers at each point."""
        right, wrong = (
            (self.posterior @ (each[:, 0].T * weight)).transpose(2, 0, 1) for each in self.evidence
        )
        residual = right / self.points.chance - wrong / (1 - self.points.chance)
        return self._collected(lambda by, items: (by * residual[items]).sum(axis=2, keepdims=True))
