"""The rows that are not learners: keys, full marks, classes' titles, summaries and notes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Ints
from rldm.model.text import quoted
from rldm.readers import headings
from rldm.readers.files.grid import Grid, Header
from rldm.readers.results.cell_kinds import CellKind, Marks, numbers_in
from rldm.readers.results.summary_rows import FOOT, NEARBY, summary_rows

KEY, FULL_MARKS, SUMMARY, ABOUT = "the key", "full marks", "a summary", "about the questions"
_KINDS = (
    dict.fromkeys([*headings.SUMMARY_ROWS, "min"], SUMMARY)
    | dict.fromkeys(headings.ABOUT_ROWS, ABOUT)
    | dict.fromkeys(headings.FULL_MARKS_ROWS, FULL_MARKS)
    | dict.fromkeys(headings.KEY_ROWS, KEY)
)
_ALSO_NAMES = "max", "min", "key", "marks", "mean", "sum", "count", "sd"
_WHO = frozenset(headings.WHO)
_SECTION = re.compile(r"(?:class|group|period|set|form|section):? +(\S+)", re.IGNORECASE)
_VERSION = r"(?:(?:version|form|test|paper) ?)?\b([a-z]|\d\d?)\b"
_VERSIONS_KEY = re.compile(
    rf"(?:answer )?key[ _:(-]+(?:for )?{_VERSION}\)?|{_VERSION}[ :-]+(?:answer )?key"
)


class KeyRow(NamedTuple):
    row: int
    columns: list[int]  # whose keys it holds
    version: str = ""  # as its label names it


class SpecialRows(NamedTuple):
    reasons: dict[int, str]  # for every row that is not a learner's
    sections: dict[int, str]  # the rows that name the class below them
    keys: list[KeyRow]
    full_marks: dict[int, str]  # by column
    summaries: set[int]  # the rows labelled as such


def _label(word: str) -> str:
    return word.lower().rstrip(":. ")


def _kind(word: str) -> str | None:
    label = _label(word)
    return _KINDS.get(label) or (KEY if "key" in label and _VERSIONS_KEY.fullmatch(label) else None)


def labelled_rows(header: Header, rows: Ints, columns: Sequence[int]) -> SpecialRows:
    """Those that their labels give away. `columns` hold the marks or answers."""
    grid, found = header.grid, SpecialRows({}, {}, [], {}, set())
    below = rows[rows > header.row]
    for row, labels in _labels(header, rows, columns).items():
        _take_labelled(grid, row, labels, below, columns, found)
    for row in rows[np.count_nonzero(grid.codes, axis=1)[rows] == 1].tolist():
        if section := _SECTION.fullmatch(max(grid.row(row))):
            found.sections[row] = section[1]
            found.reasons[row] = f"{quoted(section[0])} starts a class"
    return found


def special_rows(header: Header, rows: Ints, columns: Sequence[int]) -> SpecialRows:
    """By label or by content, in a table with a row for each learner.

    `rows` may include those above the headings.
    """
    grid, found, below = header.grid, labelled_rows(header, rows, columns), rows[rows > header.row]
    learners = below[~np.isin(below, list(found.reasons))]
    found.reasons.update(dict.fromkeys(_about_questions(header, learners, columns), ABOUT))
    if not found.keys:
        above = (row for row in rows[rows < header.row].tolist() if row not in found.reasons)
        for row in (each for each in above if _is_bare_key(grid, each, learners, columns)):
            found.keys.append(KeyRow(row, list(columns)))
            found.reasons[row] = "the key, not a learner"
    known = {row: row in found.summaries for row in found.reasons}
    found.reasons.update(summary_rows(grid, below, columns, known))
    return found


def _labels(header: Header, rows: Ints, columns: Sequence[int]) -> dict[int, dict[int, str]]:
    """By row and column. A class or a quiz may be called "Averages", so not every cell counts."""
    grid = header.grid
    others = sorted(set(range(grid.width)).difference(columns))
    codes = grid.codes[:, others][rows]
    is_label = grid.parse(codes, lambda word: bool(_kind(word)), bool)[codes]
    is_who = np.array([header.names[at] in _WHO for at in others], dtype=bool)
    in_place_of_name = is_who | np.array([not header.names[at] for at in others], dtype=bool)
    found = {}
    for at in np.flatnonzero(is_label.any(axis=1)).tolist():
        words = grid.words[codes[at]]
        named = any(word.strip("0-") not in ("", "NA") for word in words[is_who & ~is_label[at]])
        counts = in_place_of_name | (not named and (is_who.any() or rows[at] < header.row))
        counts[:1] |= not named
        labels = {
            column: word
            for column, word, counted in zip(others, words, is_label[at] & counts, strict=True)
            if counted and not (named and _label(word) in _ALSO_NAMES)
        }
        if labels:
            found[int(rows[at])] = labels
    return found


def _take_labelled(
    grid: Grid,
    row: int,
    labels: dict[int, str],
    learners: Ints,
    columns: Sequence[int],
    found: SpecialRows,
) -> None:
    """Each label speaks for the cells to its right, up to the next label."""
    places = list(labels)
    owners = np.maximum(np.searchsorted(places, columns) - 1, 0)
    for at, word in enumerate(labels.values()):
        own, label = np.compress(owners == at, columns).tolist(), _label(word)
        cells, kind = grid.words[grid.codes[row, own]].tolist(), _kind(word)
        if label == "key" and set(cells) <= {"0", "1", ""} and row > learners[:1].sum():
            continue
        if label in ("max", "min") and not _is_bound(grid, row, learners, own, label):
            continue
        if label == "correct" and not np.isnan(numbers_in(grid, grid.codes[row, own])).all():
            kind = SUMMARY
        if own or len(labels) == 1:
            found.reasons.setdefault(row, f"{quoted(word)} is {kind}, not a learner")
        if kind == KEY and own:
            version = _VERSIONS_KEY.fullmatch(label)
            found.keys.append(KeyRow(row, own, (version[1] or version[2]) if version else ""))
        elif kind == SUMMARY:
            found.summaries.add(row)
        elif kind == FULL_MARKS:
            found.full_marks.update(dict(zip(own, cells, strict=True)) | found.full_marks)


def _is_bound(grid: Grid, row: int, learners: Ints, columns: list[int], label: str) -> bool:
    """Whether a row labelled Max or Min stands at an edge, and holds what the label says."""
    if not len(learners) or row < learners[0]:
        return True
    values, own = (numbers_in(grid, grid.codes[each][..., columns]) for each in (learners, row))
    if label == "min":
        return bool(row in learners[8:][-FOOT:] and (own <= np.fmin.reduce(values)).all())
    at_edge = row in learners[:3] or row in learners[-FOOT:]
    return bool(at_edge and (own >= np.fmax.reduce(values)).all() and (own > 1).any())


def _about_questions(header: Header, rows: Ints, columns: Sequence[int]) -> list[int]:
    """The first rows, while they go on with the headings, or hold words above marks or letters."""
    grid, found = header.grid, []
    if len(rows) < 3 or len(columns) < 2:
        return []
    others = sorted(set(range(grid.width)).difference(columns))
    has_label = np.asarray(grid.codes[rows][:, others].any(axis=1))
    labelled = int(has_label.sum())
    if grid.turned and len(rows) - labelled > 2 and has_label[:labelled].all():
        # The last heading stands over all the learners.
        found += rows[: max(labelled - 1, 0)].tolist()
    codes = grid.codes[rows[:NEARBY]][:, columns]
    is_long = grid.parse(codes, lambda text: len(text) > 3, bool)[codes]
    in_words = is_long & (Marks.of(grid, codes).kinds == CellKind.TEXT)
    who = [at for at in others if header.names[at] in _WHO]
    for at, row in enumerate(rows[: min(3, len(rows) - 2)].tolist()):
        goes_on = (grid.codes[row, who] == grid.codes[header.row, who])[
            grid.codes[row, who] > 0
        ].any()
        if not goes_on and not (in_words[at].all() and in_words[at + 1 :].mean() < 0.3):
            break
        found.append(row)
    return found


def _is_bare_key(grid: Grid, row: int, learners: Ints, columns: Sequence[int]) -> bool:
    """Whether a row holds only a letter for each question, and one that learners gave."""
    own, answers = grid.codes[row, columns], grid.codes[learners[:NEARBY]][:, columns]
    is_alone = np.count_nonzero(grid.codes[row]) == len(own) > 2
    in_letters = all(text.isalpha() and len(text) < 4 for text in grid.words[own])
    return bool(is_alone and in_letters and (answers == own).any(axis=0).mean() > 0.8)
