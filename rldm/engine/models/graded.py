"""Marks between none and full, as graded evidence.

A share y of full marks has the quasi-likelihood p^(k y) × (1 − p)^(k (1 − y)): that of k plain
answers, of which that share is right. The item's `worth` k says how much steadier its marks are
than one answer.
"""

import numpy as np
from scipy.sparse import csr_array

from rldm.engine.arrays import Floats
from rldm.engine.patterns import Patterns

MOST_WORTH = 6.0
PLAIN_LEARNERS = 2.0  # imagined, with all-or-nothing marks, so that a few learners settle little


def marks_worth(patterns: Patterns, by_item: csr_array | None = None) -> Floats:
    """(items,) k = ȳ (1 − ȳ) / Var(y), which is 1 for all-or-nothing marks.

    That variance includes the differences between learners, so k errs on the low side. In a
    course, `by_item` sums each one's askings.
    """
    right, wrong = patterns.totals
    between = (patterns.right * patterns.wrong) @ patterns.weight  # Σ y (1 − y)
    if by_item is not None:
        right, wrong, between = (by_item @ each for each in (right, wrong, between))
    answered = np.maximum(right + wrong, 1)
    plain = right * wrong / answered * (1 + PLAIN_LEARNERS / answered) + 1e-9
    return np.minimum(plain / (plain - between), MOST_WORTH)
