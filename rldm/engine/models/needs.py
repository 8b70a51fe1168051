"""Needs: the cells of the Q-matrix that are not 0, listed concept by concept."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from rldm.engine.arrays import Floats, Ints

LEAST_PRODUCT = 1e-14


class ConceptNeeds(NamedTuple):
    """One concept's run of needs."""

    alone: slice  # of items that need no other concept
    joint: slice  # of items that need another too
    among_joint: slice  # the same, counted among joint needs only

    @property
    def all(self) -> slice:
        return slice(self.alone.start, self.joint.stop)


@dataclass(frozen=True, eq=False)
class JointNeeds:
    """The needs of the items that have several."""

    need: Ints  # (joint needs,) each one's place among all needs
    concept: Ints
    item: Ints  # its place in `items`
    items: Ints  # (joint items,)

    @cached_property
    def _rounds(self) -> list[Ints]:
        """Every item's first need, then every item's second, and so on while it has more."""
        order = np.argsort(self.item, kind="stable")
        rank = np.arange(len(order)) - np.searchsorted(self.item[order], self.item[order])
        return [order[rank == each] for each in range(rank.max() + 1)]

    def product_by_item(self, values: Floats) -> Floats:
        """(joint needs, ...) chances to (joint items, ...), kept clear of subnormal numbers."""
        first, second, *later = self._rounds
        product = values[first] * values[second]
        for needs in later:
            items = self.item[needs]
            product[items] = (product[items] * values[needs]).clip(LEAST_PRODUCT, 1)
        return product


@dataclass(frozen=True, eq=False)
class Links:
    """In a course the columns of the Q-matrix are nodes: a concept at a date, earliest first."""

    concept: Ints  # (nodes,)
    gap: Floats  # (nodes,) the weeks until the concept's next node, where it has one

    @cached_property
    def last(self) -> Ints:
        """(concepts,) each one's last node."""
        return np.flatnonzero(np.diff(self.concept, append=-1))

    @cached_property
    def rounds(self) -> list[Ints]:
        """Of the nodes that have a next: every concept's first, then its second, and so on."""
        rank = np.arange(len(self.concept)) - np.searchsorted(self.concept, self.concept)
        rank[self.last] = -1
        return [np.flatnonzero(rank == each) for each in range(rank.max() + 1)]


@dataclass(frozen=True, eq=False)
class Needs:
    required: Ints  # (items, concepts)
    dated: Links | None = None

    def __len__(self) -> int:
        return len(self.item)

    @cached_property
    def links(self) -> Links:
        concepts = self.required.shape[1]
        return self.dated or Links(np.arange(concepts), np.zeros(concepts))

    @cached_property
    def degree(self) -> Ints:
        """(items,) how many concepts each needs."""
        return np.count_nonzero(self.required, axis=1)

    @cached_property
    def _cells(self) -> tuple[Ints, Ints]:
        item, concept = self.required.nonzero()
        order = np.lexsort((self.degree[item] > 1, concept))
        return item[order], concept[order]

    @property
    def item(self) -> Ints:
        return self._cells[0]

    @property
    def concept(self) -> Ints:
        return self._cells[1]

    @cached_property
    def level(self) -> Ints:
        return self.required[self._cells].astype(np.intp)

    @cached_property
    def number(self) -> Ints:
        """(items, concepts): each need's place in the list, or -1."""
        number = np.full(self.required.shape, -1)
        number[self._cells] = np.arange(len(self))
        return number

    @cached_property
    def of_concept(self) -> list[ConceptNeeds]:
        runs = 2 * self.concept + (self.degree[self.item] > 1)
        ends = np.searchsorted(runs, np.arange(2 * self.required.shape[1] + 1)).tolist()
        among = np.searchsorted(self.joint.need, ends[::2]).tolist()
        return [
            ConceptNeeds(
                slice(*ends[2 * at : 2 * at + 2]),
                slice(*ends[2 * at + 1 : 2 * at + 3]),
                slice(*among[at : at + 2]),
            )
            for at in range(self.required.shape[1])
        ]

    @cached_property
    def joint(self) -> JointNeeds:
        need, items = np.flatnonzero(self.degree[self.item] > 1), np.flatnonzero(self.degree > 1)
        return JointNeeds(need, self.concept[need], np.searchsorted(items, self.item[need]), items)

    @cached_property
    def _by_item(self) -> csr_array:
        return membership(self.item, len(self.required))

    def sum_by_item(self, values: Floats) -> Floats:
        """(needs, ...) to (items, ...)."""
        return sum_by(self._by_item, values)


def membership(group: Ints, groups: int) -> csr_array:
    """(groups, members): 1 where a member belongs to a group."""
    cells = group, np.arange(len(group))
    return csr_array((np.ones(len(group), dtype=np.float32), cells), shape=(groups, len(group)))


def sum_by(groups: csr_array, values: Floats) -> Floats:
    """(members, ...) to (groups, ...)."""
    return (groups @ values.reshape(len(values), -1)).reshape(-1, *values.shape[1:])
