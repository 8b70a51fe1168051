"""What the text of one cell is: a mark, a sign for no answer, or something else."""

import re
from collections.abc import Sequence
from enum import IntEnum
from statistics import median
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Floats, Ints
from rldm.model.numbers import grouped_number, number
from rldm.model.responses import TICK, TRUTH_MARKS
from rldm.model.text import folded
from rldm.readers.files.grid import Grid

NOT_GRADED = "not yet graded"
NOT_GRADED_ADVICE = (
    "it is probably not graded yet, and does not count. Grade it, and export the results again."
)
ABSENT = {"abs", "absent"}
_NO_ANSWER = {"-", "–", "—", "--", ".", "[]", "<unanswered>", "blank", "(blank)", "omitted"}
_NO_MARK = _NO_ANSWER | ABSENT | {"", "na", "n/a", "#n/a", "nan", "null", "?", "missing"}
_NOT_MARKED = {"ex", "excused", "exempt", "requires grading", "needs grading", NOT_GRADED}
# Wingdings draws a tick for ü, and a cross for û.
_TICKS = {"ü", "✓", "✔", "☑", "✅", "√", "✔️", "right", "correct", "richtig"}
_CROSSES = {"û", "✗", "✘", "✕", "×", "☒", "❌", "x", "wrong", "incorrect", "falsch"}
_OUT_OF = re.compile(r"(\S+?)\s*/\s*([\d.,]+)")


class CellKind(IntEnum):
    BLANK = 0
    UNMARKED = 1
    NUMBER = 2
    SYMBOL = 3  # a tick or a cross
    TRUTH = 4
    SHARE = 5  # "3 / 4" or "75%"
    TEXT = 6


class Mark(NamedTuple):
    kind: CellKind
    value: float = np.nan
    out_of: float = np.nan  # as the cell itself says


def mark_in(text: str) -> Mark:
    if (value := number(text)) is not None or (value := grouped_number(text)) is not None:
        return Mark(CellKind.NUMBER, value)
    word = folded(text)
    if word in _NO_MARK or word in _NOT_MARKED:
        return Mark(CellKind.BLANK if word in _NO_MARK else CellKind.UNMARKED)
    if word in _TICKS or word in _CROSSES:
        return Mark(CellKind.SYMBOL, TICK if word in _TICKS else 0)
    if word in TRUTH_MARKS:
        return Mark(CellKind.TRUTH, TRUTH_MARKS[word])
    if word.endswith("%") and (value := number(word[:-1])) is not None:
        return Mark(CellKind.SHARE, value, 100)
    if (share := _OUT_OF.fullmatch(word)) and (out_of := number(share[2])) is not None:
        if (value := number(share[1])) is not None:
            return Mark(CellKind.SHARE, value, out_of)
        if share[1] in _NO_MARK:
            return Mark(CellKind.UNMARKED, out_of=out_of)
    return Mark(CellKind.TEXT)


class Marks(NamedTuple):
    """Cells read as marks. Each distinct text is parsed once, into a row of `parsed`."""

    codes: Ints
    parsed: Floats  # (words, the fields of Mark)
    kinds: Ints
    values: Floats

    @classmethod
    def of(cls, grid: Grid, codes: Ints) -> Marks:
        parsed = grid.parse(codes, mark_in)
        values = parsed[:, 1].clip(-1e30, None).astype(np.float32)
        return cls(codes, parsed, parsed[:, 0].astype(np.int8).take(codes), values.take(codes))

    @property
    def out_of(self) -> Floats:
        return self.parsed[:, 2][self.codes]

    @property
    def highest(self) -> Floats:
        """Of each column's numbers, or 0."""
        return np.max(self.values, axis=0, initial=0, where=self.values < TICK)


def numbers_in(grid: Grid, codes: Ints) -> Floats:
    """Each cell's number, with 1 for a tick, or NaN."""
    values = grid.parse(codes, lambda text: mark_in(text).value)
    return np.where(values == TICK, 1, values)[codes]


def stands_for_blank(text: str) -> bool:
    """Among answers. "Na" is sodium."""
    return folded(text) in _NO_ANSWER or text in ("NA", "na", "#N/A")


def are_essays(answers: Sequence[str]) -> bool:
    """Whether each learner wrote their own, at some length."""
    if len(answers) < 3 or len(set(answers)) < 0.9 * len(answers):
        return False
    return median(max(len(text.split()), len(text) / 8) for text in answers) >= 4
