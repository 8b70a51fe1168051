"""Would an item fit clearly better at another level, or with a concept more or less?

Each set of tags is judged on the learners' posteriors without the item's own answer. Its score is

    log P(the item's answers | positions, best floor and ceiling) + log prior of those positions,

with the best position for one of its needs. So another level is suggested only for an item far
outside the way that this test's items scatter around their tags. Wrong tags widen that scatter and
drag their levels along, so the likeliest suspects are judged by a second fit that leaves them out.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rldm.engine import cores
from rldm.engine.arrays import EMPTY, Bools, Floats, Ints
from rldm.engine.fit import fit
from rldm.engine.fitted import Fit
from rldm.engine.inference.cavity import cavity, given_factor
from rldm.engine.inference.grid import Beliefs
from rldm.engine.inference.marginals import SWEEPS
from rldm.engine.inference.weights import Evidence
from rldm.engine.models.ladder import SCALING, Ladder, logistic_step
from rldm.engine.models.ladder_prior import offset_log_density
from rldm.engine.patterns import Patterns
from rldm.model.bank import ItemBank, Tag
from rldm.model.diagnosis import Diagnosis
from rldm.model.rediagnosing import pooled, under_standard
from rldm.progress import Progress, part_of, silent

MOST_LEARNERS = 1500
ADDING = 1.5  # the log odds against one more concept, as so many are tried
SHARP = 0.35  # the step width below which the second fit is believed
CLEAR = 2.0  # the gain that is worth a person's look
PRIOR_ANSWERS = 8.0  # at the test's usual floor and ceiling, which steady a candidate's own
RATE_STEPS = 8
SUSPECTS = 0.2  # the share of the items, at most, that the second fit leaves out
SUSPICIOUS = -0.5  # the gain from which an item may be one of them
POSITIONS = np.linspace(-2.5, 2.5, 11)  # tried beside the thresholds


@dataclass(frozen=True)
class Suggestion:
    item: str
    concept: str
    level: int  # 0 drops the concept
    gain: float  # in log-likelihood + log prior

    @property
    def tag(self) -> Tag:
        return Tag(self.item, self.concept, self.level)

    def applied_to(self, bank: ItemBank) -> ItemBank:
        tags = bank.tags(bank.ids.index(self.item)) | {self.concept: self.level}
        return bank.retagged(self.item, [tags.get(concept, 0) for concept in bank.concepts])


class _Change(NamedTuple):
    concept: int
    level: int  # 0 drops the concept


def _alternatives(required: Ints, item: int) -> Iterator[_Change]:
    """The changes to try on one item's tags. Every concept keeps an item, and every item a concept.

    A need may move to any level from the test's lowest to its highest.
    """
    others = np.delete(required, item, axis=0)
    in_use = range(required[required > 0].min(), required.max() + 1)
    for concept, level in enumerate(required[item].tolist()):
        used = sorted(set(others[:, concept].tolist()) - {0})
        if not level:
            yield from (_Change(concept, each) for each in used)
        elif used:
            yield from (_Change(concept, each) for each in in_use if each != level)
            if np.count_nonzero(required[item]) > 1:
                yield _Change(concept, 0)


def _profile_loglik(passed: Floats, right: Floats, wrong: Floats, usual: Floats) -> Floats:
    """(candidates,) from (candidates, learners) chances of passing the steps.

    The floor and the ceiling are the two rates of a mixture, found by EM from the (2,) `usual`.
    """
    parts, usual = np.array([1 - passed, passed]), usual[:, None, None].astype(np.float32)
    rates = usual
    for _ in range(RATE_STEPS):
        chance = (parts * rates).sum(axis=0)
        won = rates * (parts / chance @ right[:, None])
        lost = (1 - rates) * (parts / (1 - chance) @ wrong[:, None])
        rates = (won + PRIOR_ANSWERS * usual) / (won + lost + PRIOR_ANSWERS)
    chance = (parts * rates).sum(axis=0)
    log_prior = PRIOR_ANSWERS * (usual * np.log(rates) + (1 - usual) * np.log(1 - rates))
    return np.log(chance) @ right + np.log(1 - chance) @ wrong + log_prior.sum(axis=(0, 2))


class _TagScorer:
    """Scores other tags for one item at a time, on the posteriors without its answers."""

    def __init__(self, ladder: Ladder, patterns: Patterns, set_aside: Bools) -> None:
        """The answers to the items that are `set_aside` say nothing of the learners."""
        self.ladder, self.evidence = ladder, Evidence.of(patterns, ladder.worth)
        trusted = Evidence.of(patterns, ladder.worth * ~set_aside)
        self.beliefs = Beliefs(ladder, trusted, SWEEPS)
        self.usual = np.median([ladder.floor, ladder.ceiling], axis=(1, 2))
        self.thresholds = ladder.threshold[..., 0]
        self.scale = np.hypot(ladder.offset_scale, ladder.threshold_sd[..., 0])
        self.at_thresholds = [
            self._passing(likelihood[0], own)
            for likelihood, own in zip(self.beliefs.likelihood, self.thresholds, strict=True)
        ]

    def _passing(self, likelihood: Floats, positions: Floats) -> Floats:
        """(positions, factors, learners): the chance of passing a step at each position."""
        steps = logistic_step(positions, SCALING / self.ladder.width)
        return given_factor(self.ladder, likelihood, steps)

    def _loglik(self, item: int, passed: Floats) -> Floats:
        right, wrong = (each[item, 0] for each in self.evidence)
        return _profile_loglik(np.clip(passed, 0, 1), right, wrong, self.usual)

    def _is_hard(self, item: int, passed: Floats) -> bool:
        """Beside the other items with its tags; or else beside what the model expects of those."""
        required, (right, wrong) = self.ladder.needs.required, self.evidence
        success = right[:, 0].sum(axis=1) / (right + wrong)[:, 0].sum(axis=1).clip(1e-9)
        alike = (required == required[item]).all(axis=1) & (np.arange(len(required)) != item)
        if alike.sum() > 1:  # a lone one may be the wrong one
            return bool(success[item] < np.median(success[alike]))
        floor, ceiling = self.usual
        passing = np.average(passed, weights=(right + wrong)[item, 0] + 1e-9)
        return bool(success[item] < floor + (ceiling - floor) * passing)

    def best_change(self, item: int) -> tuple[float, _Change] | None:
        """With its gain. A hard item is only ever made to need more, and an easy one less."""
        required, (factor, likelihoods) = self.ladder.needs.required, cavity(self.beliefs, item)
        tags = {concept: int(required[item, concept]) for concept in likelihoods}
        positions = {concept: np.append(self.thresholds[concept], POSITIONS) for concept in tags}
        passing = {at: self._passing(likelihoods[at], positions[at]) for at in tags}
        as_tagged = {concept: passing[concept][level - 1] for concept, level in tags.items()}
        whole = math.prod(as_tagged.values(), start=factor)
        scores: dict[_Change, float] = {}
        for concept in tags:
            rest = math.prod((as_tagged[at] for at in tags if at != concept), start=factor)
            passed = np.vstack([rest.sum(axis=0), (rest * passing[concept]).sum(axis=1)])
            dropped, *placed = self._loglik(item, passed)
            offsets = positions[concept] - self.thresholds[concept, :, None]
            by_level = placed + offset_log_density(offsets / self.scale[concept, :, None])
            for level, score in enumerate([dropped, *by_level.max(axis=1)]):
                scores[_Change(concept, level)] = score
        is_hard = self._is_hard(item, whole.sum(axis=0))
        changes = [
            change
            for change in _alternatives(required, item)
            if (change.level > tags.get(change.concept, 0)) == is_hard
        ]
        if added := [change for change in changes if change.concept not in tags]:
            joint = [(whole * self.at_thresholds[at][level - 1]).sum(axis=0) for at, level in added]
            scores |= zip(added, self._loglik(item, np.array(joint)) - ADDING, strict=True)
        now = max(scores[_Change(*tag)] for tag in tags.items())
        return max(((float(scores[change] - now), change) for change in changes), default=None)


def _ladder(found: Fit) -> Ladder:
    assert isinstance(found.parameters, Ladder)
    return found.parameters.central()


def _best_changes(
    found: Fit, patterns: Patterns, set_aside: Bools, progress: Progress
) -> dict[int, tuple[float, _Change]]:
    changes = {}
    with cores.serial_blas():
        scorer = _TagScorer(_ladder(found), patterns, set_aside)
        for item in range(len(set_aside)):
            progress(item / len(set_aside), "Trying other tags")
            if best := scorer.best_change(item):
                changes[item] = best
    return changes


def _fit_without(diagnosis: Diagnosis, items: Bools, progress: Progress) -> Fit:
    problem, rows = diagnosis.problem, diagnosis.sample(MOST_LEARNERS)
    credit = None if problem.credit is None else np.where(items, np.nan, problem.credit[rows])
    answers = np.where(items, np.int8(EMPTY), problem.answers[rows])
    return fit(replace(problem, answers=answers, credit=credit), progress=progress)


def suggest_tags(diagnosis: Diagnosis, progress: Progress = silent) -> list[Suggestion]:
    """Suggestions, best first. The check always uses the standard method."""
    diagnosis = under_standard(diagnosis, part_of(progress, 0, 0.2))
    diagnosis = pooled(diagnosis, part_of(progress, 0.2, 0.4))
    problem, found = diagnosis.problem, diagnosis.fit
    if diagnosis.calibrated:
        found = fit(problem, progress=part_of(progress, 0.2, 0.4))
    sample = found.patterns.part(found.patterns.sample(MOST_LEARNERS))
    every = np.arange(len(problem.required))
    changes = _best_changes(found, sample, every < 0, part_of(progress, 0.4, 0.6))
    likeliest = sorted(changes, key=changes.__getitem__, reverse=True)
    suspects = [item for item in likeliest if changes[item][0] > SUSPICIOUS]
    if suspects := suspects[: math.ceil(SUSPECTS * len(every))]:
        set_aside = np.isin(every, suspects)
        found = _fit_without(diagnosis, set_aside, part_of(progress, 0.6, 0.8))
        # On soft steps the suspects are only the scatter's tails, which sound items have too.
        if _ladder(found).width[0] < SHARP:
            changes = _best_changes(found, sample, set_aside, part_of(progress, 0.8, 1))
    bank, items, concepts = diagnosis.bank, diagnosis.fit_items, diagnosis.fit_concepts
    suggestions = [
        Suggestion(bank.ids[items[item]], bank.concepts[concepts[concept]], level, gain)
        for item, (gain, (concept, level)) in changes.items()
        if gain > CLEAR
    ]
    return sorted(suggestions, key=lambda suggestion: -suggestion.gain)
