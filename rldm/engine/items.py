"""Item models: how slip and guess follow from the expected counts.

Rates are (2, items) arrays of the chance of a right answer: first for a learner who misses the
item's need (the guess), then for one who meets it (1 - slip). The optimiser sees a rate as an angle
whose squared sine it is. A rate of 0 or 1, where maximum likelihood often ends, is then an ordinary
smooth maximum and not a wall that EM creeps towards.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import expit, logit

from rldm.engine.arrays import Floats
from rldm.engine.steps import Move

MARGIN = 1e-7  # no answer is ever impossible

USUAL_RATES = np.array([[0.2], [0.85]])  # what a test is expected to be like before it is sat
USUAL_WEIGHT = np.array([[12.0], [24.0]])  # in answers
# The Beta priors' weight, in answers, is learnt under a Gamma prior of this mode and shape.
WEIGHT_MODE = 12.0
WEIGHT_SHAPE = 2.0
INFORMATIVE_SHARE = 0.5  # of an item's answers, for each of its two rates


class ItemModel(Protocol):
    def coordinates(self, rates: Floats) -> Floats: ...

    def rates(self, coordinates: Floats) -> Floats: ...

    def move(self, coordinates: Floats, rates: Floats, masters: Floats, totals: Floats) -> Move: ...


def log_rates(rates: Floats) -> tuple[Floats, Floats]:
    """For right and for wrong answers: a guesser's log chance, and a master's log odds over it."""
    logs = np.log([rates, 1 - rates])
    return logs[:, 0], logs[:, 1] - logs[:, 0]


def _share(angle: Floats) -> Floats:
    return (0.5 - MARGIN) * -np.cos(2 * angle) + 0.5


def _angle(share: Floats) -> Floats:
    return np.arcsin(np.sqrt(share))


def _answers(masters: Floats, totals: Floats) -> Floats:
    """(right or wrong, guesser or master, items) expected numbers of answers."""
    answers = np.empty((2, *masters.shape))
    np.maximum(totals - masters, 0, out=answers[:, 0])
    answers[:, 1] = masters
    return answers


def _towards(angle: Floats, share: Floats, slope: Floats, target: Floats, log_prior: float) -> Move:
    """The move from `share` to `target`, in angles, given the objective's slope in `share`."""
    turn = np.sin(2 * angle)
    step = (_angle(target) - _angle(share)).ravel()
    return Move(log_prior, slope.ravel() * turn, np.where(turn < 0, -step, step))


class MaximumLikelihood:
    """Each slip and guess is whatever fits the answers best."""

    def coordinates(self, rates: Floats) -> Floats:
        return _angle(rates).ravel()

    def rates(self, coordinates: Floats) -> Floats:
        return _share(coordinates).reshape(2, -1)

    def move(self, coordinates: Floats, rates: Floats, masters: Floats, totals: Floats) -> Move:
        right, wrong = _answers(masters, totals)
        slope = right / rates - wrong / (1 - rates)
        # The trace of the old rate keeps it where nobody is expected to inform it.
        target = (right + MARGIN * rates) / (right + wrong + MARGIN)
        return _towards(coordinates, rates, slope, target, 0.0)


@dataclass(frozen=True)
class Fixed:
    """Rates known from a calibration."""

    known: Floats

    def coordinates(self, rates: Floats) -> Floats:
        return np.empty(0)

    def rates(self, coordinates: Floats) -> Floats:
        return self.known

    def move(self, coordinates: Floats, rates: Floats, masters: Floats, totals: Floats) -> Move:
        return Move(0.0, coordinates, coordinates)


def _divergence(centre: Floats, rates: Floats) -> Floats:
    return centre * np.log(centre / rates) + (1 - centre) * np.log((1 - centre) / (1 - rates))


@dataclass(frozen=True)
class SharedBeta:
    """Rates under Beta priors whose centre and weight the test's items share, and so reveal.

    The coordinates are the guess and the master's share of the room above it, which keeps
    guess < 1 - slip.
    """

    chance: Floats  # (items,) 1 / options, where the guess is centred; NaN where not known

    def coordinates(self, rates: Floats) -> Floats:
        return _angle(self._shares(rates)).ravel()

    def rates(self, coordinates: Floats) -> Floats:
        guess, room = _share(coordinates).reshape(2, -1)
        return np.array([guess, guess + (1 - MARGIN - guess) * room])

    @staticmethod
    def _shares(rates: Floats) -> Floats:
        return np.array([rates[0], np.clip((rates[1] - rates[0]) / (1 - rates[0]), 0, 1)])

    def prior(self, rates: Floats, answers: float) -> tuple[Floats, Floats, float]:
        """The likeliest (2, items) centres and (2, 1) weights, and the log prior under them.

        `answers` is the mean number of answers to an item.
        """
        learnt = np.array([np.isnan(self.chance), np.ones(len(self.chance))])
        pooled = (logit(rates) * learnt).sum(axis=1, keepdims=True)
        members = learnt.sum(axis=1, keepdims=True)
        anchor = USUAL_WEIGHT / WEIGHT_MODE
        mean = expit((pooled + anchor * logit(USUAL_RATES)) / (members + anchor))
        centre = np.where(learnt, mean, self.chance)
        scatter = _divergence(centre, rates).sum(axis=1, keepdims=True)
        scatter += anchor * _divergence(mean, USUAL_RATES) + WEIGHT_SHAPE / WEIGHT_MODE
        # Laplace's approximation to integrating the rates out stops the weight from running to
        # infinity. The best weight is then the root of a quadratic.
        half, seen = len(self.chance) / 2, INFORMATIVE_SHARE * answers
        linear = scatter * seen - WEIGHT_SHAPE
        root = np.sqrt(linear**2 + 4 * scatter * seen * (half + WEIGHT_SHAPE))
        weight = (root - linear) / (2 * scatter)
        log_prior = (half + WEIGHT_SHAPE) * np.log(weight) - half * np.log(weight + seen)
        return centre, weight, float((log_prior - weight * scatter).sum())

    def move(self, coordinates: Floats, rates: Floats, masters: Floats, totals: Floats) -> Move:
        centre, weight, log_prior = self.prior(rates, totals.sum() / totals.shape[1])
        right, wrong = _answers(masters, totals)
        right += weight * centre
        wrong += weight * (1 - centre)
        target = right / (right + wrong)
        crossed = target[0] > target[1]
        if crossed.any():
            target[:, crossed] = (right.sum(axis=0) / (right + wrong).sum(axis=0))[crossed]
        shares = self._shares(rates)
        slope = right / rates - wrong / (1 - rates)
        slope = np.array([slope[0] + slope[1] * (1 - shares[1]), slope[1] * (1 - shares[0])])
        return _towards(coordinates, shares, slope, self._shares(target), log_prior)
