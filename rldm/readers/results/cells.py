"""Reading the cells of the matched questions as marks, as answers, or as both."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.errors import RldmError
from rldm.model.bank import Item
from rldm.model.numbers import grouped_number, number
from rldm.model.responses import TICK, Given
from rldm.model.text import quoted
from rldm.readers.files.grid import Grid
from rldm.readers.results import answers as written
from rldm.readers.results.cell_kinds import (
    NOT_GRADED_ADVICE,
    CellKind,
    Marks,
    are_essays,
    stands_for_blank,
)
from rldm.readers.results.holdings import Clues, hold_answers
from rldm.readers.results.summary_columns import adds_up
from rldm.readers.results.table import ResultsTable
from rldm.words import listed

LARGE_MARKS = 100  # among which "1,000" is a thousand


class Cells(NamedTuple):
    """Arrays run over (sittings, questions)."""

    marks: Floats
    full: Floats  # (questions,)
    blank: Bools
    given: dict[str, Given]
    notes: list[str]


class Hints(NamedTuple):
    """What the user has said."""

    holds: str | None  # "marks" or "answers"
    full_marks: float | None
    has_bank: bool


def worth_nothing(table: ResultsTable) -> Bools:
    """(questions,) those that carry no marks, such as a form's survey questions."""
    nothing = np.array([question.full == 0 for question in table.questions], dtype=bool)
    if table.marks is not None and not table.undecided and len(table.rows):
        grid = table.header.grid
        cells = Marks.of(grid, grid.at(table.marks))
        out_of = cells.out_of if table.full is None else _stated(grid, table.full)
        nothing |= (out_of == 0).any(axis=0) & ~(out_of > 0).any(axis=0)
        if table.answers is not None:  # answered, but never marked
            nothing |= ~cells.codes.any(axis=0) & grid.at(table.answers).any(axis=0)
    return nothing


def read_cells(table: ResultsTable, items: Sequence[Item], hints: Hints) -> Cells:
    """`items` are the bank's for the table's questions."""
    grid, shape = table.header.grid, (len(table.rows), len(items))
    full = np.array([question.full for question in table.questions], dtype=float)
    if table.marks is None:
        cells = Cells(np.full(shape, np.nan, np.float32), full, np.zeros(shape, bool), {}, [])
        unmarked = np.ones(len(items), dtype=bool)
    else:
        cells, unmarked = _read_marks(table, table.marks, items, full, hints)
    if (positions := table.marks if table.undecided else table.answers) is not None:
        columns = np.flatnonzero(unmarked | (not table.undecided))
        grid.require_values(positions[:, unmarked])
        _read_answers(table, grid.at(positions[:, columns]), columns, unmarked, items, cells)
    if not ((cells.marks != 0) & (cells.marks != 1) & (cells.marks < TICK)).any():
        full[np.isnan(full) & ~unmarked] = 1  # a file of only 0 and 1 is already scored
    return cells


def _read_marks(
    table: ResultsTable, positions: Ints, items: Sequence[Item], full: Floats, hints: Hints
) -> tuple[Cells, Bools]:
    """With the columns that turn out to hold answers."""
    grid = table.header.grid
    grid.require_values(positions)
    found = Marks.of(grid, grid.at(positions))
    usual = [item.points or hints.full_marks or np.nan for item in items]
    known = np.where(np.isnan(full), usual, full)
    unmarked = np.full(len(items), table.undecided and hints.holds == "answers")
    if table.undecided and not hints.holds:
        own = [""] * len(items) if table.keys is None else grid.words[grid.at(table.keys).max(0)]
        keys = [
            key or item.key or next(iter(item.keys_by_version.values()), "")
            for key, item in zip(own, items, strict=True)
        ]
        key_codes = pd.Index(grid.words).get_indexer(pd.Index(keys)) if any(keys) else -1
        gives_key = (found.codes == key_codes).any(axis=0)
        clues = Clues(keys, gives_key, any(own), known, hints.has_bank, adds_up(table))
        unmarked = hold_answers(found, clues, grid.name)
    _require_marks(grid, positions, found, ~unmarked)
    _read_thousands(grid, found, known)
    cells = Cells(found.values, full, found.kinds == CellKind.BLANK, {}, [])
    if table.full is not None or not np.isnan(found.parsed[found.parsed[:, 0] > 0, 2]).all():
        out_of = found.out_of if table.full is None else _stated(grid, table.full)
        _rescale(grid, cells, positions, out_of, ~unmarked)
    if len(lost := positions[np.isin(found.codes, np.flatnonzero(grid.words == "#N/A"))]):
        first = grid.cell(*divmod(int(lost[0]), grid.width))
        cells.notes.append(f"{first}: #N/A counts as a blank, here and wherever else it stands.")
    return cells, unmarked


def _stated(grid: Grid, positions: Ints) -> Floats:
    codes = grid.at(positions)
    return grid.parse(codes, number)[codes]


def _require_marks(grid: Grid, positions: Ints, cells: Marks, columns: Bools) -> None:
    if cells.kinds.max(initial=0) <= CellKind.NUMBER:
        return
    if (wrong := (cells.kinds == CellKind.TEXT) & columns).any():
        advice = 'Use a number, a tick or a cross; "abs" for absent; or leave it empty.'
        raise _not_a_mark(grid, positions[wrong][0], advice)
    crosses = (cells.kinds == CellKind.SYMBOL) & columns
    if crosses.any() and not (cells.values[:, columns] > 0).any():
        advice = "With no ticks or numbers beside it, it could mean right or wrong. Use 1 and 0."
        raise _not_a_mark(grid, positions[crosses][0], advice)


def _not_a_mark(grid: Grid, position: int, advice: str) -> RldmError:
    row, column = divmod(int(position), grid.width)
    text = quoted(grid.words[grid.codes[row, column]])
    return RldmError(f"{grid.cell(row, column)}: {text} is not a score. {advice}")


def _read_thousands(grid: Grid, cells: Marks, full: Floats) -> None:
    """Where marks run to hundreds, take "1,000" as a thousand, if full marks allow it."""
    for at in np.flatnonzero(np.fmax(full, cells.highest) >= LARGE_MARKS).tolist():
        codes = cells.codes[:, at]
        thousands = grid.parse(codes, grouped_number)[codes]
        fits = thousands <= np.nan_to_num(full[at], nan=10 * cells.highest[at])
        cells.values[fits, at] = thousands[fits]


def _rescale(grid: Grid, cells: Cells, positions: Ints, out_of: Floats, columns: Bools) -> None:
    """Bring marks that each state their own full marks to one scale a question."""
    full = np.fmax.reduce(out_of, axis=0, initial=0)
    stating = columns & (full > 0)
    if (bare := np.isnan(out_of) & (cells.marks > 0) & (cells.marks < TICK) & stating).any():
        advice = "The rest of its column says what each mark is out of. Write it in the same way."
        raise _not_a_mark(grid, positions[bare][0], advice)
    cells.marks[:] *= np.divide(
        full, out_of, out=np.ones_like(out_of), where=(out_of > 0) & stating
    )
    cells.full[stating] = full[stating]


def _read_answers(
    table: ResultsTable,
    texts: Ints,
    columns: Ints,
    unmarked: Bools,
    items: Sequence[Item],
    cells: Cells,
) -> None:
    """From the (sittings, `columns`) codes of the answers. Essays that have marks are not kept."""
    grid, none = table.header.grid, np.zeros(len(texts), dtype=np.int32)
    versions = none if table.version is None else grid.codes[table.rows, table.version]
    absent, waiting = written.absentees(grid, texts), []
    for own, at in zip(texts.T, columns.tolist(), strict=True):
        item, marks = items[at], cells.marks[:, at]
        keys = none if table.keys is None else grid.at(table.keys[:, at])
        if not table.plain:  # a tool writes its sign for none there too
            keys = np.where(grid.parse(keys, stands_for_blank, bool)[keys], 0, keys)
        is_key = grid.words[own] == item.key
        column = written.AnswerColumn(own * (is_key | ~absent), keys, versions)
        blank = written.blanks(grid, column, item)
        if unmarked[at]:
            marks[:] = np.nan
        elif blank.all():  # the export hides the answers
            blank = np.isnan(marks)
        else:  # a tool gives a blank 0 marks
            blank &= ~(marks > 0)
        cells.blank[:, at], marks[blank] = blank, np.nan
        if table.draws:
            cells.blank[:, at] &= (own > 0) | (
                table.marks is not None and grid.at(table.marks[:, at]) > 0
            )
        if not unmarked[at] and are_essays(grid.words[own[~blank]].tolist()):
            if np.fmax.reduce(np.abs(marks)) == 0:
                waiting.append(item.question)
                marks[:] = np.nan
        elif unmarked[at] or column.texts.any():
            cells.given[item.question] = written.kept(
                grid, column, blank, not unmarked[at], table.own_keys
            )
    if waiting:
        cells.notes.append(
            f"Every written answer to {listed(waiting)} has 0, so {NOT_GRADED_ADVICE}"
        )
