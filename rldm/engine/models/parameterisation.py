"""Coordinates for a ladder's parameters, as the variational fit needs them."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rldm.engine.arrays import Floats
from rldm.engine.models.block_diagonal import BlockDiagonal
from rldm.engine.models.ladder import Ladder, Scores
from rldm.engine.models.needs import Needs


class Parameterisation(Protocol):
    """Coordinates for some or all of a ladder's parameters. `x` is (coordinates, draws)."""

    @property
    def needs(self) -> Needs: ...

    @property
    def start(self) -> Floats: ...

    def log_density(self, x: Floats) -> tuple[float, Floats]: ...

    def precision(self, x: Floats) -> BlockDiagonal: ...

    def ladder(self, x: Floats) -> Ladder: ...

    def summarised(self, x: Floats) -> Ladder: ...

    def chain(self, x: Floats, ladder: Ladder, scores: Scores) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Calibrated:
    """No coordinates: the ladder is known."""

    known: Ladder

    @property
    def needs(self) -> Needs:
        return self.known.needs

    @property
    def start(self) -> Floats:
        return np.empty(0)

    def log_density(self, x: Floats) -> tuple[float, Floats]:
        return 0.0, self.start

    def precision(self, x: Floats) -> BlockDiagonal:
        return BlockDiagonal([])

    def ladder(self, x: Floats) -> Ladder:
        """Each draw of what is learnt goes with one of the calibration's, in turn."""
        return self.known.draws(np.arange(x.shape[1]) % len(self.known))

    summarised = ladder

    def chain(self, x: Floats, ladder: Ladder, scores: Scores) -> Floats:
        return np.empty((0, *scores.loading.shape))
