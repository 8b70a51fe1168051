"""What a sheet shows beyond its stored values: percentages, merged cells and unworked formulas."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rldm import limits
from rldm.readers.files.grid import NO_VALUE

type Cell = tuple[int, int]  # a row and a column, from 0
type Rows = list[list[Any]]


class Merged(NamedTuple):
    row: int
    column: int
    last_row: int


class Appearance(NamedTuple):
    percentages: Sequence[Cell] = ()
    unworked: Sequence[Cell] = ()  # formulas with no stored value
    merged: Sequence[Merged] = ()


def is_percent_format(code: str) -> bool:
    """A number format's % multiplies by 100, unless it is quoted or escaped."""
    return any("%" in part.replace("\\%", "") for part in code.split('"')[::2])


def shown(name: str, rows: Rows, appearance: Appearance) -> Rows:
    """`rows`, changed in place.

    A merged cell's value goes to every row that it spans. It stays in one column, as a title
    across the sheet would otherwise pass for a row of headings.
    """
    for row, column in appearance.percentages:
        if type(value := _at(rows, row, column)) in (int, float):
            rows[row][column] = f"{100 * value:.12g}%"
    for row, column in appearance.unworked:
        _put(rows, row, column, NO_VALUE)
    spans = [range(each.row + 1, min(each.last_row + 1, len(rows))) for each in appearance.merged]
    limits.require_within(sum(map(len, spans)), limits.in_force().sheet_cells, "cells", name)
    for (first, column, _), span in zip(appearance.merged, spans, strict=True):
        if (value := _at(rows, first, column)) != "":
            for row in span:
                _put(rows, row, column, value)
    return rows


def _at(rows: Rows, row: int, column: int) -> Any:
    return rows[row][column] if row < len(rows) and column < len(rows[row]) else ""


def _put(rows: Rows, row: int, column: int, value: Any) -> None:
    rows.extend([] for _ in range(len(rows), row + 1))
    rows[row].extend([""] * (column + 1 - len(rows[row])))
    rows[row][column] = value
