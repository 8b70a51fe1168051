"""Array types shared by the engine, and the grouping of equal rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]

EMPTY = -1
"""In a matrix of answers, 1 is right, 0 is wrong and this is not answered."""


def pack(rows: Bools) -> NDArray[np.uint64]:
    """Each row of flags as bit masks: (rows, flags) to (rows, words)."""
    count, flags = rows.shape
    padded = np.zeros((count, max(1, -(-flags // 64)) * 64), dtype=bool)
    padded[:, :flags] = rows
    return np.packbits(padded).view(np.uint64).reshape(count, padded.shape[1] // 64)


def distinct(masks: NDArray[np.uint64]) -> tuple[Ints, Ints]:
    """One row of each kind, in an order set by content alone, and each row's kind."""
    order = np.argsort(masks[:, 0]) if masks.shape[1] == 1 else np.lexsort(masks.T)
    ordered = masks[order]
    first = np.ones(len(masks), dtype=bool)
    first[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    kind = np.empty(len(masks), dtype=np.intp)
    kind[order] = first.cumsum() - 1
    return order[first], kind
