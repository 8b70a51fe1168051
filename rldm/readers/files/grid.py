"""A table of text. Each cell is a code for one of its distinct words, so each is parsed once."""

import datetime
import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rldm import limits
from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.text import bare

HEADER_WITHIN = 40  # rows that are not empty
NO_VALUE = "#NO VALUE!"  # stands for a formula that a workbook holds no value of
_ERROR = re.compile(r"#[^\W\d][\w /]+[!?]|Err:\d{3}")  # such as #DIV/0! and #NAME?
TIME = re.compile(r"\d.*\b\d\d?:\d\d\b|\b\d\d?:\d\d\b.*\d{4}")  # a date with a time of day
# What spreadsheets write to keep a cell as text: ="007", and '=1+1.
_KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|'([=+\-@].*)""", re.DOTALL)
_RECORD = re.compile(r"\S+@\S+\.\S+|[\d/. -]{6,}T?\d\d?:\d\d(?!:00$)[\w:+ -]*|\d\d:\d\d:\d\d")
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\x1a"


def column_letters(column: int) -> str:
    letters = ""
    while column >= 0:
        column, place = divmod(column, 26)
        letters, column = chr(ord("A") + place) + letters, column - 1
    return letters


@dataclass(frozen=True, eq=False)
class Grid:
    """A position is row × width + column; -1 is a cell that is not there, and reads as empty."""

    name: str  # the file's, with the sheet's where there are several
    codes: NDArray[np.int32]  # (rows, columns); 0 is an empty cell
    words: NDArray[np.object_]
    encoding: str = ""
    turned: bool = False
    short_headings: bool = False  # the first line has one cell fewer than the others

    @property
    def width(self) -> int:
        return int(self.codes.shape[1])

    @cached_property
    def filled_rows(self) -> Ints:
        return np.flatnonzero(self.codes.any(axis=1))

    @cached_property
    def widest(self) -> int:
        """The most cells that one of the first rows fills."""
        return int(np.count_nonzero(self.codes[self.filled_rows[:200]], axis=1).max())

    def row(self, row: int) -> list[str]:
        return list(self.words[self.codes[row]])

    def column(self, column: int, rows: Ints) -> list[str]:
        return list(self.words[self.codes[rows, column]].tolist())

    def at(self, positions: Ints) -> Ints:
        codes = self.codes.take(positions)
        codes[positions < 0] = 0
        return codes

    def parse(self, codes: Ints, parser: Callable[[str], Any], dtype: Any = float) -> NDArray[Any]:
        """A table, indexed by code, of what `parser` makes of each word among `codes`."""
        used = np.zeros(len(self.words), dtype=bool)
        used[codes] = used[0] = True
        parsed = np.array([parser(word) for word in self.words[used]], dtype=dtype)
        table = np.zeros((len(self.words), *parsed.shape[1:]), dtype=dtype)
        table[used] = parsed
        return table

    def cell(self, row: int, column: int) -> str:
        row, column = (column, row) if self.turned else (row, column)
        return f"{self.name}, cell {column_letters(column)}{row + 1}"

    def row_label(self, row: int) -> str:
        return f"column {column_letters(row)}" if self.turned else f"row {row + 1}"

    def column_label(self, column: int) -> str:
        return f"row {column + 1}" if self.turned else f"column {column_letters(column)}"

    def with_cells(self, positions: Ints, texts: Iterable[str]) -> Grid:
        """With these cells' texts changed."""
        code_of = defaultdict(count(len(self.words)).__next__, zip(self.words, count()))
        codes = self.codes.copy()
        np.put(codes, positions, [code_of[text] for text in texts])
        return replace(self, codes=codes, words=np.array(list(code_of), dtype=object))

    def require_values(self, positions: Ints) -> None:
        """Refuse cells that hold a spreadsheet's error, or a formula that was never worked out."""
        errors = [code for code, word in enumerate(self.words) if _ERROR.fullmatch(word)]
        if errors and len(found := positions[np.isin(self.at(positions), errors)]):
            row, column = divmod(int(found[0]), self.width)
            text = self.words[self.codes[row, column]]
            raise RldmError(
                f"{self.cell(row, column)} is a formula with no stored value. Open the workbook "
                "in a spreadsheet program and save it again."
                if text == NO_VALUE
                else f"{self.cell(row, column)} shows the error {text}. Mend its formula, or "
                "empty the cell."
            )

    def transposed(self) -> Grid:
        return replace(self, codes=np.ascontiguousarray(self.codes.T), turned=not self.turned)

    def without_titles(self) -> Grid:
        """With the first rows emptied, while they fill too few cells to be part of the table."""
        rows = self.filled_rows[:HEADER_WITHIN]
        is_title = np.count_nonzero(self.codes[rows], axis=1) < min(3, self.widest - 1)
        codes = self.codes.copy()
        codes[rows[np.logical_and.accumulate(is_title)]] = 0
        return replace(self, codes=codes)

    def headers(self) -> Iterator[Header]:
        """The rows that could hold the headings, as titles may stand above them."""
        in_table = False
        for row in self.filled_rows[:HEADER_WITHIN].tolist():
            # Above a table of two columns, the corner may be empty.
            filled = np.count_nonzero(self.codes[row])
            if filled > 1 or (self.widest == 2 and not self.codes[row, 0]):
                headings = self.row(row)
                header = Header(self, row, headings, [bare(heading) for heading in headings])
                if not header.is_a_record:
                    in_table |= header.is_full
                    yield header
                elif in_table:
                    return


class Header(NamedTuple):
    grid: Grid
    row: int
    headings: list[str]
    names: list[str]  # the headings, bare

    @property
    def is_full(self) -> bool:
        """As wide as a row of the table, which a title is not."""
        return sum(map(bool, self.headings)) >= min(0.6 * self.grid.widest, self.grid.widest - 1)

    @property
    def is_a_record(self) -> bool:
        """Whether a cell is an address or a time, as in a learner's row and in no heading."""
        return any(_RECORD.fullmatch(text) for text in self.headings if len(text) < 80)

    @property
    def body(self) -> Ints:
        """The rows below that are not empty, and do not repeat the headings."""
        codes = self.grid.codes
        rows = self.grid.filled_rows[self.grid.filled_rows > self.row]
        first = int(np.flatnonzero(codes[self.row])[0])
        suspects = rows[codes[rows, first] == codes[self.row, first]]
        repeats = suspects[(codes[suspects] == codes[self.row]).all(axis=1)]
        return np.setdiff1d(rows, repeats) if len(repeats) else rows

    def renamed(self, names: Mapping[int, str]) -> Header:
        """With these columns known by other bare names, whatever their headings say."""
        return self._replace(names=[names.get(at, name) for at, name in enumerate(self.names)])

    def with_cells(self, positions: Ints, texts: Iterable[str]) -> Header:
        return self._replace(grid=self.grid.with_cells(positions, texts))

    def find(self, names: Iterable[str]) -> int | None:
        """The column of the first of these bare names that is a heading."""
        return next((self.names.index(name) for name in names if name in self.names), None)

    def matching(self, pattern: str) -> list[tuple[int, re.Match[str]]]:
        found = map(re.compile(pattern, re.IGNORECASE | re.DOTALL).fullmatch, self.headings)
        return [(column, match) for column, match in enumerate(found) if match]


def across(header: Header, rows: Ints, columns: Sequence[int]) -> Ints:
    """The positions of a wide table: a row for each sitting, and a column for each question."""
    return rows[:, None] * header.grid.width + np.array(columns, dtype=np.intp)


def as_text(value: object) -> str:
    """A cell as its author typed it: 7 and not 7.0, and without stray spaces."""
    if isinstance(value, str):
        if value.isalnum() and value.isascii():
            return value
        text = value.strip()
        if not text.isascii():
            text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
        text = text.strip(_INVISIBLE).strip().replace("\r\n", "\n")
        kept = _KEPT_AS_TEXT.fullmatch(text)
        return (kept[1] or kept[2] or "") if kept else text
    if value is None or value is pd.NA or value is pd.NaT or value != value:
        return ""
    if isinstance(value, float | np.floating):
        return f"{value:.15g}"
    return value.isoformat(" ") if isinstance(value, datetime.datetime) else str(value)


def _grid(name: str, codes: Ints, values: Iterable[object], encoding: str = "") -> Grid:
    """From codes into `values`, of which the first is empty and several may be the same text."""
    code_of: dict[str, int] = defaultdict(count().__next__)
    recode = np.array(list(map(code_of.__getitem__, map(as_text, values))), dtype=np.int32)
    return Grid(name, recode.take(codes), np.array(list(code_of), dtype=object), encoding)


def grid_of_rows(name: str, rows: Iterable[Sequence[object]], encoding: str = "") -> Grid:
    code_of: dict[object, int] = defaultdict(count().__next__)
    cells, lengths, width = array("i", [code_of[""]]), array("i"), 1
    for row in rows:
        cells.extend(map(code_of.__getitem__, row))
        lengths.append(len(row))
        if len(row) > width or not len(lengths) % 4096:
            width = max(width, len(row))
            limits.require_within(width, limits.in_force().columns, "columns", name)
            limits.require_within(len(lengths) * width, limits.in_force().text_cells, "cells", name)
    codes = np.zeros((len(lengths), width), dtype=np.int32)
    codes[np.arange(width) < np.array(lengths)[:, None]] = np.frombuffer(cells, np.intc)[1:]
    short = len(lengths) > 1 and lengths[0] == width - 1 and lengths[1] == width
    return replace(_grid(name, codes, code_of, encoding), short_headings=short)


def grid_of_frame(name: str, frame: pd.DataFrame) -> Grid:
    """The index becomes the first column. A bare one of whole numbers only counts rows."""
    limits.require_within(frame.size, limits.in_force().text_cells, "cells", name)
    if frame.index.nlevels > 1:
        frame = frame.reset_index()
    counts_rows = frame.index.name is None and frame.index.dtype.kind in "iu"
    values: list[object] = ["", "row" if counts_rows else frame.index.name, *frame.columns]
    codes = np.zeros((len(frame) + 1, frame.shape[1] + 1), dtype=np.int32)
    codes[0] = np.arange(1, len(values))

    def add(columns: Any, block: NDArray[Any]) -> None:
        if block.dtype.kind in "iu" and block.size and 0 <= block.min() <= block.max() < 100:
            codes[1:, columns] = block.astype(np.int32) + len(values)  # marks are their own codes
            values.extend(range(block.max() + 1))
            return
        found, distinct = pd.factorize(block.ravel("F"))
        found = np.append(np.arange(len(distinct)) + len(values), 0).take(found)
        codes[1:, columns] = found.reshape(block.shape, order="F")
        values.extend(distinct.tolist())

    codes[1:, 0] = np.arange(len(frame)) + len(values)
    values.extend(frame.index.tolist())
    kinds = np.array(
        [
            each.kind if isinstance(each, np.dtype) or each.kind == "b" else "O"
            for each in frame.dtypes
        ]
    )
    for kind in set(kinds):
        columns = np.flatnonzero(kinds == kind)
        part = frame if len(columns) == len(kinds) else frame.iloc[:, columns]
        add(
            columns + 1,
            part.to_numpy(dtype=float if kind == "b" else None if kind in "iuf" else object),
        )
    return _grid(name, codes, values)
