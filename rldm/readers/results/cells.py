"""Reading the cells of the matched questions as marks, or as answers still to be marked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import Item
from rldm.model.keys import number
from rldm.model.responses import TICK, Answer, Given
from rldm.model.text import folded
from rldm.readers.files.grid import Grid, quoted
from rldm.readers.results.table import ResultsTable

_NO_ANSWER = {"", "-", "–", "—", "--", "na", "<unanswered>", "abs", "absent", "(blank)"}
_BLANK = _NO_ANSWER | {"n/a", "#n/a", "nan", "null", ".", "?", "missing", "blank", "omitted"}
_NOT_MARKED = {"ex", "excused", "exempt", "requires grading", "needs grading", "not yet graded"}
# Wingdings draws a tick for ü, and a cross for û.
_TICKS = {"ü", "✓", "✔", "☑", "✅", "√", "✔️", "right", "correct", "richtig"}
_CROSSES = {"û", "✗", "✘", "✕", "×", "☒", "❌", "x", "wrong", "incorrect", "falsch"}
_TRUTH = {"true": 1, "t": 1, "yes": 1, "y": 1, "wahr": 1, "false": 0, "f": 0, "no": 0, "n": 0}
_OUT_OF = re.compile(r"(\S+?)\s*/\s*([\d.,]+)")

BLANK, UNMARKED, NUMBER, SYMBOL, TRUTH, SHARE, TEXT = range(7)


class Cells(NamedTuple):
    marks: Floats
    full: Floats
    blank: Bools
    given: dict[int, Given]  # by position among the matched questions


def _mark(text: str) -> tuple[int, float, float]:
    """The kind of cell, its mark, and what the cell itself says that is out of."""
    if (value := number(text)) is not None:
        return NUMBER, value, np.nan
    word = folded(text)
    if word in _BLANK or word in _NOT_MARKED:
        return BLANK if word in _BLANK else UNMARKED, np.nan, np.nan
    if word in _TICKS or word in _CROSSES:
        return SYMBOL, TICK if word in _TICKS else 0, np.nan
    if word in _TRUTH:
        return TRUTH, TICK if _TRUTH[word] else 0, np.nan
    if word.endswith("%") and (value := number(word[:-1])) is not None:
        return SHARE, value, 100
    if (share := _OUT_OF.fullmatch(word)) and (out_of := number(share[2])) is not None:
        if (value := number(share[1])) is not None:
            return SHARE, value, out_of
        if share[1] in _BLANK:
            return UNMARKED, np.nan, out_of
    return TEXT, np.nan, np.nan


def _is_blank(text: str) -> bool:
    return folded(text) in _NO_ANSWER


def worth_nothing(table: ResultsTable) -> Bools:
    """(questions,) those that carry no marks, such as a form's survey questions."""
    nothing = np.array([question.full == 0 for question in table.questions], dtype=bool)
    if table.marks is not None and not table.undecided and len(table.rows):
        grid = table.header.grid
        codes = grid.at(table.marks)
        out_of = grid.parse(codes, lambda text: _mark(text)[2])[codes]
        nothing |= (out_of == 0).any(axis=0) & ~(out_of > 0).any(axis=0)
        if table.answers is not None:  # answered, but never marked
            nothing |= ~codes.any(axis=0) & grid.at(table.answers).any(axis=0)
    return nothing


def read_cells(
    table: ResultsTable,
    sittings: Ints,
    columns: Ints,
    items: Sequence[Item] | None,
    holds: str | None,
) -> Cells:
    """`items` are the bank's for these `columns`; `holds` is the user's word on the cells."""
    grid, shape = table.header.grid, (len(sittings), len(columns))
    whole = shape == (len(table.rows), len(table.questions))
    positions, answers, keys, stated = (
        part if part is None or whole else part[np.ix_(sittings, columns)]
        for part in (table.marks, table.answers, table.keys, table.full)
    )
    full = np.array([table.questions[column].full for column in columns], dtype=float)
    if positions is None:
        cells = Cells(np.full(shape, np.nan, np.float32), full, np.zeros(shape, bool), {})
        as_answers = np.ones(len(columns), dtype=bool)
    else:
        codes = grid.at(positions)
        parsed = grid.parse(codes, _mark)
        kinds = parsed[:, 0].astype(np.int8).take(codes)
        marks = parsed[:, 1].clip(-1e30, None).astype(np.float32).take(codes)
        cells = Cells(marks, full, kinds == BLANK, {})
        as_answers = np.zeros(len(columns), dtype=bool)
        if table.undecided:
            as_answers = _hold_answers(grid, codes, parsed, keys, items, holds)
            answers = answers if answers is not None or not as_answers.any() else positions
        _require_marks(grid, positions, kinds, marks, ~as_answers)
        if stated is not None or not np.isnan(parsed[:, 2][parsed[:, 0] > 0]).all():
            out_of = parsed[:, 2][codes]
            if stated is not None:
                out_of = grid.parse(grid.at(stated), number)[grid.at(stated)]
            _rescale(grid, cells, positions, out_of, ~as_answers)
    if answers is not None:
        codes = grid.at(answers)
        empty = grid.parse(codes, _is_blank, bool)[codes]
        if not table.undecided:
            # A tool gives a blank 0 marks. A question with no answer shown at all hides them.
            cells.blank[:] = empty & ~(cells.marks > 0) & ~empty.all(axis=0)
            cells.blank[:] |= empty & np.isnan(cells.marks)
            cells.marks[cells.blank] = np.nan
        for at in np.flatnonzero(as_answers).tolist():
            own_keys = None if keys is None else grid.at(keys[:, at])
            _keep_answers(grid, cells, at, np.where(empty[:, at], 0, codes[:, at]), own_keys)
    if not ((cells.marks != 0) & (cells.marks != 1) & (cells.marks < TICK)).any():
        full[np.isnan(full) & ~as_answers] = 1  # a file of only 0 and 1 is already scored
    return cells


def _hold_answers(
    grid: Grid,
    codes: Ints,
    parsed: Floats,
    keys: Ints | None,
    items: Sequence[Item] | None,
    holds: str | None,
) -> Bools:
    """(questions,) the columns of a plain table that hold answers and not marks."""
    count = codes.shape[1]
    if holds or not len(codes):
        return np.full(count, holds == "answers")
    kinds, marks = parsed[:, 0].astype(np.int8), parsed[:, 1]
    file_keys = [""] * count if keys is None else list(grid.words[grid.at(keys[0])])
    own = [key or (items[at].key if items else "") for at, key in enumerate(file_keys)]
    if kinds.max() <= NUMBER and not any(own):
        return np.zeros(count, dtype=bool)
    kinds, marks, out_of = kinds[codes], marks[codes], parsed[:, 2][codes]
    filled = (kinds > UNMARKED).sum(axis=0)
    # "1/2, 2/2" are marks out of 2, but "3/4, 2/3" are answers.
    uneven = np.fmax.reduce(out_of, axis=0) > np.fmin.reduce(out_of, axis=0)
    in_words = (2 * (kinds == TEXT).sum(axis=0) > filled) | uneven
    keyed = np.array([bool(key) for key in own])
    key_kind = np.array([_mark(key)[0] for key in own])
    in_truth = (kinds == TRUTH).any(axis=0)
    points = [(items and items[at].points) or 1 for at in range(count)]
    too_high = np.max(marks, axis=0, initial=0, where=marks < TICK) > points
    like_key = (in_truth & (key_kind == TRUTH)) | (too_high & (key_kind == NUMBER))
    in_file = np.array([bool(key) for key in file_keys]) & (key_kind == NUMBER)
    if 3 * (in_words | like_key | in_file).sum() >= count:
        letter_for_marks = (key_kind == TEXT) & ~too_high & ~(kinds > NUMBER).any(axis=0)
        lettered = letter_for_marks & np.array([len(key) < 3 for key in own])
        return in_words | (keyed & ~lettered) | (items is None and keys is None)
    if 2 * in_truth.sum() > count and not (keyed & (key_kind != TRUTH)).any():
        raise ChoiceNeededError(
            f"{grid.name}: the cells say true or false, or yes or no. That may be the answer "
            "given, or whether "
            "it was right. Say whether the cells hold marks or answers.",
            "cells",
        )
    return np.asarray(in_words | ((kinds == SHARE).any(axis=0) & (key_kind == SHARE)))


def _require_marks(grid: Grid, positions: Ints, kinds: Ints, marks: Floats, columns: Bools) -> None:
    if kinds.max(initial=0) <= NUMBER:
        return
    if (wrong := (kinds == TEXT) & columns).any():
        advice = 'Use a number, a tick or a cross; "abs" for absent; or leave it empty.'
        raise _not_a_mark(grid, positions[wrong][0], advice)
    crosses = (kinds == SYMBOL) & columns
    if crosses.any() and not (marks[:, columns] > 0).any():
        raise _not_a_mark(
            grid,
            positions[crosses][0],
            "With no ticks or numbers beside it, it could mean right or wrong. Use 1 and 0.",
        )


def _not_a_mark(grid: Grid, position: int, advice: str) -> RldmError:
    row, column = divmod(int(position), grid.width)
    text = quoted(grid.words[grid.codes[row, column]])
    return RldmError(f"{grid.cell(row, column)}: {text} is not a score. {advice}")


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


def _keep_answers(grid: Grid, cells: Cells, at: int, answers: Ints, keys: Ints | None) -> None:
    """Keep a question's answers for the scorer. Each of several keys is a version of its own."""
    cells.blank[:, at], cells.marks[:, at] = answers == 0, np.nan
    keys = np.zeros_like(answers) if keys is None else keys
    keys = np.where(grid.parse(keys, _is_blank, bool)[keys], 0, keys)
    distinct = np.unique(keys[keys > 0])
    if len(distinct) > 1:
        answers, common = np.where(keys > 0, answers, 0), ""
    else:
        keys, common = np.zeros_like(keys), "".join(grid.words[distinct])
    pairs = np.where(answers > 0, answers.astype(np.int64) * len(grid.words) + keys, 0)
    kinds, choice = np.unique(np.append(0, pairs), return_inverse=True)
    texts, own = (grid.words[each] for each in np.divmod(kinds[1:], len(grid.words)))
    cells.given[at] = Given(choice[1:] - 1, tuple(map(Answer, texts, own, own)), common)
