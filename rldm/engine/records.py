"""The values that pass between the parts of a fit."""

from dataclasses import dataclass
from typing import NamedTuple

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import TOP_LEVEL
from rldm.engine.models.schedule import Schedule


@dataclass(frozen=True)
class Problem:
    """What is fitted. Every item needs a concept, and every concept an item."""

    required: Ints  # (items, concepts) the Q-matrix of levels
    answers: Ints  # (learners, items): 1, 0 or EMPTY
    chance: Floats | None = None  # (items,) 1 / options, NaN where not known
    top: int = TOP_LEVEL
    credit: Floats | None = None  # as `answers`, with shares of full marks, for a ladder
    schedule: Schedule | None = None  # for a ladder; the answers' columns are then its askings


class Rates(NamedTuple):
    """Each item's chance of a right answer."""

    guess: Floats  # for a learner who misses one of its needs
    master: Floats  # for one who meets them all

    @property
    def slip(self) -> Floats:
        return 1 - self.master


class Tally(NamedTuple):
    """One figure for right answers and one for wrong ones, item by item."""

    right: Floats
    wrong: Floats


class Dina(NamedTuple):
    """A fit of the paper's family of models, in terms that hold for any subset of its items."""

    rates: Rates
    ideal: Bools | None = None  # (classes, items) under free shares: the classes with learners
    shares: Floats | None = None  # (classes,)


class Prior(NamedTuple):
    """What a population model says about a learner's bands before any answer is seen."""

    nodes: Floats  # (nodes,) the weight of each value of the common factor, if there is one
    table: Floats  # (bands, nodes) the chance of each band; concepts are independent at a node
    shares: Floats | None = None  # (classes,) if given, `table` only splits each class


class Expectations(NamedTuple):
    """The E-step's sufficient statistics, summed over learners."""

    loglik: float
    masters: Tally  # answers by those who meet the item's needs
    learners: Floats  # (classes,) under free shares; else empty


class Update(NamedTuple):
    """One part of the M-step, in that part's unconstrained coordinates."""

    gradient: Floats  # of the log-likelihood
    step: Floats  # the change that the M-step makes


class Posterior(NamedTuple):
    """What is known of each answer pattern once the parameters are fixed."""

    loglik: Floats  # (patterns,)
    bands: Floats  # (patterns, bands)
    mastery: Floats  # (patterns, items) the chance that the item's needs are met
    settled: bool = True  # false when independent sampling chains disagree
