"""When a course asked each item.

An *occasion* is a date, an *asking* is an item in one quiz, and a *node* is a concept on an
occasion that asked about it. To inference the askings are items and the nodes concepts, with each
concept's nodes in a chain.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.models.needs import Links, Needs, membership

FEWEST_TO_MOVE = 3  # questions put to the class, since it last could move on a concept


@dataclass(frozen=True, eq=False)
class Schedule:
    """Every item is asked at least once, and the askings stand in order of time."""

    base: Needs  # of the items
    item: Ints  # (askings,)
    occasion: Ints  # (askings,)
    weeks: Floats  # (occasions,) since the first
    for_all: Bools | bool = True  # (askings,) those that show where the class stands

    @cached_property
    def asked(self) -> Bools:
        """(concepts, occasions): the nodes."""
        uses = membership(self.occasion, len(self.weeks)) @ (self.base.required[self.item] > 0)
        return np.asarray(uses.T > 0)

    @cached_property
    def nodes(self) -> tuple[Ints, Ints]:
        """(nodes,) each one's concept and occasion, concept by concept."""
        concept, occasion = self.asked.nonzero()
        return concept, occasion

    @cached_property
    def node_at(self) -> Ints:
        """(concepts, occasions): the concept's latest node by then; before any, its first."""
        counts = self.asked.sum(axis=1, keepdims=True)
        return counts.cumsum()[:, None] - counts + (self.asked.cumsum(axis=1) - 1).clip(0)

    @cached_property
    def leader(self) -> Ints:
        """(nodes,) each one's own place if the class may move there, and else its forerunner's.

        A quiz of a question or two, such as a warm-up, says too little of where a class stands.
        """
        for_all = np.broadcast_to(self.for_all, self.item.shape)
        sizes = np.bincount(self.occasion[for_all], minlength=len(self.weeks))
        asked = (self.needs.required > 0)[for_all].any(axis=0) * sizes[self.nodes[1]]
        leads, waiting = np.diff(self.nodes[0], prepend=-1) > 0, 0
        for node, questions in enumerate(asked.tolist()):
            waiting += questions
            leads[node] |= waiting >= FEWEST_TO_MOVE
            waiting *= not leads[node]
        return np.maximum.accumulate(leads * np.arange(len(leads)))

    @cached_property
    def idle(self) -> Floats:
        """(concepts, occasions): the weeks since that node."""
        return np.abs(self.weeks - self.weeks[self.nodes[1][self.node_at]])

    @cached_property
    def needs(self) -> Needs:
        """Of the askings, on the nodes."""
        concept, occasion = self.nodes
        required = self.base.required[self.item][:, concept] * (self.occasion[:, None] == occasion)
        gap = np.diff(self.weeks[occasion], append=0)
        return Needs(required, Links(concept, gap))

    @cached_property
    def need(self) -> Ints:
        """(the askings' needs,) each one's place among the items' needs."""
        return self.base.number[self.item[self.needs.item], self.nodes[0][self.needs.concept]]

    @cached_property
    def by_need(self) -> csr_array:
        return membership(self.need, len(self.base))

    @cached_property
    def by_item(self) -> csr_array:
        return membership(self.item, len(self.base.required))

    def latest(self, among: Bools) -> Ints:
        """(..., items): each one's last asking `among` (..., askings) flags; else its last."""
        order = np.argsort(self.item, kind="stable")
        rank = (among * len(order) + np.arange(len(order)))[..., order]
        starts = np.flatnonzero(np.diff(self.item[order], prepend=-1))
        return np.maximum.reduceat(rank, starts, axis=-1) % len(order)

    @cached_property
    def first_occasion(self) -> Ints:
        """(items,)."""
        return self.occasion[np.unique(self.item, return_index=True)[1]]
