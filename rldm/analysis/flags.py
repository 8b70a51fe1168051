"""Items that behave badly, in plain words, allowing for how many learners answered."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import logsumexp

from rldm.analysis.item_evidence import ItemEvidence, item_evidence
from rldm.engine.arrays import Floats
from rldm.model.diagnosis import Diagnosis

WRONG_KEY = "probably the wrong key"
HIGH_GUESS = 0.4  # or this much above chance, where the options are known:
ABOVE_CHANCE = 0.2
HIGH_SLIP = 0.4
POOR_GAP = 0.2  # between masters' and guessers' success
CERTAIN = 0.9  # the probability that a fault needs before it is flagged
KEY_ODDS = 4.0
FEWEST_ANSWERS = 8
BINS = 20

_GRID = np.linspace(0.0125, 0.9875, 40)
_GUESS, _MASTER = (axis.ravel() for axis in np.meshgrid(_GRID, _GRID))


class Flag(NamedTuple):
    item: str
    flag: str
    evidence: str
    advice: str


def _log_prior(guess: float, master: float, sound: bool) -> Floats:
    """A broad prior over the grid of rates, around these centres."""
    density = np.zeros(len(_GUESS))
    for rate, centre in (_GUESS, guess), (_MASTER, master):
        density += 3 * (centre * np.log(rate) + (1 - centre) * np.log1p(-rate))
    density[(_MASTER >= _GUESS) != sound] = -np.inf
    return density - logsumexp(density)


def _log_likelihood(evidence: ItemEvidence) -> Floats:
    """(items, grid): of each item's answers, given what the other answers say of mastery."""
    items = evidence.right.shape[1]
    cell = (evidence.mastery * BINS).astype(int).clip(0, BINS - 1) + BINS * np.arange(items)
    right, answered, total = (
        np.bincount(cell.ravel(), (evidence.answered * each).ravel(), items * BINS).reshape(
            items, BINS
        )
        for each in (evidence.right, 1, evidence.mastery)
    )
    chance = _GUESS + (total / np.maximum(answered, 1))[:, :, None] * (_MASTER - _GUESS)
    terms = right[:, :, None] * np.log(chance) + (answered - right)[:, :, None] * np.log1p(-chance)
    return terms.sum(axis=1)


# The item table, the cautions and every class's report all ask about the same diagnosis.
_FOUND: "WeakKeyDictionary[Diagnosis, list[Flag]]" = WeakKeyDictionary()


def flags(diagnosis: Diagnosis) -> list[Flag]:
    if diagnosis not in _FOUND:
        _FOUND[diagnosis] = _find(diagnosis)
    return list(_FOUND[diagnosis])


def _find(diagnosis: Diagnosis) -> list[Flag]:
    evidence = item_evidence(diagnosis)
    likelihood = _log_likelihood(evidence)
    sound = likelihood + _log_prior(0.2, 0.8, sound=True)
    # A key that is the opposite of the right answer, or is one of several wrong options.
    miskeyed = np.logaddexp(_log_prior(0.8, 0.2, False), _log_prior(0.3, 0.02, False)) - np.log(2)
    key_odds = logsumexp(likelihood + miskeyed, axis=1) - logsumexp(sound, axis=1)
    posterior = np.exp(sound - logsumexp(sound, axis=1, keepdims=True))
    position = np.cumsum(diagnosis.counted) - 1
    found = []
    for row, (item, right, answered) in enumerate(
        zip(diagnosis.bank.ids, *diagnosis.totals, strict=True)
    ):
        if answered < FEWEST_ANSWERS:
            continue
        if right in (0, answered):
            found.append(_constant(item, right, answered))
        elif diagnosis.counted[row]:
            at = position[row]
            faults = _faults(posterior[at], key_odds[at], diagnosis.bank.chance[row])
            found += [Flag(item, flag, _shown(evidence, at), advice) for flag, advice in faults]
    return found


def _constant(item: str, right: int, answered: int) -> Flag:
    if right:
        advice = "It tells nobody apart. Keep it as a warm-up, or make it harder."
        return Flag(item, "everyone right", f"All {answered:,} who answered got it right.", advice)
    advice = "Check the key first, then the wording and whether it was taught."
    evidence = f"All {answered:,} who answered got it wrong."
    return Flag(item, "everyone wrong (check the key)", evidence, advice)


def _faults(posterior: Floats, key_odds: float, chance: float) -> Iterator[tuple[str, str]]:
    if key_odds > np.log(KEY_ODDS):
        yield (
            WRONG_KEY,
            "Work the question yourself, and check the key or the marking.",
        )
        return
    if posterior @ (np.fmax(HIGH_GUESS, chance + ABOVE_CHANCE) < _GUESS) > CERTAIN:
        yield (
            "high guess",
            "Look for a clue or weak wrong options; or it needs a lower level than its tag.",
        )
    if posterior @ (1 - _MASTER > HIGH_SLIP) > CERTAIN:
        yield (
            "high slip",
            "Look for unclear wording; or it needs a higher level or another concept.",
        )
    if posterior @ (_MASTER - _GUESS < POOR_GAP) > CERTAIN:
        yield (
            "tells learners apart poorly",
            "It says little about its concepts. Rewrite it or retag it.",
        )


def _shown(evidence: ItemEvidence, item: int) -> str:
    """The success of those who, by their other answers, do and do not meet the item's need."""
    answered, right = evidence.answered[:, item], evidence.right[:, item]
    able = evidence.mastery[:, item] >= 0.5
    parts = [
        f"{right[group].sum():,} of {group.sum():,} who {words} got it right"
        for words, group in (
            ("seem to have the level", answered & able),
            ("seem not to have it", answered & ~able),
        )
        if group.any()
    ]
    return f"By their other answers, {', and '.join(parts)}."
