"""Items that behave badly, in plain words, allowing for how many learners answered."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import logsumexp, softmax

from rldm.analysis.fit.sharpness import has_width
from rldm.analysis.items.evidence import GRID, ItemEvidence, log_prior
from rldm.engine.arrays import Floats
from rldm.engine.records import Rates
from rldm.model.diagnosis import Diagnosis

WRONG_KEY = "probably the wrong key"
HIGH = 0.4  # for a slip or a guess
ABOVE_CHANCE = 0.2  # for a guess, where the options are known
POOR_GAP = 0.2  # between masters' and guessers' success
# On soft steps sound items pass those bars, so a fault must also lie beyond this share of them.
UNUSUAL = 0.9
CERTAIN = 0.9  # the probability that a fault needs before it is flagged
# The Bayes factor that a wrong key needs, for each item of the test: with more of them, more are
# odd by chance.
KEY_ODDS_AN_ITEM = 0.3
FEWEST_KEY_ODDS = 6.0
ONE_DISTRACTOR = 0.4  # its share of the wrong answers
DISTRACTOR_PRIOR = 0.25  # that a wrong key is one such, and not the opposite of the answer
FEWEST_ANSWERS = 8


class Flag(NamedTuple):
    item: str
    flag: str
    evidence: str
    advice: str


# The item table, the cautions and every class's report all ask about the same diagnosis.
_FOUND: "WeakKeyDictionary[Diagnosis, list[Flag]]" = WeakKeyDictionary()


def flags(diagnosis: Diagnosis) -> list[Flag]:
    if diagnosis not in _FOUND:
        _FOUND[diagnosis] = _find(diagnosis)
    return list(_FOUND[diagnosis])


def _key_log_odds(loglik: Floats, typical: Rates) -> Floats:
    """(items,) for a key that is the opposite of the answer, or one of the wrong options."""
    opposite, distractor = (
        log_prior(Rates(*(share * (1 - each) for each in typical)), rising=False)
        for share in (1, ONE_DISTRACTOR)
    )
    either = np.logaddexp(
        opposite + np.log1p(-DISTRACTOR_PRIOR), distractor + np.log(DISTRACTOR_PRIOR)
    )
    miskeyed = logsumexp(loglik + either, axis=1)
    return miskeyed - logsumexp(loglik + log_prior(typical, rising=True), axis=1)


class _Bars(NamedTuple):
    guess: Floats
    slip: Floats
    gap: Floats


def _bars(diagnosis: Diagnosis, typical: Rates) -> _Bars:
    """The other methods know nothing of what is usual on a test, so theirs are the fixed ones."""
    guess = np.fmax(HIGH, diagnosis.bank.chance[diagnosis.fit_items] + ABOVE_CHANCE)
    fixed = _Bars(guess, np.full_like(guess, HIGH), np.full_like(guess, POOR_GAP))
    if not has_width(diagnosis):
        return fixed
    return _Bars(
        np.maximum(fixed.guess, np.quantile(typical.guess, UNUSUAL, axis=1)),
        np.maximum(fixed.slip, np.quantile(typical.slip, UNUSUAL, axis=1)),
        np.minimum(fixed.gap, np.quantile(typical.master - typical.guess, 1 - UNUSUAL, axis=1)),
    )


def _find(diagnosis: Diagnosis) -> list[Flag]:
    evidence, typical = ItemEvidence.of(diagnosis), diagnosis.fit.typical_rates()
    loglik = evidence.log_likelihood()
    needed = max(FEWEST_KEY_ODDS, KEY_ODDS_AN_ITEM * len(loglik))
    miskeyed = _key_log_odds(loglik, typical) > np.log(needed)
    posterior = softmax(loglik + log_prior(typical, rising=True), axis=1)
    bars = _bars(diagnosis, typical)
    position = dict(zip(diagnosis.fit_items.tolist(), range(len(loglik)), strict=True))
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
            faults = _faults(posterior[at], miskeyed[at], _Bars(*(each[at] for each in bars)))
            found += [Flag(item, flag, _shown(evidence, at), advice) for flag, advice in faults]
    return found


def _constant(item: str, right: float, answered: int) -> Flag:
    if right:
        advice = "It tells nobody apart. Keep it as a warm-up, or make it harder."
        return Flag(item, "everyone right", f"All {answered:,} who answered got it right.", advice)
    advice = "Check the key first, then the wording and whether it was taught."
    evidence = f"All {answered:,} who answered got it wrong."
    return Flag(item, "everyone wrong (check the key)", evidence, advice)


def _faults(posterior: Floats, miskeyed: bool, bars: _Bars) -> Iterator[tuple[str, str]]:
    if miskeyed:
        yield (
            WRONG_KEY,
            "Work the question yourself, and check the key or the marking.",
        )
        return
    if posterior @ (GRID.guess > bars.guess) > CERTAIN:
        yield (
            "high guess",
            "Look for a clue or weak wrong options; or it needs a lower level than its tag.",
        )
    if posterior @ (GRID.slip > bars.slip) > CERTAIN:
        yield (
            "high slip",
            "Look for unclear wording; or it needs a higher level or another concept.",
        )
    if posterior @ (GRID.master - GRID.guess < bars.gap) > CERTAIN:
        yield (
            "tells learners apart poorly",
            "It says little about its concepts. Rewrite it or retag it.",
        )


def _shown(evidence: ItemEvidence, item: int) -> str:
    """The success of those who, by their other answers, do and do not meet the item's need."""
    answered, right = evidence.answered[:, item], evidence.right[:, item]
    able = evidence.mastery[:, item] >= 0.5
    parts = [
        f"{right[group].sum():,.0f} of {group.sum():,} who {words} got it right"
        for words, group in (
            ("seem to have the level", answered & able),
            ("seem not to have it", answered & ~able),
        )
        if group.any()
    ]
    return f"By their other answers, {', and '.join(parts)}."
