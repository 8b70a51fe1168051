"""Bands: the runs of levels on a concept that a bank's items cannot tell apart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rldm.engine.arrays import Bools, Floats, Ints

TOP_LEVEL = 6
LEVELS = np.arange(TOP_LEVEL + 1)


@dataclass(frozen=True)
class Bands:
    """The bands of every concept, numbered concept by concept from the lowest up."""

    is_floor: Bools  # (concepts, 7): the level is the lowest of a band
    top: int  # the highest level of the scale

    @classmethod
    def cut_by(cls, required: Ints, top: int = TOP_LEVEL) -> Bands:
        """The bands that (items, concepts) required levels make."""
        is_floor = (required[:, :, None] == LEVELS).any(axis=0)
        is_floor[:, 0] = True
        return cls(is_floor, top)

    def __len__(self) -> int:
        return len(self.floor)

    @cached_property
    def concept(self) -> Ints:
        return self.is_floor.nonzero()[0]

    @cached_property
    def floor(self) -> Ints:
        return self.is_floor.nonzero()[1]

    @cached_property
    def width(self) -> Ints:
        following = np.append(self.floor[1:], 0)
        return np.where(following == 0, self.top + 1, following) - self.floor

    @cached_property
    def of_concept(self) -> list[slice]:
        ends = self.is_floor.sum(axis=1).cumsum().tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    @cached_property
    def floor_of(self) -> Ints:
        """(concepts, 7): the floor of the band that holds each level."""
        return np.maximum.accumulate(self.is_floor * LEVELS, axis=1)

    @cached_property
    def ceiling_of(self) -> Ints:
        """(concepts, 7): the highest level of the band that holds each level."""
        ceiling = self.on_floors(self.floor + self.width - 1)
        return np.take_along_axis(ceiling, self.floor_of, axis=1).astype(np.intp)

    def on_floors(self, values: Floats | Ints) -> Floats:
        """(..., bands) to (..., concepts, 7): each band's value at its floor, 0 elsewhere."""
        placed = np.zeros((*values.shape[:-1], *self.is_floor.shape))
        placed[..., self.concept, self.floor] = values
        return placed

    def from_band_up(self, chances: Floats, band: int) -> Floats:
        """(..., bands) to (...): the chance of this band or a higher one on its concept."""
        return chances[..., band : self.of_concept[self.concept[band]].stop].sum(axis=-1).clip(0, 1)

    def spread(self, on_floors: Floats) -> Floats:
        """Share each band's probability evenly among its levels: (..., concepts, 7)."""
        concepts = np.arange(len(self.is_floor))[:, None]
        share = (self.top >= LEVELS) / (self.ceiling_of - self.floor_of + 1)
        return on_floors[..., concepts, self.floor_of] * share
