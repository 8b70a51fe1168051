"""Population models over classes of profiles: the paper's uniform one, and free shares."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from rldm.engine.arrays import Floats, distinct, pack
from rldm.engine.bands import Bands
from rldm.engine.inference.profile_classes import Block
from rldm.engine.records import Dina, Prior, Rates, Update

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

    def m_step(self, coordinates: Floats, learners: Floats) -> Update: ...

    def describe(self, rates: Rates, coordinates: Floats) -> Dina: ...

    def recall(self, known: Dina) -> Floats:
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

    def m_step(self, coordinates: Floats, learners: Floats) -> Update:
        return Update(coordinates, coordinates)

    def describe(self, rates: Rates, coordinates: Floats) -> Dina:
        return Dina(rates)

    def recall(self, known: Dina) -> Floats:
        return self.start()


@dataclass(frozen=True)
class FreeShares:
    """A free share for each class, split evenly over its profiles of bands.

    The M-step maximises Σ expected learners × log share, which gives each class its own fraction.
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

    def m_step(self, coordinates: Floats, learners: Floats) -> Update:
        size = coordinates @ coordinates
        target = np.copysign(np.sqrt(learners * (size / self.learners)), coordinates)
        gradient = np.divide(learners, coordinates, out=np.zeros(self.classes), where=learners > 0)
        gradient -= coordinates * (self.learners / size)
        return Update(2 * gradient, target - coordinates)

    def describe(self, rates: Rates, coordinates: Floats) -> Dina:
        shares = coordinates**2 / (coordinates @ coordinates)
        alive = np.flatnonzero(shares > self._least)
        ideal = self.block.meets[alive][:, self.block.need_of]
        return Dina(rates, ideal=ideal, shares=shares[alive])

    def recall(self, known: Dina) -> Floats:
        assert known.ideal is not None and known.shares is not None
        own = self.block.meets[:, self.block.need_of]
        _, kind = distinct(pack(np.vstack([own, known.ideal])))
        shares = np.bincount(kind[len(own) :], known.shares, minlength=kind.max() + 1)
        return np.sqrt(shares[kind[: len(own)]])

    def revived(self, shares: Floats, growth: Floats) -> Floats | None:
        """Coordinates that give back a share to each class that deserves one, if any does."""
        growing = growth > 1 + WORTH_REVIVING / np.sqrt(self.learners)
        deserving = growing & (shares * self.learners < REVIVED)
        if not deserving.any():
            return None
        return np.sqrt(np.where(deserving, REVIVED / self.learners, shares))
