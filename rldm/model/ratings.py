"""Several raters' levels for the same items and concepts, and what was decided between them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.scale import BLOOM, Scale

GAP = -1
UNNAMED = "Unnamed concept"  # of ratings that name none
Unit = tuple[str, str]  # an item and a concept


class Decision(NamedTuple):
    level: int
    note: str = ""


@dataclass(frozen=True, eq=False)
class Ratings:
    units: tuple[Unit, ...]
    raters: tuple[str, ...]
    levels: Ints  # (units, raters), or GAP
    scale: Scale = BLOOM
    decisions: Mapping[Unit, Decision] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.levels.shape != (len(self.units), len(self.raters)):
            raise RldmError("Expected a level or a gap for each rater on each item and concept.")
        if not np.isin(self.levels, range(GAP, len(self.scale.names))).all():
            raise RldmError(f"A rating is not a level of {self.scale.title}.")
        if not ((self.levels != GAP).sum(axis=1) > 1).any():
            raise RldmError(
                "No item and concept has two ratings, so there is no agreement to measure. Give "
                "the sheets of two or more raters, on the same items."
            )

    def decided(self, decisions: Mapping[Unit, Decision | None]) -> "Ratings":
        merged = {**self.decisions, **decisions}
        return replace(self, decisions={unit: each for unit, each in merged.items() if each})
