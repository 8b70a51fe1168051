"""Would an item fit clearly better a level up or down, or with a concept more or less?

Every candidate is first judged cheaply, on profiles drawn without the item's own answer. The
promising ones are then refitted, best first, each on top of those already found: a wrong tag also
casts doubt on its neighbours, and mending it clears them.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import Bands
from rldm.engine.factor import at_every_level
from rldm.engine.fit import Problem, draw_profiles, fit, height
from rldm.engine.steps import Parameters
from rldm.model.bank import ItemBank
from rldm.model.diagnosis import Diagnosis
from rldm.progress import Progress, silent

MOST_LEARNERS = 1500
DRAWS = 60
PROMISING = 0.5  # gain in log-likelihood before a refit
CLEAR = 3.0  # after it
MOST_REFITS = 14
PRIOR_ANSWERS = 4.0  # of the test's usual rates, which steady a candidate's own


class Suggestion(NamedTuple):
    item: str
    levels: dict[str, int]  # the concepts whose level would change; 0 drops one
    change: str  # in words
    gain: float  # in log-likelihood

    @property
    def name(self) -> str:
        return f"{self.item}: {self.change}"

    def applied_to(self, bank: ItemBank) -> ItemBank:
        now = zip(bank.concepts, bank.required[bank.ids.index(self.item)], strict=True)
        return bank.retagged(self.item, [self.levels.get(concept, level) for concept, level in now])

    def applies_to(self, bank: ItemBank) -> bool:
        """False once it has been accepted, or its item or concept is gone."""
        is_there = self.item in bank.ids and set(self.levels) <= set(bank.concepts)
        return is_there and self.applied_to(bank).digest != bank.digest


class _Candidate(NamedTuple):
    gain: float
    item: int
    concept: int
    level: int
    rates: Floats  # (2,)


def _alternatives(required: Ints, item: int, top: int) -> Iterator[tuple[int, int]]:
    """A concept and its new level. Every concept keeps an item, and every item a concept."""
    others = np.delete(required, item, axis=0)
    for concept, level in enumerate(required[item].tolist()):
        used = sorted(set(others[:, concept].tolist()) - {0})
        if level:
            nearest = [
                max((each for each in used if each < level), default=0),
                min((each for each in used if each > level), default=0),
            ]
            yield from (
                (concept, each)
                for each in sorted({*nearest, level - 1, level + 1})
                if 0 < each <= top and used
            )
            if used and np.count_nonzero(required[item]) > 1:
                yield concept, 0
        else:
            yield from ((concept, each) for each in used)


def _best_rates(mastery: Floats, right: Bools, usual: Floats) -> tuple[Floats, Floats]:
    """For (candidates, learners) mastery: the log-likelihoods, and (2, candidates) rates."""
    rates, weights = np.tile(usual[:, None], len(mastery)), np.array([1 - mastery, mastery])
    for _ in range(12):
        joint = weights * np.where(right, rates[:, :, None], 1 - rates[:, :, None])
        likelihood = joint.sum(axis=0)
        joint /= likelihood
        rates = (joint @ right + PRIOR_ANSWERS * usual[:, None]) / (
            joint.sum(axis=2) + PRIOR_ANSWERS
        )
    return np.where(rates[1] > rates[0], np.log(likelihood).sum(axis=1), -np.inf), rates


def _shortlist(problem: Problem, known: Parameters, top: int) -> list[_Candidate]:
    required, bands = problem.required, Bands.cut_by(problem.required, problem.top)
    floors = draw_profiles(problem, known, DRAWS)
    widths = (bands.ceiling_of - bands.floor_of + 1)[np.arange(required.shape[1]), floors]
    drawn = np.moveaxis(floors + np.random.default_rng(0).integers(widths), 2, 0).astype(np.int8)
    found = []
    for item, needs in enumerate(required):
        options = list(_alternatives(required, item, top))
        answered = problem.answers[:, item] >= 0
        if not options or not answered.any():
            continue
        right, levels = problem.answers[answered, item] == 1, drawn[:, :, answered]
        met = {
            concept: levels[concept] >= needs[concept] for concept in np.flatnonzero(needs).tolist()
        }
        whole = np.logical_and.reduce(list(met.values()))
        chance = known.rates[whole.astype(int), item]
        weight = 1 / np.where(right, chance, 1 - chance)  # takes the item's own answer back out
        weight = (weight / weight.sum(axis=0)).astype(np.float32)
        rest = {
            concept: weight
            * np.logical_and.reduce([each for other, each in met.items() if other != concept])
            for concept in met
        }
        unchanged = weight * whole
        mastery = [unchanged.sum(axis=0)]
        mastery += [
            np.einsum("dn,dn->n", rest.get(concept, unchanged), levels[concept] >= level)
            for concept, level in options
        ]
        fits, rates = _best_rates(np.array(mastery).clip(0, 1), right, known.rates.mean(axis=1))
        for best in np.argsort(-fits[1:])[:2].tolist():
            if np.isfinite(fits[best + 1]) and (gain := fits[best + 1] - fits[0]) > PROMISING:
                concept, level = options[best]
                found.append(_Candidate(min(gain, 1e6), item, concept, level, rates[:, best + 1]))
    return sorted(found, key=lambda candidate: -candidate.gain)


def _retagged(
    problem: Problem, known: Parameters, candidate: _Candidate
) -> tuple[Problem, Parameters]:
    assert known.thresholds is not None
    required, rates = problem.required.copy(), known.rates.copy()
    required[candidate.item, candidate.concept], rates[:, candidate.item] = (
        candidate.level,
        candidate.rates,
    )
    thresholds = at_every_level(known.thresholds, Bands.cut_by(problem.required, problem.top))
    return replace(problem, required=required), known._replace(rates=rates, thresholds=thresholds)


def tag_check(diagnosis: Diagnosis, progress: Progress = silent) -> list[Suggestion]:
    """Suggestions, best first. The check always uses the standard method."""
    bank, items, concepts = diagnosis.bank, diagnosis.fit_items, diagnosis.fit_concepts
    rows = diagnosis.sample(MOST_LEARNERS)
    problem = Problem(
        bank.required[items][:, concepts],
        diagnosis.answers[rows][:, items],
        bank.chance[items],
        bank.scale.top,
    )
    known = diagnosis.fit.parameters
    if known.thresholds is None or diagnosis.calibrated:
        known = fit(problem).parameters
    base, top = height(problem, known), len(bank.scale.levels)
    found: dict[int, Suggestion] = {}
    tried: set[tuple[int, int, int]] = set()
    waiting = _shortlist(problem, known, top)
    while len(tried) < MOST_REFITS + len(found):
        progress(len(tried) / (MOST_REFITS + len(found)), "Trying other tags")
        waiting = [each for each in waiting if each.item not in found and each[1:4] not in tried]
        if not waiting:
            break
        candidate = waiting.pop(0)
        tried.add(candidate[1:4])
        changed, near = _retagged(problem, base[1] if base else known, candidate)
        # Too large to refit exactly: the first judgement stands, with a higher bar.
        refit = height(changed, near) if base else None
        gain = refit[0] - base[0] if refit and base else candidate.gain - CLEAR
        if gain > CLEAR:
            item, concept = int(items[candidate.item]), int(concepts[candidate.concept])
            change = _in_words(diagnosis, item, concept, candidate.level)
            found[candidate.item] = Suggestion(
                bank.ids[item], {bank.concepts[concept]: candidate.level}, change, float(gain)
            )
            problem, base, known = changed, refit, refit[1] if refit else near
    return sorted(found.values(), key=lambda suggestion: -suggestion.gain)


def _in_words(diagnosis: Diagnosis, item: int, concept: int, level: int) -> str:
    bank = diagnosis.bank
    name, now, scale = bank.concepts[concept], bank.required[item, concept], bank.scale
    if not level:
        return f"does not need {name}"
    if not now:
        return f"also needs {name}" + ("" if scale.is_binary else f" at {scale.name(level)}")
    return f"needs {name} at {scale.name(level)}, not {scale.name(now)}"
