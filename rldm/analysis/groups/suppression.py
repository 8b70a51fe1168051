"""Which groups' figures may be shown, so that none gives away those of a few learners.

A figure is a sum over its group, so any sum or difference of the shown groups can be worked out.
Gauss-Jordan elimination, over the cells into which all the groups cut the learners, brings the
narrowest of those to light. A group is shown unless that leaves one of under ten learners.
"""

from collections.abc import Sequence

import numpy as np

from rldm.analysis.groups.groupings import Grouping
from rldm.engine.arrays import Bools, Floats, Ints

FEWEST = 10  # learners
NOTHING = 1e-6


class _Revealed:
    """What the shown groups give away, in reduced row echelon form. Pivots prefer early cells."""

    def __init__(self, sizes: Ints, most: int) -> None:
        self.sizes, self.rank = sizes, 0
        self.rows, self.pivots = np.zeros((most, len(sizes))), np.zeros(most, np.intp)

    def _is_safe(self, rows: Floats) -> bool:
        return bool(((np.abs(rows) > NOTHING) @ self.sizes >= FEWEST).all())

    def admits(self, cells: Bools) -> bool:
        """Takes the group of these cells in, if it may be shown."""
        row = cells - self.rows[np.flatnonzero(cells[self.pivots[: self.rank]])].sum(axis=0)
        if not len(filled := np.flatnonzero(np.abs(row) > NOTHING)):
            return True
        row /= row[pivot := filled[0]]
        touched = np.flatnonzero(np.abs(self.rows[: self.rank, pivot]) > NOTHING)
        reduced = self.rows[touched] - np.outer(self.rows[touched, pivot], row)
        if not (self._is_safe(row) and self._is_safe(reduced)):
            return False
        self.rows[touched], self.rows[self.rank, filled] = reduced, row[filled]
        self.pivots[self.rank], self.rank = pivot, self.rank + 1
        return True


def shown(groupings: Sequence[Grouping]) -> list[Bools]:
    """For each grouping, (groups,). Earlier groupings, and then larger groups, are kept first."""
    visible = [each.sizes >= FEWEST for each in groupings]
    if not any(map(np.any, visible)):
        return visible
    cells, sizes = np.unique([each.group for each in groupings], axis=1, return_counts=True)
    if sizes.min() >= FEWEST:
        return visible
    # With the cells of small groups last, whatever lies within them gets a row of its own.
    in_large = np.all([own[cell] for own, cell in zip(visible, cells, strict=True)], axis=0)
    order = np.lexsort((-sizes, ~in_large))
    revealed = _Revealed(sizes[order], sum(map(np.count_nonzero, visible)))
    for grouping, cell, own in zip(groupings, cells[:, order], visible, strict=True):
        for group in np.argsort(-grouping.sizes, kind="stable"):
            own[group] = own[group] and revealed.admits(cell == group)
    return visible
