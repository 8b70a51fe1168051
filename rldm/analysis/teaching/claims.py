"""What may be said of a learner's level on a concept. It never goes beyond their verdicts."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from rldm.analysis.teaching.verdicts import SURE, settled
from rldm.engine import levels
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import LEVELS, Bands
from rldm.model.diagnosis import Diagnosis

NONE = len(LEVELS)  # no tested level lies above


class Kind(IntEnum):
    NOT_ASSESSED = 0
    SURE = 1  # one band
    BETWEEN = 2  # two neighbouring bands
    BOUNDED = 3  # one side of some level
    UNCLEAR = 4


class Claim(NamedTuple):
    form: str  # a key of the section "claim" in words/sentences.toml
    level: int = 0
    other: int = 0  # a second level, in the forms that name two


def next_tested(bands: Bands) -> Ints:
    """(concepts, 7): the lowest tested level above each level, or NONE."""
    above = bands.ceiling_of + 1
    return np.where(above > bands.top, NONE, above)


@dataclass(frozen=True, eq=False)
class Claims:
    """(learners, concepts) arrays."""

    diagnosis: Diagnosis
    kind: Ints
    other: Ints  # the second band's floor, where the kind is BETWEEN
    at_least: Ints  # the highest level with the verdict "reached"
    not_shown: Ints  # the lowest with "not yet", or NONE
    repeated: Bools  # whether there are two right answers, as one may be luck

    @classmethod
    def of(cls, diagnosis: Diagnosis) -> Claims:
        bands, level = diagnosis.bands, np.maximum(diagnosis.floor, 0)
        concepts, following = np.arange(len(diagnosis.concepts)), next_tested(bands)
        reached, not_yet = settled(diagnosis)
        at_least, not_shown = levels.highest(reached), np.where(not_yet, LEVELS, NONE).min(axis=2)

        def pick(table: Floats, at: Ints) -> Floats:
            inside = np.take_along_axis(table, at.clip(0, NONE - 1)[:, :, None], axis=2)[:, :, 0]
            return np.where((at < 0) | (at >= NONE), 0, inside)

        def next_up(floor: Ints) -> Ints:
            return np.where(floor < diagnosis.hardest, following[concepts, floor], NONE)

        # Levels above a learner's own hardest question are one band for them, whatever others sat.
        hardest = diagnosis.hardest[:, :, None]
        on_floors = np.where(
            hardest == LEVELS, diagnosis.reached, diagnosis.on_floors * (hardest > LEVELS)
        )
        # The verdicts leave open the bands from `at_least` up to `not_shown`.
        is_one_band = next_up(at_least) >= not_shown
        is_two_bands = ~is_one_band & (next_up(next_up(at_least).clip(0, NONE - 1)) >= not_shown)
        other = np.where(level == at_least, next_up(level), at_least)
        likeliest, second = pick(on_floors, level), pick(on_floors, other)
        repeated = diagnosis.right_at.sum(axis=2) > 1
        kind = np.select(
            [
                ~diagnosis.assessed,
                is_one_band & (likeliest >= SURE) & (repeated | (level == 0)),
                is_two_bands & (likeliest >= second) & (level <= next_up(at_least)),
                (at_least > 0) | (not_shown < NONE),
            ],
            [Kind.NOT_ASSESSED, Kind.SURE, Kind.BETWEEN, Kind.BOUNDED],
            Kind.UNCLEAR,
        )
        return cls(diagnosis, kind, other, at_least, not_shown, repeated)

    def claim(self, learner: int, concept: int) -> Claim | None:
        """None where the learner answered nothing on the concept."""
        at, diagnosis = (learner, concept), self.diagnosis
        kind, level = self.kind[at], diagnosis.floor[at]
        if kind == Kind.NOT_ASSESSED:
            return None
        if kind == Kind.SURE:
            return self._sure(concept, level, diagnosis.hardest[at])
        if kind != Kind.UNCLEAR and diagnosis.bank.scale.is_binary:
            return Claim("between_shown" if level else "between_unshown")
        if kind == Kind.BETWEEN:
            form = "between_low" if level == 0 else "between" if self.other[at] else "between_high"
            return Claim(form, level, self.other[at])
        low, high = self.at_least[at], self.not_shown[at]
        if low and not self.repeated[at]:
            return Claim("at_least_probably", low)
        if low and high < NONE:
            return Claim("within", low, high)
        if low:
            return Claim("at_least_or" if level > low else "at_least", low, level)
        if high == NONE:
            return Claim("unclear")
        has_lower = diagnosis.bands.floor_of[concept, high - 1] > 0
        return Claim("not_shown_unsure" if has_lower else "not_shown", high)

    def _sure(self, concept: int, level: int, hardest_answered: int) -> Claim:
        diagnosis, scale = self.diagnosis, self.diagnosis.bank.scale
        if level == hardest_answered < diagnosis.required[:, concept].max():
            return Claim("own_top", level)
        past_band = diagnosis.bands.ceiling_of[concept, level] + 1
        if past_band == level + 1 or level == len(scale.levels):
            return Claim("sure", level)
        if level == 0:
            return Claim("bottom", past_band)
        return Claim("top" if past_band > scale.top else "sure_gap", level, level + 1)
