"""Population models with no common factor: the paper's uniform one, and free shares."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from rldm.engine.arrays import Floats, distinct, pack
from rldm.engine.bands import Bands
from rldm.engine.classes import Block
from rldm.engine.steps import Move, Parameters, Prior

ONE_NODE = np.ones(1)
# A class expected to hold less than this much of a learner is treated as empty.
EXTINCT = 1e-3
# An empty class returns, with this much of a learner, when EM would grow it by this
# much over the square root of the number of learners.
REVIVED = 0.05
WORTH_REVIVING = 0.1


class Population(Protocol):
    @property
    def free_parameters(self) -> int: ...

    def start(self) -> Floats: ...

    def prior(self, coordinates: Floats) -> Prior: ...

    def move(self, coordinates: Floats, prior: Prior, learners: Floats) -> Move: ...

    def describe(self, rates: Floats, coordinates: Floats) -> Parameters: ...

    def recall(self, known: Parameters) -> Floats:
        """The coordinates that `describe` turned into `known`."""


@dataclass(frozen=True)
class Uniform:
    """Every profile of levels is equally likely, so a band weighs what it is wide."""

    bands: Bands
    free_parameters = 0

    def start(self) -> Floats:
        return np.empty(0)

    def prior(self, coordinates: Floats) -> Prior:
        return Prior(ONE_NODE, self.bands.width[:, None] / (self.bands.top + 1))

    def move(self, coordinates: Floats, prior: Prior, learners: Floats) -> Move:
        return Move(0.0, coordinates, coordinates)

    def describe(self, rates: Floats, coordinates: Floats) -> Parameters:
        return Parameters(rates)

    def recall(self, known: Parameters) -> Floats:
        return self.start()


@dataclass(frozen=True)
class FreeShares:
    """A free share for each class, split evenly over its profiles of bands.

    The coordinates are square roots of shares, so that an empty class is a smooth maximum.
    """

    bands: Bands
    block: Block
    learners: float

    @cached_property
    def classes(self) -> int:
        return len(self.block)

    @property
    def free_parameters(self) -> int:
        """One share for each profile of bands, as R's CDM and GDINA count them."""
        return int(np.prod(self.bands.is_floor.sum(axis=1).astype(object))) - 1

    @cached_property
    def _least(self) -> float:
        return min(EXTINCT / self.learners, 0.01 / self.classes)

    @cached_property
    def _table(self) -> Floats:
        return np.ones((len(self.bands), 1))

    def start(self) -> Floats:
        return np.full(self.classes, self.classes**-0.5)

    def prior(self, coordinates: Floats) -> Prior:
        shares = coordinates * coordinates
        shares *= shares > self._least * shares.sum()
        return Prior(ONE_NODE, self._table, shares / shares.sum())

    def move(self, coordinates: Floats, prior: Prior, learners: Floats) -> Move:
        size = coordinates @ coordinates
        target = np.copysign(np.sqrt(learners * (size / self.learners)), coordinates)
        gradient = np.divide(learners, coordinates, out=np.zeros(self.classes), where=learners > 0)
        gradient -= coordinates * (self.learners / size)
        return Move(0.0, 2 * gradient, target - coordinates)

    def describe(self, rates: Floats, coordinates: Floats) -> Parameters:
        shares = coordinates**2 / (coordinates @ coordinates)
        alive = np.flatnonzero(shares > self._least)
        ideal = self.block.meets[alive][:, self.block.need_of]
        return Parameters(rates, ideal=ideal, shares=shares[alive])

    def recall(self, known: Parameters) -> Floats:
        assert known.ideal is not None and known.shares is not None
        own = self.block.meets[:, self.block.need_of]
        _, kind = distinct(pack(np.vstack([own, known.ideal])))
        shares = np.bincount(kind[len(own) :], known.shares, minlength=kind.max() + 1)
        return np.sqrt(shares[kind[: len(own)]])

    def revived(self, shares: Floats, pull: Floats) -> Floats | None:
        """Coordinates that give back a share to each class that deserves one, if any does."""
        growing = pull > 1 + WORTH_REVIVING / np.sqrt(self.learners)
        deserving = growing & (shares * self.learners < REVIVED)
        if not deserving.any():
            return None
        return np.sqrt(np.where(deserving, REVIVED / self.learners, shares))
