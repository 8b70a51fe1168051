"""Several raters' levels for the same items and concepts, and what was decided between them."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from rldm import limits
from rldm.engine.arrays import Bools, Ints
from rldm.errors import RldmError
from rldm.model.scale import BLOOM, Scale
from rldm.model.text import folded, repeated

GAP = -1
UNNAMED = "Unnamed concept"  # of ratings that name none
type Unit = tuple[str, str]  # an item and a concept
type Sheets = Mapping[str, Mapping[Unit, int]]  # by rater; GAP for a row that was left empty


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
        if twice := repeated(map(folded, self.raters)):
            raise RldmError(f'Two raters are called "{twice[0]}". Give each a name of their own.')
        limits.require_within(len(self.raters), limits.in_force().raters, "raters", "The ratings")
        most = limits.in_force().rated_cells
        limits.require_within(len(self.units), most, "items and concepts", "The ratings")

    @classmethod
    def of(cls, sheets: Sheets, scale: Scale, decisions: Mapping[Unit, Decision] = {}) -> Ratings:
        """A unit that a rater's sheet lacks is a gap."""
        units = tuple(dict.fromkeys(unit for own in sheets.values() for unit in own))
        raters = tuple(sorted(sheets))
        levels = np.array(
            [[sheets[who].get(unit, GAP) for who in raters] for unit in units], np.int8
        )
        kept = {unit: decisions[unit] for unit in units if unit in decisions}
        return cls(units, raters, levels.reshape(len(units), len(raters)), scale, kept)

    @property
    def sheets(self) -> dict[str, dict[Unit, int]]:
        columns = zip(self.raters, self.levels.T.tolist(), strict=True)
        return {rater: dict(zip(self.units, own, strict=True)) for rater, own in columns}

    @property
    def has_pairs(self) -> bool:
        return bool(((self.levels != GAP).sum(axis=1) > 1).any())

    def compared(self) -> Ratings:
        """Without the rows that everyone left empty. It takes two ratings of something."""
        if not self.has_pairs:
            raise RldmError(
                "No item and concept has two ratings, so there is no agreement to measure. Give "
                "the sheets of two or more raters, on the same items."
            )
        return self._only((self.levels != GAP).any(axis=1))

    def _only(self, kept: Bools) -> Ratings:
        return replace(self, units=tuple(compress(self.units, kept)), levels=self.levels[kept])

    def with_sheets(self, sheets: Sheets) -> Ratings:
        """They replace those of raters with the same names. Every decision stays."""
        names = set(map(folded, sheets))
        rest = self.without([rater for rater in self.raters if folded(rater) in names])
        return Ratings.of(completed({**rest.sheets, **sheets}), self.scale, self.decisions)

    def without(self, raters: Collection[str]) -> Ratings:
        """And without the concepts that only they had added, unless those were decided."""
        gone = np.isin(self.raters, list(raters))
        added = (self.levels[:, gone] > 0).any(axis=1) & (self.levels[:, ~gone] <= 0).all(axis=1)
        added &= (self.levels[:, ~gone] == 0).any(axis=1)
        added &= np.array([unit not in self.decisions for unit in self.units], dtype=bool)
        rest = replace(
            self, raters=tuple(compress(self.raters, ~gone)), levels=self.levels[:, ~gone]
        )
        return rest._only(~added & bool(rest.raters))

    def with_rater_renamed(self, old: str, new: str) -> Ratings:
        if not (new := " ".join(new.split())):
            raise RldmError("A rater needs a name.")
        return replace(self, raters=tuple(new if each == old else each for each in self.raters))

    def renamed(self, items: Mapping[str, str] = {}, concepts: Mapping[str, str] = {}) -> Ratings:
        """Where two units become one, each rater's higher level stands."""
        sheets = {rater: respelt(own, items, concepts) for rater, own in self.sheets.items()}
        decisions = sorted(self.decisions.items(), key=lambda each: each[1].level)
        return Ratings.of(
            sheets, self.scale, {_named(unit, items, concepts): own for unit, own in decisions}
        )

    def decided(self, decisions: Mapping[Unit, Decision | None]) -> Ratings:
        merged = {**self.decisions, **decisions}
        return replace(self, decisions={unit: each for unit, each in merged.items() if each})


def _named(unit: Unit, items: Mapping[str, str], concepts: Mapping[str, str]) -> Unit:
    def name(own: str, names: Mapping[str, str]) -> str:
        return next((new for old, new in names.items() if folded(old) == folded(own)), own)

    return name(unit[0], items), name(unit[1], concepts)


def respelt(
    sheet: Mapping[Unit, int], items: Mapping[str, str], concepts: Mapping[str, str]
) -> dict[Unit, int]:
    found: dict[Unit, int] = {}
    for unit, level in sheet.items():
        own = _named(unit, items, concepts)
        found[own] = max(level, found.get(own, GAP))
    return found


def completed(sheets: Sheets) -> Sheets:
    """A rater who rated an item, and has no row for a concept of it, found that one not needed."""
    added = [unit for own in sheets.values() for unit, level in own.items() if level > 0]
    found = {}
    for rater, own in sheets.items():
        rated = {item for (item, concept), level in own.items() if level > 0 and concept != UNNAMED}
        found[rater] = {
            **own,
            **{
                unit: 0
                for unit in added
                if unit[0] in rated and unit[1] != UNNAMED and unit not in own
            },
        }
    return found


def spelling_key(name: str) -> str:
    """The same for Q1 and Q01, and for Fraction and Fractions."""
    return re.sub(r"(?<!\d)0+(?=\d)|(?<!\d)\W|\W(?!\d)|s$", "", folded(name))


def meant_by(name: str, known: Iterable[str]) -> str | None:
    """The known name of which this one looks like another spelling."""
    return next((each for each in known if spelling_key(each) == spelling_key(name)), None)
