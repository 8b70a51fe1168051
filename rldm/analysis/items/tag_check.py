"""Would an item fit clearly better a level up or down, or with a concept more or less?

Each set of tags is judged on the learners' posteriors without the item's own answer. Its score is

    log P(the item's answers | positions, best floor and ceiling) + log prior of those positions,

at the better of two choices: the positions as fitted, or the tags' own thresholds. So another level
is suggested only for an item far outside the way that this test's items scatter around their tags.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rldm.engine import cores
from rldm.engine.arrays import Floats, Ints
from rldm.engine.fit import fit
from rldm.engine.inference.cavity import cavity, given_factor
from rldm.engine.inference.grid import Beliefs
from rldm.engine.inference.marginals import SWEEPS
from rldm.engine.inference.weights import Evidence
from rldm.engine.models.ladder import SCALING, Ladder, logistic_step
from rldm.engine.models.ladder_prior import offset_log_density
from rldm.model.bank import ItemBank, Tag
from rldm.model.diagnosis import Diagnosis
from rldm.model.history import pooled, under_standard
from rldm.progress import Progress, part_of, silent

MOST_LEARNERS = 1500
CLEAR = 2.0  # the gain that is worth a person's look
PRIOR_ANSWERS = 8.0  # at the test's usual floor and ceiling, which steady a candidate's own
RATE_STEPS = 8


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


def _alternatives(required: Ints, item: int, top: int) -> Iterator[tuple[int, int]]:
    """The changes to try on one item's tags.

    A concept and its new level. Every concept keeps an item, and every item a concept.
    """
    others = np.delete(required, item, axis=0)
    for concept, level in enumerate(required[item].tolist()):
        used = sorted(set(others[:, concept].tolist()) - {0})
        if not level:
            yield from ((concept, each) for each in used)
        elif used:
            below = max((each for each in used if each < level), default=0)
            above = min((each for each in used if each > level), default=0)
            near = sorted({below, above, level - 1, level + 1})
            yield from ((concept, each) for each in near if 0 < each <= top)
            if np.count_nonzero(required[item]) > 1:
                yield concept, 0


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

    def __init__(self, ladder: Ladder, evidence: Evidence) -> None:
        self.ladder, self.evidence = ladder, evidence
        self.beliefs = Beliefs(ladder, evidence, SWEEPS)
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

    def gains(self, item: int, changes: list[tuple[int, int]]) -> Floats:
        """The gain in log posterior from each change, a concept and its new level."""
        needs, (factor, likelihoods) = self.ladder.needs, cavity(self.beliefs, item)
        own = {concept: int(needs.required[item, concept]) for concept in likelihoods}
        fitted = {each: self.ladder.position[needs.number[item, each], 0] for each in own}
        # By concept, the steps at each level's threshold; then, for its own, as fitted.
        passing = dict(enumerate(self.at_thresholds)) | {
            each: self._passing(likelihoods[each], np.append(self.thresholds[each], fitted[each]))
            for each in own
        }
        passed, log_priors = [], []
        for tags in own, *(own | {concept: level} for concept, level in changes):
            for stays in own, ():
                joint, log_prior = factor, 0.0
                for concept, level in tags.items():
                    if level:
                        at, is_fitted = (concept, level - 1), concept in stays
                        joint = joint * passing[concept][-1 if is_fitted else level - 1]
                        offset = fitted[concept] - self.thresholds[at] if is_fitted else 0
                        log_prior += float(offset_log_density(offset / self.scale[at]))
                passed.append(joint.sum(axis=0))
                log_priors.append(log_prior)
        right, wrong = (each[item, 0] for each in self.evidence)
        loglik = _profile_loglik(np.clip(passed, 0, 1), right, wrong, self.usual)
        now, *changed = (loglik + log_priors).reshape(-1, 2).max(axis=1)
        return np.array(changed) - now


def suggest_tags(diagnosis: Diagnosis, progress: Progress = silent) -> list[Suggestion]:
    """Suggestions, best first. The check always uses the standard method."""
    diagnosis = under_standard(diagnosis, part_of(progress, 0, 0.25))
    diagnosis = pooled(diagnosis, part_of(progress, 0.25, 0.5))
    bank, items, concepts = diagnosis.bank, diagnosis.fit_items, diagnosis.fit_concepts
    required, found = diagnosis.problem.required, diagnosis.fit
    if diagnosis.calibrated:
        found = fit(diagnosis.problem, progress=part_of(progress, 0, 0.5))
    assert isinstance(found.parameters, Ladder)
    ladder, sample = found.parameters.central(), found.patterns.sample(MOST_LEARNERS)
    suggestions = []
    with cores.serial_blas():
        scorer = _TagScorer(ladder, Evidence.of(found.patterns.part(sample), ladder.worth))
        for own, item in enumerate(items.tolist()):
            progress(0.5 + own / len(items) / 2, "Trying other tags")
            changes = list(_alternatives(required, own, len(bank.scale.levels)))
            if changes and (gains := scorer.gains(own, changes)).max() > CLEAR:
                at, level = changes[gains.argmax()]
                concept, gain = bank.concepts[concepts[at]], float(gains.max())
                suggestions.append(Suggestion(bank.ids[item], concept, level, gain))
    return sorted(suggestions, key=lambda suggestion: -suggestion.gain)
