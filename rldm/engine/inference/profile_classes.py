"""Classes of profiles: those that meet the same needs, and so expect the same answers.

A block's classes are built one concept at a time. A state is the set of needs still met, and
choosing a band on the next concept leads to a new state. Equal states merge, so the work follows
the number of classes and never the number of profiles. Sums over profiles are passes over the
layered graph that results.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array

from rldm.engine.arrays import Bools, Floats, Ints, distinct, pack
from rldm.engine.bands import Bands


@dataclass(frozen=True)
class Layer:
    """The step that one concept adds."""

    bands: slice  # the concept's bands, among all bands
    leads_to: Ints  # (bands, states before): the state after
    states: int  # after

    @cached_property
    def _merge(self) -> csc_array:
        edges = self.leads_to.size
        parts = np.ones(edges), self.leads_to.ravel(), np.arange(edges + 1)
        return csc_array(parts, shape=(self.states, edges))

    def advance(self, mass: Floats, weights: Floats) -> Floats:
        """(states before, columns) and (bands, columns) to (states after, columns)."""
        flow = (weights[:, None] * mass).reshape(self.leads_to.size, -1)
        return self._merge @ flow


@dataclass(frozen=True)
class Block:
    """Concepts that items link together, with their items and classes."""

    items: Ints  # (block items,) positions among all items
    need_of: Ints  # (block items,) items that require the same levels share one need
    meets: Bools  # (classes, needs)
    layers: Sequence[Layer]

    def __len__(self) -> int:
        return len(self.meets)

    @cached_property
    def bands(self) -> Ints:
        return np.concatenate([np.arange(at.bands.start, at.bands.stop) for at in self.layers])

    def forward(self, table: Floats) -> list[Floats]:
        """The mass on each layer's states, given the (bands, nodes) chance of each band.

        The last entry is the prior of each class at each node.
        """
        masses: list[Floats] = [np.ones((1, table.shape[1]))]
        for layer in self.layers:
            masses.append(layer.advance(masses[-1], table[layer.bands]))
        return masses

    def joint(self, table: Floats) -> Floats:
        """(classes, block bands, nodes): the prior of being in the class and in the band."""
        masses = self.forward(table)
        nodes = table.shape[1]
        joint = np.empty((len(self), len(self.bands), nodes))
        done = 0
        for position, layer in enumerate(self.layers):
            weights = table[layer.bands]
            count = len(weights)
            held = (np.eye(count)[:, :, None] * weights).reshape(count, -1)
            mass = layer.advance(np.tile(masses[position], count), held)
            for later in self.layers[position + 1 :]:
                mass = later.advance(mass, np.tile(table[later.bands], count))
            joint[:, done : done + count] = mass.reshape(-1, count, nodes)
            done += count
        return joint


def build_block(required: Ints, bands: Bands, concepts: Ints, budget: int) -> Block | None:
    """The block of these concepts, or None as soon as it has more than `budget` classes."""
    items = np.flatnonzero(required[:, concepts].any(axis=1))
    asked = required[items]
    first, need_of = distinct(pack(asked[:, bands.concept] == bands.floor))
    needs = asked[first]
    met_in_band = pack((needs[:, bands.concept] <= bands.floor).T)
    states = pack(np.ones((1, len(needs)), dtype=bool))
    layers = []
    for concept in concepts:
        own = bands.of_concept[concept]
        reached = (met_in_band[own, None] & states).reshape(-1, states.shape[1])
        first, leads_to = distinct(reached)
        if len(first) > budget:
            return None
        layers.append(Layer(own, leads_to.reshape(-1, len(states)), len(first)))
        states = reached[first]
    meets = np.unpackbits(states.view(np.uint8), axis=1, count=len(needs)).view(bool)
    return Block(items, need_of, meets, layers)
