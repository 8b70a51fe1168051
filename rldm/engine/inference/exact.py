"""The exact E-step: every class's likelihood for every answer pattern, a chunk at a time."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rldm.engine import cores
from rldm.engine.arrays import Bools, Floats
from rldm.engine.inference.profile_classes import Block
from rldm.engine.models.dina import log_rates
from rldm.engine.patterns import Patterns
from rldm.engine.records import Expectations, Posterior, Prior, Rates, Tally
from rldm.progress import Progress, silent

CHUNK_CELLS = 150_000  # likelihoods at a time, so that they stay in the processor's cache
SMALLEST_CHUNK = 32
CHUNKS_A_TASK = 6  # fewer are not worth handing to another thread
TIE = 1e-5  # classes this close to the best log-likelihood tie for the paper's MAP
# Floors that keep single-precision products clear of subnormal numbers, which are slow.
LEAST_LOG_LIKELIHOOD = -45.0
LEAST_PRIOR = 1e-16
QUANTUM = 2.0**-14  # sums of its multiples are exact in single precision, up to 1,024


class _Terms(NamedTuple):
    """One block's parameters, in the precision of the pass."""

    meets: Floats  # (classes, needs)
    evidence: Floats  # (needs, rows of `_Answers`): log odds for the need, from each
    prior: Floats  # (classes, nodes)


class _Sums(NamedTuple):
    """One block's part of an E-step, over some patterns."""

    loglik: Floats  # (), over a guesser's
    answers: Floats  # (needs, rows of `_Answers`) by those who meet each need
    slopes: Floats  # (classes,) of the log-likelihood in each class's prior

    def add(self, more: _Sums) -> None:
        for total, part in zip(self, more, strict=True):
            total += part


class _Answers(NamedTuple):
    """A block's flags of right, then of wrong answers, as `flags @ rows`.

    An item that everyone answered needs one row, which halves the cost of the products.
    """

    rows: Floats  # (rows, patterns): right answers, empty ones where there are any, and ones
    flags: Floats  # (2 × block items, rows)

    @classmethod
    def of(cls, right: Bools, wrong: Bools) -> _Answers:
        empty, each = ~(right | wrong), np.eye(len(right), dtype=np.float32)
        has_gaps, ones = empty.any(axis=1), np.ones_like(each[:, :1])
        rows = np.vstack([right, empty[has_gaps], np.ones_like(right[:1])], dtype=np.float32)
        gaps = each[:, has_gaps]
        return cls(
            rows,
            np.vstack([np.hstack([each, 0 * gaps, 0 * ones]), np.hstack([-each, -gaps, ones])]),
        )


def _chain(left: Floats, middle: Floats, right: Floats) -> Floats:
    """The product of three matrices, in the cheaper order."""
    (a, b), (c, d) = left.shape, right.shape
    return (left @ middle) @ right if a * c * (b + d) < b * d * (a + c) else left @ (middle @ right)


def _likelihood(terms: _Terms, answers: Floats) -> tuple[Floats, Floats]:
    """(classes, patterns) likelihoods relative to each pattern's best, and the log of that."""
    scores = _chain(terms.meets, terms.evidence, answers)
    best = scores.max(axis=0)
    scores -= best
    if scores.dtype == np.float32:
        np.maximum(scores, LEAST_LOG_LIKELIHOOD, out=scores)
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
            _Answers.of(patterns.right[block.items], patterns.wrong[block.items])
            for block in blocks
        ]
        self._weight = patterns.weight.astype(np.float32)

    @cached_property
    def _meets(self) -> list[Floats]:
        return [block.meets.astype(np.float32) for block in self.blocks]

    def _terms(self, odds: Floats, meets: list[Floats], priors: list[Floats]) -> list[_Terms]:
        terms = []
        parts = self.blocks, self._slots, self._answers, meets, priors
        for block, slots, answers, met, prior in zip(*parts, strict=True):
            evidence = np.zeros((met.shape[1], slots.size), dtype=met.dtype)
            evidence.put(slots, odds.take(block.items, axis=1))
            prior = np.maximum(prior, LEAST_PRIOR, dtype=met.dtype)
            terms.append(_Terms(met, evidence @ answers.flags, prior))
        return terms

    def _chunks(self, cells_a_pattern: int) -> list[slice]:
        return cores.spans(len(self.patterns), max(SMALLEST_CHUNK, CHUNK_CELLS // cells_a_pattern))

    def e_step(self, rates: Rates, prior: Prior) -> Expectations:
        """For a population without a common factor, in which the blocks are independent."""
        if prior.shares is None:
            priors = [block.forward(prior.table)[-1] for block in self.blocks]
            loglik, masters, _ = self._sweep(rates, self._meets, priors)
            return Expectations(loglik, masters, np.empty(0))
        # Most free shares die out, and a class without learners needs no likelihood.
        alive = prior.shares.nonzero()[0]
        meets, shares = self._meets[0].take(alive, axis=0), prior.shares[alive]
        loglik, masters, (sums,) = self._sweep(rates, [meets], [shares[:, None]])
        learners = np.zeros(len(prior.shares))
        learners[alive] = sums.slopes * shares
        return Expectations(loglik, masters, learners)

    def growth(self, rates: Rates, shares: Floats) -> Floats:
        """The factor by which EM would multiply each free share, the empty ones included."""
        _, _, (sums,) = self._sweep(rates, self._meets, [shares[:, None]])
        return sums.slopes / self.patterns.weight.sum()

    def _sweep(
        self, rates: Rates, meets: list[Floats], priors: list[Floats]
    ) -> tuple[float, Tally, list[_Sums]]:
        """The log-likelihood, the masters' answers, and each block's sums.

        Rounding errors that all learners share would hide the last gains from the optimiser. So the
        odds are rounded beforehand, and the log-likelihood is corrected for that to first order.
        """
        guesser, odds = log_rates(rates)
        terms = self._terms(rounded := np.rint(odds / QUANTUM) * QUANTUM, meets, priors)

        def task(chunks: list[slice]) -> list[_Sums]:
            return _added(self._count(terms, chunk) for chunk in chunks)

        chunks = self._chunks(sum(map(len, meets)))
        tasks = [chunks[span] for span in cores.spans(len(chunks), CHUNKS_A_TASK)]
        totals, masters = _added(cores.each(task, tasks)), np.empty_like(odds)
        parts = self.blocks, self._slots, self._answers, totals
        for block, slots, answers, sums in zip(*parts, strict=True):
            masters[:, block.items] = (sums.answers @ answers.flags.T).take(slots).clip(0)
        loglik = sum(sums.loglik for sums in totals) + np.vdot(guesser, self.patterns.totals)
        return float(loglik + np.vdot(odds - rounded, masters)), Tally(*masters), totals

    def _count(self, terms: list[_Terms], chunk: slice) -> list[_Sums]:
        found = []
        for block, answers in zip(terms, self._answers, strict=True):
            given = answers.rows[:, chunk]
            likelihood, best = _likelihood(block, given)
            (evidence,) = block.prior.T @ likelihood
            loglik = np.asarray(
                (best + np.log(evidence, dtype=float)) @ self.patterns.weight[chunk]
            )
            factor = 1 / evidence * self._weight[chunk]
            slopes = likelihood @ factor
            # The posterior is prior × likelihood × factor, and is never formed.
            by_need = _chain((block.meets * block.prior).T, likelihood, (given * factor).T)
            found.append(_Sums(loglik, by_need, slopes))
        return found

    def posterior(
        self, rates: Rates, prior: Prior, best_only: bool = False, progress: Progress = silent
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
        guesser, odds = log_rates(rates)
        terms = [
            block._replace(prior=each)
            for block, each in zip(self._terms(odds, meets, priors), priors, strict=True)
        ]
        count, nodes = len(self.patterns), len(prior.nodes)
        loglik = np.zeros(count)
        bands = np.empty((len(prior.table), count))
        mastery = np.empty((len(rates.guess), count), dtype=np.float32)

        def score(chunk: slice) -> None:
            answers = [each.rows[:, chunk].astype(float) for each in self._answers]
            likelihoods, bests = zip(*map(_likelihood, terms, answers, strict=True), strict=True)
            if best_only:
                likelihoods = tuple((each >= np.exp(-TIE)).astype(float) for each in likelihoods)
            total, factors = _weigh(terms, likelihoods, prior.nodes)
            loglik[chunk] = sum(bests, total)
            for block, term, joint, own, likelihood, factor in zip(
                self.blocks, terms, joints, self._answers, likelihoods, factors, strict=True
            ):
                loglik[chunk] += guesser[:, block.items].ravel() @ own.flags @ own.rows[:, chunk]
                by_node = joint.reshape(len(joint), -1).T @ likelihood
                by_node = by_node.reshape(len(block.bands), nodes, -1)
                bands[block.bands, chunk] = np.einsum("bqn,qn->bn", by_node, factor)
                met = term.meets.T @ (likelihood * np.dot(term.prior, factor))
                mastery[block.items, chunk] = met[block.need_of]

        chunks = self._chunks(1 + sum(map(len, meets)) // 4)
        for done, _ in enumerate(cores.each(score, chunks), start=1):
            progress(done / len(chunks), "Scoring learners")
        return Posterior(loglik, bands.T, mastery.T)


def _added(parts: Iterator[list[_Sums]]) -> list[_Sums]:
    totals = next(parts)
    for more in parts:
        for total, part in zip(totals, more, strict=True):
            total.add(part)
    return totals
