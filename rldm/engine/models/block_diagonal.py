"""A prior's precision, which on a long test would be large and nearly all zeros."""

from collections.abc import Iterator
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Floats


class BlockDiagonal(NamedTuple):
    blocks: list[Floats]  # square, or the diagonal of a diagonal one

    def _placed(self) -> Iterator[tuple[slice, Floats]]:
        ends = accumulate(map(len, self.blocks), initial=0)
        return zip(starmap(slice, pairwise(ends)), self.blocks, strict=True)

    def times(self, vector: Floats) -> Floats:
        parts = (
            own @ vector[at] if own.ndim > 1 else own * vector[at] for at, own in self._placed()
        )
        return np.concatenate(list(parts))

    def add_to(self, matrix: Floats) -> None:
        for at, own in self._placed():
            if own.ndim > 1:
                matrix[at, at] += own
            else:
                np.einsum("ii->i", matrix[at, at])[:] += own

    def trace_with(self, root: Floats) -> float:
        """tr(this × root × rootᵀ)."""
        return float(
            sum(
                np.vdot(
                    own, root[at] @ root[at].T if own.ndim > 1 else np.vecdot(root[at], root[at])
                )
                for at, own in self._placed()
            )
        )
