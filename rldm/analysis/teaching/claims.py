"""What may be said of each learner on each concept. A learner's own answers come first."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import LEVELS, Bands
from rldm.model.diagnosis import Diagnosis

SURE = 0.8
ONE_SIDED = 0.9
NONE = len(LEVELS)  # no tested level lies above


class Kind(IntEnum):
    NOT_ASSESSED = 0
    SURE = 1  # one band
    BETWEEN = 2  # two neighbouring bands
    BOUNDED = 3  # one side of some level
    UNCLEAR = 4


class Verdict(IntEnum):
    NOT_ASSESSED = 0
    REACHED = 1
    NOT_YET = 2
    CHECK = 3


class Claim(NamedTuple):
    form: str  # a key of the section "claim" in words/sentences.toml
    level: int = 0
    other: int = 0  # a second level, in the forms that name two


def next_tested(bands: Bands) -> Ints:
    """(concepts, 7): the lowest tested level above each level, or NONE."""
    above = bands.ceiling_of + 1
    return np.where(above > bands.top, NONE, above)


def backed_by(right_at: Ints, wrong_at: Ints) -> tuple[Bools, Bools]:
    """For each level: whether a right answer is at or above it, and a wrong one at or below."""
    right = np.flip(np.logical_or.accumulate(np.flip(right_at > 0, 2), axis=2), 2)
    right[:, :, 0] = True
    return right, np.logical_or.accumulate(wrong_at > 0, axis=2)


def backed(diagnosis: Diagnosis) -> tuple[Bools, Bools]:
    """(learners, concepts, 7): whether answers and level both back each level, and its denial."""
    right, wrong = backed_by(diagnosis.right_at, diagnosis.wrong_at)
    within = np.maximum(diagnosis.level, 0)[:, :, None] >= LEVELS
    return right & within, wrong & ~within


def verdicts(diagnosis: Diagnosis, targets: Ints) -> Ints:
    """(learners, concepts) verdicts on a tested level of each concept."""
    at = slice(None), np.arange(len(targets)), targets
    reached, (right, wrong) = diagnosis.reached[at], backed(diagnosis)
    return np.select(
        [~diagnosis.assessed, (reached >= SURE) & right[at], (reached <= 1 - SURE) & wrong[at]],
        [Verdict.NOT_ASSESSED, Verdict.REACHED, Verdict.NOT_YET],
        Verdict.CHECK,
    )


@dataclass(frozen=True, eq=False)
class Claims:
    """(learners, concepts) arrays."""

    diagnosis: Diagnosis
    kind: Ints
    other: Ints  # the second band's floor, where the kind is BETWEEN
    at_least: Ints  # the highest level surely reached
    not_shown: Ints  # the lowest level surely not reached, or NONE

    @classmethod
    def of(cls, diagnosis: Diagnosis) -> Claims:
        bands, level = diagnosis.bands, np.maximum(diagnosis.floor, 0)
        concepts, following = np.arange(len(diagnosis.concepts)), next_tested(bands)
        right, wrong = backed(diagnosis)

        def pick(table: Floats | Bools, at: Ints, beyond: float) -> Floats:
            inside = np.take_along_axis(table, at.clip(0, NONE - 1)[:, :, None], axis=2)[:, :, 0]
            return np.where((at < 0) | (at >= NONE), beyond, inside)

        # Levels above a learner's own hardest question are one band for them, whatever others sat.
        hardest = diagnosis.hardest[:, :, None]
        on_floors = np.where(
            hardest == LEVELS, diagnosis.reached, diagnosis.on_floors * (hardest > LEVELS)
        )
        above = np.where(level < diagnosis.hardest, following[concepts, level], NONE)
        below = np.where(level > 0, bands.floor_of[concepts, level - 1], -1)
        own, up, down = (pick(on_floors, at, 0) for at in (level, above, below))
        supported = (pick(right, level, 1) > 0) & (pick(wrong, above, 1) > 0)
        repeated = diagnosis.right_at.sum(axis=2) > 1  # one right answer may be luck
        other = np.where(up > down, above, below)
        second = np.maximum(up, down)
        tested = bands.is_floor & (LEVELS > 0)
        at_least = (LEVELS * (tested & right & (diagnosis.reached >= ONE_SIDED))).max(axis=2)
        at_least *= repeated
        denied = tested & wrong & (diagnosis.reached <= 1 - ONE_SIDED)
        not_shown = np.where(denied, LEVELS, NONE).min(axis=2)
        kind = np.select(
            [
                ~diagnosis.assessed,
                supported & (own >= SURE) & (repeated | (level == 0)),
                supported & (own + second >= SURE) & (own >= second),
                (at_least > 0) | (not_shown < NONE),
            ],
            [Kind.NOT_ASSESSED, Kind.SURE, Kind.BETWEEN, Kind.BOUNDED],
            Kind.UNCLEAR,
        )
        return cls(diagnosis, kind, other, at_least, not_shown)

    def claim(self, learner: int, concept: int) -> Claim | None:
        """None where the learner answered nothing on the concept."""
        at, diagnosis = (learner, concept), self.diagnosis
        kind, level = self.kind[at], diagnosis.floor[at]
        if kind == Kind.NOT_ASSESSED:
            return None
        if kind == Kind.SURE:
            return self._sure(concept, level, diagnosis.hardest[at])
        if kind == Kind.BETWEEN and diagnosis.bank.scale.is_binary:
            return Claim("between_shown" if level else "between_unshown")
        if kind == Kind.BETWEEN:
            form = "between_low" if level == 0 else "between" if self.other[at] else "between_high"
            return Claim(form, level, self.other[at])
        low, high = self.at_least[at], self.not_shown[at]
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
