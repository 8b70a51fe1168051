"""Distinct answer patterns. Learners with the same answers are fitted and scored once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rldm.engine.arrays import EMPTY, Bools, Floats, Ints, distinct, pack


@dataclass(frozen=True)
class Patterns:
    right: Bools  # (items, patterns)
    wrong: Bools  # (items, patterns)
    weight: Floats  # (patterns,) how many learners gave each

    def __len__(self) -> int:
        return len(self.weight)

    @cached_property
    def totals(self) -> Floats:
        """(2, items): the numbers of right answers and of wrong ones."""
        repeated = np.flatnonzero(self.weight != 1)
        extra = self.weight[repeated] - 1
        return np.array(
            [
                flags.sum(axis=1, dtype=np.int32) + flags[:, repeated] @ extra
                for flags in (self.right, self.wrong)
            ]
        )

    def part(self, span: slice) -> "Patterns":
        return Patterns(self.right[:, span], self.wrong[:, span], self.weight[span])

    def thinned(self, stride: int) -> "Patterns":
        """Every `stride`-th learner. Patterns are sorted, so the sample is a stratified one."""
        weight = np.diff(self.weight.cumsum() // stride, prepend=0)
        kept = np.flatnonzero(weight)
        return Patterns(self.right[:, kept], self.wrong[:, kept], weight[kept])


def find_patterns(answers: Ints) -> tuple[Patterns, Ints]:
    """The patterns in a (learners, items) matrix, and each learner's pattern."""
    first, pattern_of = distinct(pack(np.hstack([answers == 1, answers == 0])))
    kinds = np.ascontiguousarray(answers[first].T)
    weight = np.bincount(pattern_of).astype(float)
    if (kinds[:, 0] == EMPTY).all():  # absent learners sort first, and count for nothing
        weight[0] = 0
    return Patterns(kinds == 1, kinds == 0, weight), pattern_of
