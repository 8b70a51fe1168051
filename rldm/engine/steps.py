"""The values that pass between the parts of a fit."""

from typing import NamedTuple

from rldm.engine.arrays import Bools, Floats


class Prior(NamedTuple):
    """What a population model says about a learner before any answer is seen."""

    nodes: Floats  # (nodes,) the weight of each value of the common factor
    table: Floats  # (bands, nodes) the chance of each band; concepts are independent at a node
    shares: Floats | None = None  # (classes,) if given, `table` only splits each class


class Counts(NamedTuple):
    """What an E-step expects, summed over learners."""

    loglik: float
    masters: Floats  # (2, items) right and wrong answers by those who meet the item's need
    population: Floats  # (bands, nodes) learners, or (classes,) under free shares


class Move(NamedTuple):
    """One part of the model's M-step, in that part's unconstrained coordinates."""

    log_prior: float
    gradient: Floats  # of log-likelihood + log prior
    step: Floats  # the change that the M-step makes


class Posterior(NamedTuple):
    """What is known of each answer pattern once the parameters are fixed."""

    loglik: Floats  # (patterns,)
    bands: Floats  # (patterns, bands)
    mastery: Floats  # (patterns, items) the chance that the item's need is met
    settled: bool = True  # false when independent sampling chains disagree


class Parameters(NamedTuple):
    """A fitted model, in terms that hold for any subset of its items."""

    rates: Floats  # (2, items) the guess, then 1 - slip
    thresholds: Floats | None = None  # (concepts, 7) under a common factor, at band floors
    loading: float | None = None
    ideal: Bools | None = None  # (classes, items) under free shares: the classes with learners
    shares: Floats | None = None  # (classes,)
