"""The rows that are not learners: the key, full marks, totals, averages and notes."""

import re
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Floats, Ints
from rldm.model.keys import number
from rldm.readers import headings
from rldm.readers.files.grid import Grid, Header, quoted

KEY, FULL_MARKS, SUMMARY = "the key", "full marks", "a summary"
_KINDS = (
    dict.fromkeys([*headings.SUMMARY_ROWS, "min"], SUMMARY)
    | dict.fromkeys(headings.ABOUT_ROWS, "about the questions")
    | dict.fromkeys(headings.FULL_MARKS_ROWS, FULL_MARKS)
    | dict.fromkeys(headings.KEY_ROWS, KEY)
)
_ALSO_NAMES = "max", "min", "key", "marks", "mean", "sum", "count", "sd"
_WHO = frozenset(headings.WHO)
_SECTION = re.compile(r"(?:class|group|period|set|form|section):? +(\S+)", re.IGNORECASE)
FOOT = 6  # rows at the end, among which unlabelled totals and notes are looked for


class SpecialRows(NamedTuple):
    first: dict[str, int]  # the first row of each kind
    reasons: dict[int, str]  # for every row that is not a learner's
    sections: dict[int, str]  # the rows that name the class below them


def _label(word: str) -> str:
    return word.lower().rstrip(":. ")


def special_rows(header: Header, rows: Ints, marks: list[int]) -> SpecialRows:
    """`marks` are the columns of marks or answers."""
    grid = header.grid
    others = [at for at in range(grid.width) if at not in marks]
    # A class may be called "Average", so a label counts only first, or in place of a name.
    about = [at for at in others if header.names[at] in _WHO or not header.names[at]]
    labels = grid.codes[:, sorted({*about, *others[:1]})][rows]
    is_label = grid.parse(labels, lambda word: _label(word) in _KINDS, bool)[labels]
    found = SpecialRows({}, {}, {})
    for at in np.flatnonzero(is_label.any(axis=1)):
        row, words = int(rows[at]), grid.words[labels[at]]
        word = words[is_label[at]][0]
        label = _label(word)
        if label in _ALSO_NAMES and any(other.strip("0-") for other in words[~is_label[at]]):
            continue  # a learner called Max or Key has an id or another name as well
        cells = set(grid.words[grid.codes[row, marks]])
        if label == "key" and cells <= {"0", "1", ""} and at > 0:
            continue
        if label not in ("max", "min") or _is_extreme(grid, row, rows, marks, label):
            counts = label == "correct" and all(
                number(cell.rstrip("%") or "0") is not None for cell in cells
            )
            kind = SUMMARY if counts else _KINDS[label]
            found.first.setdefault(kind, row)
            found.reasons[row] = f"{quoted(word)} is {kind}, not a learner"
    for row in rows[np.count_nonzero(grid.codes, axis=1)[rows] == 1].tolist():
        if section := _SECTION.fullmatch(max(grid.row(row))):
            found.sections[row] = section[1]
            found.reasons[row] = f"{quoted(section[0])} starts a class"
    for row in rows[-FOOT:].tolist():
        cells = grid.words[grid.codes[row][grid.codes[row] > 0]]
        if len(cells) == 1 and (len(cells[0].split()) > 4 or not any(map(str.isalnum, cells[0]))):
            found.reasons[row] = "a note, not a learner"
        elif row not in found.reasons and _sums_up(grid, row, rows, marks, list(found.reasons)):
            found.reasons[row] = "totals or averages of the rows above, not a learner"
    return found


def _numbers(grid: Grid, rows: Ints | list[int], columns: list[int]) -> Floats:
    codes = grid.codes[rows][:, columns]
    return grid.parse(codes, lambda word: number(word.rstrip("%")))[codes]


def _is_extreme(grid: Grid, row: int, rows: Ints, marks: list[int], label: str) -> bool:
    """Whether a row labelled Max or Min stands at an edge, and holds what the label says."""
    values, own = _numbers(grid, rows, marks), _numbers(grid, [row], marks)[0]
    if label == "min":
        return bool(row in rows[8:][-FOOT:] and (own <= np.fmin.reduce(values)).all())
    at_edge = row in rows[:3] or row in rows[-FOOT:]
    return bool(at_edge and (own >= np.fmax.reduce(values)).all() and (own > 1).any())


def _sums_up(grid: Grid, row: int, rows: Ints, marks: list[int], taken: list[int]) -> bool:
    """Whether a row holds its columns' sums or means, under an unknown label or none."""
    if set(grid.words[grid.codes[row, marks]]) <= {"", "0", "1"}:
        return False
    own, above = _numbers(grid, [row], marks)[0], np.setdiff1d(rows[rows < row], taken)
    if len(above) < 5 or len(own) < 3 or np.isnan(own).mean() > 0.5:
        return False
    values = _numbers(grid, above, marks)
    sums = np.nansum(values, axis=0)
    means = sums / np.maximum((~np.isnan(values)).sum(axis=0), 1)
    candidates = [(sums, 0.001), (100 * means, 0.51)]
    # A mean is a value that no learner has.
    if (values != own).all(axis=0).mean() > 0.5:
        candidates.append((means, 0.051))
    return any((np.abs(own - value) <= slack).mean() > 0.8 for value, slack in candidates)
