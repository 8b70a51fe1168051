"""Whether a plain table's columns hold marks, or answers that are still to be marked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Bools, Floats
from rldm.errors import ChoiceNeededError
from rldm.model.scoring import FAR_ABOVE
from rldm.readers.results.cell_kinds import CellKind, Marks, mark_in

USUAL_MARKS = 10  # few questions are out of more
ENOUGH_CELLS = 12  # for the lack of any 0 to mean something


class Clues(NamedTuple):
    """What is known of the columns apart from their cells."""

    keys: Sequence[str]  # the file's, else the bank's
    gives_key: Bools  # some cell of the column is its key
    has_key_row: bool
    full: Floats  # full marks from the file, the bank or the user; else NaN
    has_bank: bool
    add_up: bool  # to the file's totals, as only marks would


def hold_answers(cells: Marks, clues: Clues, file: str) -> Bools:
    """(questions,) those that hold answers. Where either could be so, the user is asked."""
    kinds, count = cells.kinds, len(clues.keys)
    keyed = np.array([bool(key) for key in clues.keys])
    if kinds.max() <= CellKind.NUMBER and not keyed.any():
        _require_likely_marks(cells, clues, file)
        return np.zeros(count, dtype=bool)
    key_kind, key_value, _ = np.array([mark_in(key) for key in clues.keys]).T
    # "1/2, 2/2" are marks out of 2, but "3/4, 2/3" are answers.
    out_of, filled = cells.out_of, (kinds > CellKind.UNMARKED).sum(axis=0)
    uneven = np.fmax.reduce(out_of, axis=0) > np.fmin.reduce(out_of, axis=0)
    short_key = (key_kind == CellKind.TEXT) & [len(key) < 3 for key in clues.keys]
    spells_key = clues.gives_key & (key_kind == CellKind.TEXT) & ~short_key
    in_words = (2 * (kinds == CellKind.TEXT).sum(axis=0) > filled) | uneven | spells_key
    in_truth, in_shares = ((kinds == each).any(axis=0) for each in (CellKind.TRUTH, CellKind.SHARE))
    in_numbers = ~(kinds > CellKind.NUMBER).any(axis=0)
    too_high = cells.highest > np.nan_to_num(clues.full, nan=1)
    numeric = in_numbers & (key_kind == CellKind.NUMBER)
    if 3 * (in_words | (in_truth & (key_kind == CellKind.TRUTH))).sum() >= count or (
        3 * numeric.sum() >= count
        and _are_numeric_answers(cells, clues, numeric, key_value, too_high, file)
    ):
        marks_beside_letter = short_key & in_numbers & ~too_high
        unexplained = np.isnan(clues.full) & (not clues.has_bank and not clues.has_key_row)
        far_too_high = too_high & (cells.highest > USUAL_MARKS)
        return in_words | (keyed & ~marks_beside_letter) | unexplained | far_too_high
    if 2 * in_truth.sum() > count and not (keyed & (key_kind != CellKind.TRUTH)).any():
        raise _undecided(
            file,
            "the cells say true or false, or yes or no. That may be the answer given, or whether "
            "it was right",
        )
    if 3 * numeric.sum() < count:
        _require_likely_marks(cells, clues, file)
    return np.asarray(in_words | (in_shares & (key_kind == CellKind.SHARE)))


def _are_numeric_answers(
    cells: Marks, clues: Clues, numeric: Bools, keys: Floats, too_high: Bools, file: str
) -> bool:
    """For the `numeric` columns, whose keys are numbers too."""
    values, keys = cells.values[:, numeric], keys[numeric].astype(np.float32)
    keys_occur, has_zero = (values == keys).any(axis=0).mean() > 0.5, (values == 0).any()
    if clues.add_up:
        return False
    if 3 * too_high[numeric].sum() < len(numeric):  # they would do as marks
        if clues.has_key_row and keys_occur:
            return bool((keys == 0).any() or not has_zero)
        if has_zero or not keys_occur or values.size < ENOUGH_CELLS or cells.highest.max() <= 1:
            return False
    else:
        is_small = cells.highest[numeric].max() <= USUAL_MARKS
        like_marks = has_zero and is_small and np.isnan(clues.full[numeric]).all()
        if keys_occur and (clues.has_key_row or not like_marks):
            return True
    raise _undecided(file, "the cells are numbers, and so are the keys")


def _require_likely_marks(cells: Marks, clues: Clues, file: str) -> None:
    """Numbers without a key pass for marks, unless they lie where marks seldom do."""
    highest, unknown = cells.highest, np.isnan(clues.full)
    if clues.add_up or highest.max() <= 1 or (cells.kinds == CellKind.SHARE).any():
        return
    in_numbers = cells.kinds == CellKind.NUMBER
    numbers = int(np.count_nonzero(in_numbers))
    if 2 * np.count_nonzero(in_numbers & (cells.values > FAR_ABOVE * clues.full)) > max(numbers, 2):
        raise _undecided(
            file,
            f"most cells lie far above full marks, at up to {highest.max():g}. If they are "
            'percentages, give the headings their full marks, as in "Q1 /100"',
        )
    lacks_zero = numbers >= ENOUGH_CELLS and unknown.all() and not (cells.values == 0).any()
    if lacks_zero or 2 * (unknown & (highest > USUAL_MARKS)).sum() > len(highest):
        raise _undecided(
            file, f"the cells are numbers of up to {highest.max():g}, and nothing gives full marks"
        )


def _undecided(file: str, why: str) -> ChoiceNeededError:
    return ChoiceNeededError(
        f"{file}: {why}. Say whether the cells hold marks or answers.",
        "cells",
        ["marks", "answers"],
    )
