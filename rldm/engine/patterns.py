"""Distinct answer patterns. Learners with the same answers are fitted and scored once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rldm.engine.arrays import EMPTY, Floats, Ints, distinct, pack
from rldm.engine.records import Tally


@dataclass(frozen=True)
class Patterns:
    """`right` and `wrong` are flags; or the shares of full marks that were won and lost."""

    right: NDArray[Any]  # (items, patterns)
    wrong: NDArray[Any]  # (items, patterns)
    weight: Floats  # (patterns,) how many learners gave each

    def __len__(self) -> int:
        return len(self.weight)

    @cached_property
    def totals(self) -> Tally:
        repeated = np.flatnonzero(self.weight != 1)
        extra, kind = self.weight[repeated] - 1, np.result_type(self.right, np.int32)
        return Tally(
            *(
                each.sum(axis=1, dtype=kind) + each[:, repeated] @ extra
                for each in (self.right, self.wrong)
            )
        )

    def part(self, which: slice | Ints) -> Patterns:
        return Patterns(self.right[:, which], self.wrong[:, which], self.weight[which])

    def evenly(self, count: int) -> Ints:
        """The patterns of `count` evenly spaced learners. Being sorted, they are stratified."""
        learners = np.arange(count) * self.learners // count
        return np.searchsorted(self.weight.cumsum(), learners, side="right")

    def sample(self, most: int) -> Ints:
        return self.evenly(min(most, self.learners))

    def thinned(self, stride: int) -> Patterns:
        """Every `stride`-th learner."""
        weight = np.diff(self.weight.cumsum() // stride, prepend=0)
        kept = np.flatnonzero(weight)
        return Patterns(self.right[:, kept], self.wrong[:, kept], weight[kept])

    @property
    def learners(self) -> int:
        return int(self.weight.sum())

    def subsamples(
        self, growth: int, fewest: int, size: Callable[[Patterns], int] = len
    ) -> list[Patterns]:
        """Samples that grow from a `size` of `fewest` or more, and end with everyone."""
        samples = [self]
        while size(samples[0]) >= growth * fewest:
            samples.insert(0, self.thinned(growth ** len(samples)))
        return samples


def find_patterns(answers: Ints, credit: Floats | None = None) -> tuple[Patterns, Ints]:
    """The patterns in a (learners, items) matrix, and each learner's pattern.

    `credit`, if given, holds the share of full marks behind each answer that is not EMPTY.
    """
    masks = pack(np.hstack([answers == 1, answers == 0]))
    if credit is not None:
        credit = np.where(answers == EMPTY, 0, credit).astype(np.float32)
        graded = credit[:, (credit % 1).any(axis=0)]
        masks = np.hstack([graded.view(np.uint32).astype(np.uint64), masks])
    first, pattern_of = distinct(masks)
    kinds = np.ascontiguousarray(answers[first].T)
    weight = np.bincount(pattern_of).astype(float)
    if (kinds[:, 0] == EMPTY).all():  # absent learners sort first, and count for nothing
        weight[0] = 0
    if credit is None:
        return Patterns(kinds == 1, kinds == 0, weight), pattern_of
    won = np.ascontiguousarray(credit[first].T)
    return Patterns(won, (kinds != EMPTY) - won, weight), pattern_of
