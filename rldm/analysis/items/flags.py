"""Items that behave badly, allowing for how many learners answered."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from rldm.analysis.fit.sharpness import has_width
from rldm.analysis.items.evidence import GRID, ItemEvidence, log_prior
from rldm.engine.arrays import Floats
from rldm.engine.records import Rates
from rldm.memory import remembered
from rldm.model.diagnosis import Diagnosis
from rldm.model.rediagnosing import without_follow_ups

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


class Fault(StrEnum):
    WRONG_KEY = auto()
    ALL_RIGHT = auto()
    ALL_WRONG = auto()
    HIGH_GUESS = auto()
    HIGH_SLIP = auto()
    POOR_GAP = auto()

    @property
    def doubts_key(self) -> bool:
        return self in (Fault.WRONG_KEY, Fault.ALL_WRONG)


class Success(NamedTuple):
    right: float
    answered: int


@dataclass(frozen=True)
class Flag:
    item: str
    fault: Fault
    # Of "everyone"; or of those who seem "masters" by their other answers, and the "others".
    successes: Mapping[str, Success]


def _log_miskeyed(loglik: Floats, typical: Rates) -> Floats:
    """(items,) log P(answers), given a key that is the answer's opposite or a wrong option."""
    opposite, distractor = (
        log_prior(Rates(*(share * (1 - each) for each in typical)), rising=False)
        for share in (1, ONE_DISTRACTOR)
    )
    either = np.logaddexp(
        opposite + np.log1p(-DISTRACTOR_PRIOR), distractor + np.log(DISTRACTOR_PRIOR)
    )
    return logsumexp(loglik + either, axis=1)


class _Bars(NamedTuple):
    guess: Floats
    slip: Floats
    gap: Floats


def _bars(diagnosis: Diagnosis, typical: Rates) -> _Bars:
    """What a fault must surely pass. The other methods know nothing of what is usual on a test.

    A rate that was fitted beyond its fixed bar need only be surely unusual.
    """
    guess = np.fmax(HIGH, diagnosis.bank.chance[diagnosis.fit_items] + ABOVE_CHANCE)
    fixed = _Bars(guess, np.full_like(guess, HIGH), np.full_like(guess, POOR_GAP))
    if not has_width(diagnosis):
        return fixed
    fitted = diagnosis.fit.rates()
    return _Bars(
        np.maximum(guess * (fitted.guess <= guess), np.quantile(typical.guess, UNUSUAL, axis=1)),
        np.maximum(HIGH * (fitted.slip <= HIGH), np.quantile(typical.slip, UNUSUAL, axis=1)),
        np.minimum(fixed.gap, np.quantile(typical.master - typical.guess, 1 - UNUSUAL, axis=1)),
    )


def find_flags(diagnosis: Diagnosis) -> list[Flag]:
    return _flags(without_follow_ups(diagnosis))


@remembered
def _flags(diagnosis: Diagnosis) -> list[Flag]:
    evidence, typical = ItemEvidence.of(diagnosis), diagnosis.fit.typical_rates()
    loglik = evidence.log_likelihood()
    needed = max(FEWEST_KEY_ODDS, KEY_ODDS_AN_ITEM * len(loglik))
    sound = loglik + log_prior(typical, rising=True)
    miskeyed = _log_miskeyed(loglik, typical) - logsumexp(sound, axis=1) > np.log(needed)
    posterior = softmax(sound, axis=1)
    bars = _bars(diagnosis, typical)
    position = dict(zip(diagnosis.fit_items.tolist(), range(len(loglik)), strict=True))
    found = []
    for row, (item, right, answered) in enumerate(
        zip(diagnosis.bank.ids, *diagnosis.totals, strict=True)
    ):
        if answered < FEWEST_ANSWERS:
            continue
        if right in (0, answered):
            fault = Fault.ALL_RIGHT if right else Fault.ALL_WRONG
            found.append(Flag(item, fault, {"everyone": Success(float(right), int(answered))}))
        elif diagnosis.counted[row]:
            at = position[row]
            own = _Bars(*(each[at] for each in bars))
            faults = [Fault.WRONG_KEY] if miskeyed[at] else _faults(posterior[at], own)
            found += [Flag(item, fault, _successes(evidence, at)) for fault in faults]
    return found


def _faults(posterior: Floats, bars: _Bars) -> list[Fault]:
    regions = {
        Fault.HIGH_GUESS: GRID.guess > bars.guess,
        Fault.HIGH_SLIP: GRID.slip > bars.slip,
        Fault.POOR_GAP: GRID.master - GRID.guess < bars.gap,
    }
    return [fault for fault, region in regions.items() if posterior @ region > CERTAIN]


def _successes(evidence: ItemEvidence, item: int) -> dict[str, Success]:
    answered, right = evidence.answered[:, item], evidence.right[:, item]
    able = evidence.mastery[:, item] >= 0.5
    return {
        name: Success(float(right[group].sum()), int(group.sum()))
        for name, group in (("masters", answered & able), ("others", answered & ~able))
        if group.any()
    }
