"""The sampled E-step, for banks with too many classes: Gibbs sampling over concepts.

Each answer pattern has one or more chains. A sweep redraws every concept's band and then the node
of the common factor, for thousands of chains at once. A chain keeps, for each item, how many of its
needs are unmet, so redrawing a concept touches only that concept's items.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from rldm.engine import cores
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import Bands
from rldm.engine.models.dina import log_rates
from rldm.engine.patterns import Patterns
from rldm.engine.records import Expectations, Posterior, Prior, Rates, Tally
from rldm.progress import Progress, silent

FEWEST_CHAINS = 4000  # in all: a small class gets several for each pattern
MOST_COPIES = 32
CHUNK_CHAINS = 8192
CHUNK_CELLS = 1_000_000  # chains × items
BURN_IN = 25
KEPT_SWEEPS = 125  # of each of at least two chains
LIKELIHOOD_DRAWS = 40  # of each chain
# Two independent sets of chains have settled when their chances of reaching each level differ by
# no more than this on average. The error of their mean is then about half of it.
AGREEMENT = 0.04
SHARPEST = 200.0  # the power of the likelihood at which only the best profiles are left


class _Concept(NamedTuple):
    bands: slice
    items: Ints  # (its items,)
    need: Ints  # (its items, 1) the band, counted within the concept, that each requires
    meets: Floats  # (its bands, its items)


def _concepts(required: Ints, bands: Bands) -> list[_Concept]:
    concepts = []
    for levels, own in zip(required.T, bands.of_concept, strict=True):
        items = np.flatnonzero(levels)
        floors = bands.floor[own]
        need = np.searchsorted(floors, levels[items]).astype(np.int8)[:, None]
        meets = (floors[:, None] >= levels[items]).astype(np.float32)
        concepts.append(_Concept(own, items, need, meets))
    return concepts


def _normalised(scores: Floats) -> Floats:
    """(choices, chains) log weights to probabilities, in place."""
    scores -= scores.max(axis=0)
    np.exp(np.maximum(scores, -45, out=scores), out=scores)
    scores /= scores.sum(axis=0)
    return scores


class _Chains:
    """The chains of one chunk of patterns, copy after copy, with their own random stream."""

    def __init__(
        self, concepts: list[_Concept], patterns: Patterns, copies: int, rng: np.random.Generator
    ) -> None:
        self.concepts, self.copies, self.rng = concepts, copies, rng
        self.right, self.wrong = np.tile(patterns.right, copies), np.tile(patterns.wrong, copies)
        self.weight = np.tile(patterns.weight / copies, copies).astype(np.float32)
        self.count = len(self.weight)
        # Starting with every need met lets each concept feel all its items from the first sweep.
        tops = np.array([[len(concept.meets) - 1] for concept in concepts], dtype=np.int8)
        self.band = np.tile(tops, self.count)
        self.unmet = np.zeros(self.right.shape, dtype=np.int8)
        self.node = np.full(self.count, -1)
        self.fresh = True

    def evidence(self, odds: Floats) -> Floats:
        """(items, chains): the log odds that each answer gives for its item's need being met."""
        for_right, for_wrong = odds.astype(np.float32)[:, :, None]
        return for_right * self.right + for_wrong * self.wrong

    def draw(self, chances: Floats) -> Ints:
        left = self.rng.random(self.count, dtype=np.float32)
        choice = np.zeros(self.count, dtype=np.int8)
        for chance in chances[:-1]:
            left -= chance
            choice += left >= 0
        return choice

    def held(self) -> Floats:
        """(bands, chains): 1 at the band that each chain holds on each concept."""
        held = np.empty((self.concepts[-1].bands.stop, self.count), dtype=np.float32)
        for concept, band in zip(self.concepts, self.band, strict=True):
            held[concept.bands] = band == np.arange(len(concept.meets), dtype=np.int8)[:, None]
        return held

    def sweep(self, evidence: Floats, prior: Prior) -> Floats:
        """Redraw everything once. Returns the (bands, chains) chances that were drawn from."""
        log_table = np.log(prior.table, dtype=np.float32)
        chances = np.empty((len(log_table), self.count), dtype=np.float32)
        if self.fresh:
            self.node[:], self.fresh = len(prior.nodes) // 2, False
        for concept, band in zip(self.concepts, self.band, strict=True):
            others = self.unmet[concept.items] - (band < concept.need)
            at_stake = evidence[concept.items]
            at_stake *= others == 0
            scores = np.matmul(concept.meets, at_stake, out=chances[concept.bands])
            scores += log_table[concept.bands].take(self.node, axis=1)
            band[:] = self.draw(_normalised(scores))
            self.unmet[concept.items] = others + (band < concept.need)
        if len(prior.nodes) > 1:
            self.node[:] = self.draw(_normalised(self.log_priors(prior)))
        return chances

    def log_priors(self, prior: Prior) -> Floats:
        """(nodes, chains): the log prior of each chain's profile together with each node."""
        log_table = np.log(prior.table.T, dtype=np.float32)
        return log_table @ self.held() + np.log(prior.nodes[:, None], dtype=np.float32)

    def by_pattern(self, values: Floats) -> Floats:
        """(..., chains) to (..., copies, patterns)."""
        return values.reshape(*values.shape[:-1], self.copies, -1)


class Gibbs:
    """Sampled inference for a fixed bank and answers. Its chains carry on from step to step."""

    def __init__(self, required: Ints, bands: Bands, patterns: Patterns, seed: int) -> None:
        self.patterns = patterns
        self._bands = bands
        self._concepts = _concepts(required, bands)
        self._rng = np.random.default_rng([seed, len(patterns)])
        self._copies = min(-(-FEWEST_CHAINS // len(patterns)), MOST_COPIES)
        self._chains: list[_Chains] = []

    def _chunks(self, copies: int) -> list[tuple[slice, np.random.Generator]]:
        chains = min(CHUNK_CHAINS, CHUNK_CELLS // len(self.patterns.right))
        spans = cores.spans(len(self.patterns), chains // copies)
        return list(zip(spans, self._rng.spawn(len(spans)), strict=True))

    def e_step(self, rates: Rates, prior: Prior) -> Expectations:
        """Expected counts from one more sweep. The log-likelihood is not known."""
        self._chains = self._chains or [
            _Chains(self._concepts, self.patterns.part(span), self._copies, rng)
            for span, rng in self._chunks(self._copies)
        ]
        odds = log_rates(rates).odds

        def count(chains: _Chains) -> Floats:
            evidence = chains.evidence(odds)
            for _ in range(BURN_IN if chains.fresh else 1):
                chains.sweep(evidence, prior)
            met = chains.unmet == 0
            return np.array(
                [(met & given) @ chains.weight for given in (chains.right, chains.wrong)]
            )

        masters = np.sum(list(cores.each(count, self._chains)), axis=0, dtype=float)
        return Expectations(np.nan, Tally(*masters), np.empty(0))

    def posterior(
        self, rates: Rates, prior: Prior, best_only: bool = False, progress: Progress = silent
    ) -> Posterior:
        """Each pattern's posterior from fresh chains.

        With `best_only` the likelihood is sharpened until only the best profiles are visited.
        """
        (for_right, for_wrong), odds = log_rates(rates)
        copies = self._copies + self._copies % 2
        loglik = np.zeros(len(self.patterns))
        bands = np.empty((len(self._bands), len(self.patterns)))
        mastery = np.empty(self.patterns.right.shape, dtype=np.float32)

        def score(chunk: tuple[slice, np.random.Generator]) -> float:
            span, rng = chunk
            part = self.patterns.part(span)
            chains = _Chains(self._concepts, part, copies, rng)
            evidence = chains.evidence(odds)
            for _ in range(BURN_IN):
                chains.sweep(evidence, prior)
            if best_only:
                for power in np.geomspace(1, SHARPEST, KEPT_SWEEPS, dtype=np.float32):
                    chains.sweep(evidence * power, prior)
                evidence = evidence * SHARPEST
            chances = np.zeros((len(bands), chains.count), dtype=np.float32)
            met = np.zeros(evidence.shape, dtype=np.uint8)
            for _ in range(KEPT_SWEEPS):
                chances += chains.sweep(evidence, prior)
                met += chains.unmet == 0
            by_copy = chains.by_pattern(chances / KEPT_SWEEPS)
            kept: Bools = np.ones((copies, 1), dtype=bool)
            if best_only:  # chains can be caught in different modes: keep those in the best
                logliks = chains.by_pattern((evidence * (chains.unmet == 0)).sum(axis=0))
                kept = logliks >= logliks.max(axis=0) - 1e-3 * SHARPEST
            bands[:, span] = (by_copy * kept).sum(axis=1, dtype=float) / kept.sum(axis=0)
            for own in self._bands.of_concept:
                bands[own, span] /= bands[own, span].sum(axis=0)
            mastery[:, span] = chains.by_pattern(met / np.float32(KEPT_SWEEPS)).mean(axis=1)
            if not best_only:
                loglik[span] = _log_evidence(chains, evidence, prior, bands[:, span])
                loglik[span] += for_right @ part.right + for_wrong @ part.wrong
            apart = by_copy[:, ::2].mean(axis=1) - by_copy[:, 1::2].mean(axis=1)
            return float(np.abs(apart.cumsum(axis=0)).sum())

        chunks, apart = self._chunks(copies), 0.0
        for done, part_apart in enumerate(cores.each(score, chunks), start=1):
            apart += part_apart
            progress(done / len(chunks), "Scoring learners")
        cuts = len(self.patterns) * np.count_nonzero(self._bands.floor)
        return Posterior(loglik, bands.T, mastery.T, bool(apart / cuts <= AGREEMENT))


def _log_evidence(chains: _Chains, evidence: Floats, prior: Prior, bands: Floats) -> Floats:
    """Each pattern's log-likelihood over a guesser's, by importance sampling.

    Profiles are proposed from the (bands, patterns) marginal posteriors. This spends the chains.
    """
    proposal = np.tile(bands.astype(np.float32), chains.copies)
    log_proposal = np.log(np.maximum(proposal, 1e-20))
    weights = np.empty((LIKELIHOOD_DRAWS, chains.count), dtype=np.float32)
    for weight in weights:
        chains.unmet[:] = 0
        for concept, band in zip(chains.concepts, chains.band, strict=True):
            band[:] = chains.draw(proposal[concept.bands])
            chains.unmet[concept.items] += band < concept.need
        weight[:] = logsumexp(chains.log_priors(prior), axis=0)
        weight += (evidence * (chains.unmet == 0)).sum(axis=0)
        weight -= (log_proposal * chains.held()).sum(axis=0)
    draws = weights.reshape(LIKELIHOOD_DRAWS * chains.copies, -1)
    return logsumexp(draws, axis=0) - np.log(len(draws))
