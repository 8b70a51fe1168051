"""The DINA item: right with 1 − slip for whoever meets its needs, and with the guess for the rest.

With R and W the expected numbers of right and wrong answers behind a rate p, the M-step maximises
R log p + W log(1 − p), which gives p = R / (R + W).

The optimiser sees a rate as an angle whose squared sine it is. A rate of 0 or 1, where maximum
likelihood often ends, is then an ordinary smooth maximum and not a wall that EM creeps towards.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from rldm.engine.arrays import Floats
from rldm.engine.records import Rates, Tally, Update

MARGIN = 1e-7  # no answer is ever impossible


class ItemModel(Protocol):
    def coordinates(self, rates: Rates) -> Floats: ...

    def rates(self, coordinates: Floats) -> Rates: ...

    def m_step(self, coordinates: Floats, masters: Tally, totals: Tally) -> Update: ...


class LogRates(NamedTuple):
    """(2, items) arrays: for a right answer, then for a wrong one."""

    guesser: Floats  # the log chance of that answer from one who misses the needs
    odds: Floats  # the log of how much likelier it is from a master


def log_rates(rates: Rates) -> LogRates:
    guesser, master = np.log([(rate, 1 - rate) for rate in rates])
    return LogRates(guesser, master - guesser)


def _rate(angle: Floats) -> Floats:
    return (0.5 - MARGIN) * -np.cos(2 * angle) + 0.5


def _angle(rate: Floats) -> Floats:
    return np.arcsin(np.sqrt(rate))


class MaximumLikelihood:
    """The coordinates are the angles of the guesses, then of the masters' rates."""

    def coordinates(self, rates: Rates) -> Floats:
        return _angle(np.concatenate(rates))

    def rates(self, coordinates: Floats) -> Rates:
        return Rates(*_rate(coordinates).reshape(2, -1))

    def m_step(self, coordinates: Floats, masters: Tally, totals: Tally) -> Update:
        right, wrong = (
            np.concatenate([np.maximum(everyone - own, 0), own])
            for everyone, own in zip(totals, masters, strict=True)
        )
        rate, turn = _rate(coordinates), np.sin(2 * coordinates)
        # The trace of the old rate keeps it where nobody is expected to inform it.
        step = _angle((right + MARGIN * rate) / (right + wrong + MARGIN)) - _angle(rate)
        return Update((right / rate - wrong / (1 - rate)) * turn, np.where(turn < 0, -step, step))


@dataclass(frozen=True)
class Fixed:
    """Rates known from a calibration."""

    known: Rates

    def coordinates(self, rates: Rates) -> Floats:
        return np.empty(0)

    def rates(self, coordinates: Floats) -> Rates:
        return self.known

    def m_step(self, coordinates: Floats, masters: Tally, totals: Tally) -> Update:
        return Update(coordinates, coordinates)
