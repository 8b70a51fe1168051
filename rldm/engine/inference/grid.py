"""Learners' posteriors under a ladder, on a grid of standings θ and of the common factor f.

Given f the concepts are independent, so with single-concept items

    P(answers) = Σ_f P(f) Π_k Σ_θ P(θ | f) × the likelihood of concept k's answers at θ,

which is exact, and a few matrix products for each concept. `joint.py` adds the items that need
several concepts. Arrays run over (needs, items or concepts; draws; ...; learners).

In a course, `chains.py` first sums each concept's earlier dates out. For a joint item on an
earlier date, the factor is taken to bear on its nodes as it does on the last.
"""

from functools import cached_property

import numpy as np

from rldm.engine import cores
from rldm.engine.arrays import Floats
from rldm.engine.inference.chains import Chains
from rldm.engine.inference.joint import JointAnswers
from rldm.engine.inference.weights import Evidence, exp_from_peak, expected, normalise, total
from rldm.engine.models.ladder import Ladder, Scores
from rldm.engine.models.needs import Needs
from rldm.engine.models.standings import FACTOR_PRIOR

CHUNK_COLUMNS = 1024  # learners × draws
CHUNK_CELLS = 45_000  # the same × needs
FEWEST_COLUMNS = 384
FEWEST_LEARNERS = 8
MOST_JOINT_CELLS = 100_000  # columns × joint needs, each of which holds several grids


def chunks(learners: int, needs: Needs, draws: int) -> list[slice]:
    """Runs of learners whose arrays stay in the processor's cache."""
    # Every chunk loops over the concepts, so a large bank's must not get too narrow.
    columns = min(CHUNK_COLUMNS, max(CHUNK_CELLS // len(needs), FEWEST_COLUMNS))
    columns = min(columns, MOST_JOINT_CELLS // max(len(needs.joint.need), 1))
    return cores.spans(learners, max(FEWEST_LEARNERS, columns // draws))


class Beliefs:
    """The posteriors of one chunk of learners under every draw. `start` is an earlier `others`."""

    def __init__(
        self, ladder: Ladder, evidence: Evidence, sweeps: int, start: Floats | None = None
    ) -> None:
        self.ladder, needs = ladder, ladder.needs
        self.by_need = Evidence(*(each[needs.item] for each in evidence))
        self.joint = JointAnswers(ladder, evidence, start) if len(needs.joint.need) else None
        alone, peaks = zip(*(self._alone(own.alone) for own in needs.of_concept), strict=True)
        for sweep in range(sweeps if self.joint else 1):
            own, log_scale = np.array(alone), np.array(peaks, dtype=float)
            if self.joint:
                self.joint.send(own, log_scale)
            self._chains = Chains(ladder, own, log_scale)
            # (concepts, draws, standings, learners), from each concept's own items. The true
            # likelihood is exp(log_scale) times as much.
            self.latest, self.log_scale = self._chains.latest, log_scale[needs.links.last]
            self._latest_upward = ladder.given_factor.swapaxes(1, 2) @ self.latest
            logs = np.log(self._latest_upward).sum(axis=0) + np.log(FACTOR_PRIOR)[:, None]
            if self.joint:
                self.__dict__.pop("upward", None)  # that of the sweep before
                self.joint.receive(self.likelihood)
                logs += self.joint.correction(self.upward)
            self.factor, peak = exp_from_peak(logs)  # (draws, factors, learners)
            log_evidence = np.log(normalise(self.factor)) + self.log_scale.sum(axis=0) + peak
            if self.joint and sweep + 1 < sweeps:
                self.joint.renew(self.factor)
        self.loglik: Floats = log_evidence[:, 0]  # (draws, learners)

    @property
    def likelihood(self) -> Floats:
        """As `latest`, at every node."""
        return self._chains.whole

    @cached_property
    def upward(self) -> Floats:
        """(nodes, draws, factors, learners): P(the concept's answers | f)."""
        if not self.ladder.needs.dated:
            return self._latest_upward
        return self.ladder.given_factor.swapaxes(1, 2) @ self.likelihood

    def _alone(self, needs: slice) -> tuple[Floats, Floats]:
        """The likelihood from items that need one concept alone, and the log of its scale."""
        log_right, log_wrong = (each[..., needs] for each in self.ladder.log_chances)
        right, wrong = (each[needs].swapaxes(0, 1) for each in self.by_need)
        return exp_from_peak(log_right @ right + log_wrong @ wrong)

    @cached_property
    def posterior(self) -> Floats:
        """(nodes, draws, standings, learners)."""
        return self._smoothed[0]

    @cached_property
    def _smoothed(self) -> tuple[Floats, Floats]:
        return self._chains.smoothed(self._under_factor(self.latest, self._latest_upward))

    def _under_factor(self, likelihood: Floats, upward: Floats) -> Floats:
        posterior = self.ladder.given_factor @ (self.factor / upward)
        posterior *= likelihood
        normalise(posterior)
        return posterior

    def refined_posterior(self) -> Floats:
        """With what the messages miss of joint items put back: exact if there is only one."""
        if not self.joint:
            return self.posterior
        dated = self.ladder.needs.dated
        plain = self._under_factor(self.likelihood, self.upward) if dated else self.posterior
        self.joint.refine(posterior := plain.copy(), self.factor)
        if dated:
            posterior *= self.posterior / plain
            normalise(posterior)
        return posterior

    def scores(self) -> Scores:
        """By Fisher's identity: the posterior mean of the derivative with the standings known."""
        ladder, needs, (right, wrong) = self.ladder, self.ladder.needs, self.by_need
        # E[basis × ∂loglik/∂p], for the needs that stand alone.
        residual = np.zeros((len(needs), len(ladder), 4, right.shape[-1]), np.float32)
        smoothed, by_drift = self._smoothed
        for posterior, own in zip(smoothed, needs.of_concept, strict=True):
            won, lost = (expected(each[own.alone], posterior) for each in ladder.basis_over_chances)
            residual[own.alone] = won * right[own.alone, :, None] - lost * wrong[own.alone, :, None]
        whole, by_step, by_position, by_width = np.moveaxis(residual, 2, 0)
        by_loading = ladder.by_loading.swapaxes(1, 2) @ self.latest / self._latest_upward
        found = Scores(
            position=-ladder.need_rise * by_position,
            floor=needs.sum_by_item(whole - by_step),
            ceiling=needs.sum_by_item(by_step),
            log_width=-(ladder.need_rise * by_width).sum(axis=0),
            loading=total(self.factor * by_loading.sum(axis=0))[:, 0],
            log_drift=by_drift,
        )
        if self.joint:
            if needs.dated:
                by_loading = ladder.by_loading.swapaxes(1, 2) @ self.likelihood / self.upward
            self.joint.add_scores(found, self.factor, by_loading)
        return found

    def total_scores(self, weight: Floats) -> Scores:
        """Their sum under (learners, 1) weights."""
        return Scores(*(each @ weight for each in self.scores()))

    @cached_property
    def mean_step(self) -> Floats:
        """(needs, draws, learners): the chance of passing each need on a fresh try."""
        steps = (self.ladder.step[own.all, :, None] for own in self.ladder.needs.of_concept)
        return np.concatenate(list(map(expected, steps, self.posterior, strict=True)))[:, :, 0]

    def passing(self) -> Floats:
        """(items, draws, learners): the chance of passing all an item's needs on a fresh try."""
        ladder, joint = self.ladder, self.ladder.needs.joint
        passing = ladder.needs.sum_by_item(self.mean_step)
        if self.joint:
            given_factor = [
                ladder.joint_step[own.among_joint] @ likelihood / upward
                for own, likelihood, upward in zip(
                    ladder.needs.of_concept, self.likelihood, self.upward, strict=True
                )
            ]
            together = joint.product_by_item(np.concatenate(given_factor))
            passing[joint.items] = total(together * self.factor)[:, :, 0]
        return passing

    def without(self, item: int) -> tuple[Floats, dict[int, Floats]]:
        """The posterior of f, and each of the item's concepts' likelihoods, without its answer."""
        ladder, needs, likelihoods = self.ladder, self.ladder.needs, {}
        log_factor = np.log(self.factor)
        for concept in np.flatnonzero(needs.required[item]).tolist():
            need = needs.number[item, concept]
            if self.joint and needs.degree[item] > 1:
                logs = self.joint.log_message(need)
            else:
                (log_right, log_wrong), (right, wrong) = ladder.log_chances, self.by_need
                logs = log_right[..., need, None] * right[need, :, None]
                logs += log_wrong[..., need, None] * wrong[need, :, None]
            likelihoods[concept] = self.likelihood[concept] * np.exp(-np.clip(logs, -60, 0))
            upward = ladder.given_factor.swapaxes(1, 2) @ likelihoods[concept]
            log_factor += np.log(upward / self.upward[concept])
        if self.joint and needs.degree[item] > 1:
            log_factor -= self.joint.log_correction(item)
        factor, _ = exp_from_peak(log_factor)
        normalise(factor)
        return factor, likelihoods
