"""Answers that a later quiz only repeats, as a resit of a corrected script does.

They are no second piece of evidence. Counted twice, they make the questions look sharper than they
are, and can lower a class whose every mark rose.
"""

import numpy as np

from rldm.engine.arrays import Bools, Floats
from rldm.model.askings import Askings

ECHO = 0.5  # the correlation between two sittings' surprises, past which one repeats the other
FEWEST_QUESTIONS = 4
FEWEST_LEARNERS = 5


def _surprises(shares: Floats, both: Bools) -> Floats:
    """Each answer, less what its question and its learner explain."""
    left = np.where(both, shares, 0)
    for axis in 0, 1:
        mean = left.sum(axis, keepdims=True) / both.sum(axis, keepdims=True).clip(1)
        left = both * (left - mean)
    return left


def _is_echo(earlier: Floats, later: Floats) -> bool:
    """From (learners, questions) shares of full marks, or NaN."""
    both = ~np.isnan(earlier + later)
    if np.count_nonzero(both.sum(axis=1) >= FEWEST_QUESTIONS) < FEWEST_LEARNERS:
        return False
    first, second = _surprises(earlier, both), _surprises(later, both)
    return bool((first * second).sum() > ECHO * np.linalg.norm(first) * np.linalg.norm(second))


def without_echoes(askings: Askings) -> Askings:
    """Where a quiz repeats earlier answers, its own take their place."""
    if not askings.repeats:
        return askings
    answered, learners = ~np.isnan(askings.shares), np.arange(len(askings.shares))[:, None]
    kept = np.ones_like(answered)
    last = np.full((len(learners), askings.item.max() + 1), -1)  # each one's asking of each item
    for quiz in np.unique(askings.quiz):
        columns = np.flatnonzero(askings.quiz == quiz)
        before = last[:, askings.item[columns]]
        again = answered[:, columns] & (before >= 0)
        earlier = np.where(again, askings.shares[learners, before], np.nan)
        if _is_echo(earlier, askings.shares[:, columns]):
            kept[again.nonzero()[0], before[again]] = False
        last[:, askings.item[columns]] = np.where(answered[:, columns], columns, before)
    return askings.only(kept)
