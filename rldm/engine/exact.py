"""The exact E-step: every class's likelihood for every answer pattern, a chunk at a time."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rldm.engine import cores
from rldm.engine.arrays import Floats
from rldm.engine.classes import Block
from rldm.engine.items import log_rates
from rldm.engine.patterns import Patterns
from rldm.engine.steps import Counts, Posterior, Prior
from rldm.progress import Progress, silent

CHUNK_CELLS = 150_000  # likelihoods at a time, so that they stay in the processor's cache
SMALLEST_CHUNK = 32
CHUNKS_A_TASK = 6  # fewer are not worth handing to another thread
TIE = 1e-5  # classes this close to the best log-likelihood tie for the paper's MAP
# Floors that keep single-precision products clear of subnormal numbers, which are slow.
LEAST_LOG_LIKELIHOOD = -45.0
LEAST_PRIOR = 1e-16


class _Terms(NamedTuple):
    """One block's parameters, in the precision of the pass."""

    meets: Floats  # (classes, needs)
    evidence: Floats  # (needs, 2 × block items): log odds for the need, from each answer
    prior: Floats  # (classes, nodes)


def _chain(left: Floats, middle: Floats, right: Floats) -> Floats:
    """The product of three matrices, in the cheaper order."""
    (a, b), (c, d) = left.shape, right.shape
    return (left @ middle) @ right if a * c * (b + d) < b * d * (a + c) else left @ (middle @ right)


def _likelihood(terms: _Terms, answers: Floats) -> tuple[Floats, Floats]:
    """(classes, patterns) likelihoods relative to each pattern's best, and the log of that."""
    scores = _chain(terms.meets, terms.evidence, answers)
    best = scores.max(axis=0)
    if scores.dtype == np.float32:
        np.maximum(scores, best + LEAST_LOG_LIKELIHOOD, out=scores)
    scores -= best
    return np.exp(scores, out=scores), best


def _weigh(
    terms: Sequence[_Terms], likelihoods: Sequence[Floats], nodes: Floats
) -> tuple[Floats, list[Floats]]:
    """Join the blocks through the common factor.

    Returns each pattern's log-likelihood and, for each block, the (nodes, patterns) factor that
    turns prior × likelihood into posterior.
    """
    at_node = [block.prior.T @ each for block, each in zip(terms, likelihoods, strict=True)]
    if len(nodes) == 1:
        return np.add.reduce(np.log(at_node))[0], [1 / each for each in at_node]
    joint = np.add.reduce(np.log(at_node)) + np.log(nodes[:, None], dtype=at_node[0].dtype)
    best = joint.max(axis=0)
    posterior = np.exp(np.maximum(joint - best, LEAST_LOG_LIKELIHOOD))
    total = posterior.sum(axis=0)
    posterior /= total
    return best + np.log(total), [posterior / each for each in at_node]


class Exact:
    """Exact inference for fixed blocks and answers."""

    def __init__(self, blocks: Sequence[Block], patterns: Patterns) -> None:
        self.blocks = blocks
        self.patterns = patterns
        # Where each item's right and wrong answer stands in its block's evidence matrix.
        self._slots = [
            block.need_of * 2 * len(block.items) + np.arange(2 * len(block.items)).reshape(2, -1)
            for block in blocks
        ]
        self._answers = [
            np.vstack([patterns.right[block.items], patterns.wrong[block.items]], dtype=np.float32)
            for block in blocks
        ]
        self._weight = patterns.weight.astype(np.float32)

    @cached_property
    def _meets(self) -> list[Floats]:
        return [block.meets.astype(np.float32) for block in self.blocks]

    def _terms(self, odds: Floats, meets: list[Floats], priors: list[Floats]) -> list[_Terms]:
        terms = []
        for block, slots, met, prior in zip(self.blocks, self._slots, meets, priors, strict=True):
            evidence = np.zeros((met.shape[1], slots.size), dtype=met.dtype)
            evidence.put(slots, odds.take(block.items, axis=1))
            terms.append(_Terms(met, evidence, np.maximum(prior, LEAST_PRIOR, dtype=met.dtype)))
        return terms

    def _chunks(self, cells_a_pattern: int) -> list[slice]:
        return cores.spans(len(self.patterns), max(SMALLEST_CHUNK, CHUNK_CELLS // cells_a_pattern))

    def expect(self, rates: Floats, prior: Prior) -> Counts:
        """Expected counts under (2, items) success rates: the guessers', then the masters'."""
        if prior.shares is not None:
            # Most free shares die out, and a class without learners needs no likelihood.
            alive = prior.shares.nonzero()[0]
            meets, shares = self._meets[0].take(alive, axis=0), prior.shares[alive, None]
            loglik, masters, (pull,) = self._sweep(rates, [meets], [shares], prior.nodes)
            learners = np.zeros(len(prior.shares))
            learners[alive] = (pull * shares)[:, 0]
            return Counts(loglik, masters, learners)
        masses = [block.forward(prior.table) for block in self.blocks]
        priors = [mass[-1] for mass in masses]
        loglik, masters, pulls = self._sweep(rates, self._meets, priors, prior.nodes)
        learners = np.empty_like(prior.table)
        for block, mass, pull in zip(self.blocks, masses, pulls, strict=True):
            learners[block.bands] = block.backward(prior.table, mass, pull.astype(float))
        return Counts(loglik, masters, learners)

    def pull(self, rates: Floats, shares: Floats) -> Floats:
        """The factor by which EM would multiply each free share, the empty ones included."""
        _, _, (pull,) = self._sweep(rates, self._meets, [shares[:, None]], np.ones(1))
        return pull[:, 0] / self.patterns.weight.sum()

    def _sweep(
        self, rates: Floats, meets: list[Floats], priors: list[Floats], nodes: Floats
    ) -> tuple[float, Floats, list[Floats]]:
        """Log-likelihood, masters' answers, and the likelihood's slope in each class's prior."""
        guessing, odds = log_rates(rates)
        terms = self._terms(odds, meets, priors)

        def sums(chunks: list[slice]) -> list[Floats]:
            totals = self._count(terms, nodes, chunks[0])
            for chunk in chunks[1:]:
                _add(totals, self._count(terms, nodes, chunk))
            return totals

        chunks = self._chunks(sum(map(len, meets)))
        tasks = [chunks[span] for span in cores.spans(len(chunks), CHUNKS_A_TASK)]
        results = cores.each(sums, tasks)
        totals = next(results)
        for more in results:
            _add(totals, more)
        masters = np.empty_like(rates)
        for block, slots, answers in zip(self.blocks, self._slots, totals[1::2], strict=True):
            masters[:, block.items] = answers.take(slots)
        return float(totals[0] + np.vdot(guessing, self.patterns.totals)), masters, totals[2::2]

    def _count(self, terms: list[_Terms], nodes: Floats, chunk: slice) -> list[Floats]:
        """One chunk's log-likelihood, then each block's masters' answers and slopes in turn."""
        answers = [each[:, chunk] for each in self._answers]
        likelihoods, bests = zip(*map(_likelihood, terms, answers), strict=True)
        loglik, factors = _weigh(terms, likelihoods, nodes)
        sums = [np.asarray(sum(bests, loglik) @ self.patterns.weight[chunk])]
        for block, given, likelihood, factor in zip(
            terms, answers, likelihoods, factors, strict=True
        ):
            factor *= self._weight[chunk]
            pull = likelihood @ factor.T
            if len(nodes) == 1:  # the posterior is an outer product, so it is never formed
                likelihood *= factor
                meets: Floats = block.meets * block.prior
            else:
                likelihood *= block.prior @ factor
                meets = block.meets
            sums += [_chain(meets.T, likelihood, given.T), pull]
        return sums

    def posterior(
        self, rates: Floats, prior: Prior, best_only: bool = False, progress: Progress = silent
    ) -> Posterior:
        """Each pattern's posterior, in double precision.

        With `best_only`, profiles count only where they tie for the highest likelihood.
        """
        meets: list[Floats] = [block.meets.astype(float) for block in self.blocks]
        joints = [block.joint(prior.table) for block in self.blocks]
        priors = [
            joint[:, : len(block.layers[0].leads_to)].sum(axis=1)
            for block, joint in zip(self.blocks, joints, strict=True)
        ]
        if prior.shares is not None:
            alive = prior.shares.nonzero()[0]
            shares = prior.shares[alive, None]
            joints = [joints[0][alive] * (shares / priors[0][alive])[:, :, None]]
            meets, priors = [meets[0][alive]], [shares]
        guessing, odds = log_rates(rates)
        terms = [
            block._replace(prior=each)
            for block, each in zip(self._terms(odds, meets, priors), priors, strict=True)
        ]
        count, nodes = len(self.patterns), len(prior.nodes)
        loglik = np.zeros(count)
        bands = np.empty((len(prior.table), count))
        mastery = np.empty((rates.shape[1], count), dtype=np.float32)

        def score(chunk: slice) -> None:
            answers = [each[:, chunk].astype(float) for each in self._answers]
            likelihoods, bests = zip(*map(_likelihood, terms, answers), strict=True)
            if best_only:
                likelihoods = tuple((each >= np.exp(-TIE)).astype(float) for each in likelihoods)
            total, factors = _weigh(terms, likelihoods, prior.nodes)
            loglik[chunk] = sum(bests, total)
            for block, term, joint, given, likelihood, factor in zip(
                self.blocks, terms, joints, answers, likelihoods, factors, strict=True
            ):
                loglik[chunk] += guessing[:, block.items].ravel() @ given
                by_node = joint.reshape(len(joint), -1).T @ likelihood
                by_node = by_node.reshape(len(block.bands), nodes, -1)
                bands[block.bands, chunk] = np.einsum("bqn,qn->bn", by_node, factor)
                met = term.meets.T @ (likelihood * np.dot(term.prior, factor))
                mastery[block.items, chunk] = met[block.need_of]

        chunks = self._chunks(1 + sum(map(len, meets)) // 4)
        for done, _ in enumerate(cores.each(score, chunks), start=1):
            progress(done / len(chunks), "Scoring learners")
        return Posterior(loglik, bands.T, mastery.T)


def _add(totals: list[Floats], more: list[Floats]) -> None:
    for total, part in zip(totals, more, strict=True):
        total += part
