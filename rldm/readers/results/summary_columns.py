"""Columns that sum the others up, known by their headings or by arithmetic."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.model.numbers import rounding
from rldm.readers import headings
from rldm.readers.files.grid import Grid, Header
from rldm.readers.results.cell_kinds import numbers_in
from rldm.readers.results.table import ResultsTable

SAMPLE = 300  # rows
MOST_ROWS_AGREE = 0.8  # as a hand may have added a few wrongly
_TOTAL = re.compile(r"%|(?:total|score|grade|mark|percent(?:age)?)\s*(?:[(\[/%]|out of).*", re.I)


def is_total(heading: str, name: str) -> bool:
    """By its heading."""
    words = heading.lower().split()
    says_so = "total" in words and len(words) < 4 and not heading.endswith("?")
    return says_so or name in headings.TOTALS or bool(_TOTAL.fullmatch(heading))


def total_columns(header: Header, used: Iterable[int]) -> tuple[int, ...]:
    """Those that claim to be the sum of a learner's marks, as a grade or a rank does not."""
    return tuple(
        at
        for at in sorted(set(range(len(header.names))).difference(used))
        if header.names[at] in headings.SUMS
        or (_TOTAL.fullmatch(header.headings[at]) and not header.names[at].startswith("grade"))
    )


def rounding_of(grid: Grid, codes: Ints) -> float:
    """That of the most precise of these cells."""
    return min(map(rounding, grid.words[np.unique(codes)]), default=0.5) + 1e-5


def agree(stated: Floats, ours: Floats, tolerance: float, scaled: bool = False) -> Bools:
    """Where `stated` is `ours`; if `scaled`, times the one factor that suits most."""
    if scaled and (usable := (ours > 0) & (stated > 0)).any():
        ours, tolerance = ours * np.median(stated[usable] / ours[usable]), 2 * tolerance
    return np.abs(stated - ours) <= tolerance


def _sums(values: Floats) -> Iterator[tuple[Floats, bool]]:
    """What a column may say of these (rows, columns), and whether it may be scaled."""
    filled = np.count_nonzero(~np.isnan(values), axis=1)
    total = np.nansum(values, axis=1)
    yield total, True
    yield total / np.maximum(filled, 1), True
    for count in filled, (values > 0).sum(axis=1), (values == 0).sum(axis=1):
        yield count.astype(float), False
    yield np.fmax.reduce(values, axis=1), False
    yield np.fmin.reduce(values, axis=1), False


def _says(stated: Floats, sums: Iterable[tuple[Floats, bool]], tolerance: float) -> bool:
    known = ~np.isnan(stated)
    if known.sum() < 3 or len(np.unique(stated[known])) < 2:
        return False
    # Whole numbers up to a few agree with anything once they are scaled.
    fine = bool(np.nanmax(stated) > 20 * tolerance)
    # A column that is mostly one value, such as a yes or no, agrees with anything constant.
    values, counts = np.unique(stated[known], return_counts=True)
    telling = stated[known] != values[counts.argmax()]

    def mostly(agreeing: Bools) -> bool:
        return bool(agreeing.mean() >= MOST_ROWS_AGREE and agreeing[telling].mean() >= 0.5)

    return any(
        mostly(agree(stated[known], ours[known], min(tolerance, 0.4), scaled and fine))
        or agree(stated[known], ours[known], min(tolerance, 0.4)).all()
        for ours, scaled in sums
    )


def summary_columns(
    grid: Grid, rows: Ints, columns: Sequence[int], suspects: Iterable[int]
) -> dict[int, bool]:
    """Those `suspects` that sum up other `columns`, with whether they sum up all of them."""
    codes = grid.codes[rows[:SAMPLE]][:, columns]
    values, place = numbers_in(grid, codes), {column: at for at, column in enumerate(columns)}
    suspects = sorted(suspects)
    found: dict[int, bool] = {}
    sure = [column for column in columns if column not in suspects]
    for column in suspects:
        before = [each for each in columns if each < column and each not in found]
        part = [each for each in before if each > max(found, default=-1)]
        stated = values[:, place[column]]
        tolerance = rounding_of(grid, codes[:, place[column]])
        for among in sure, before, part:
            sums = _sums(values[:, [place[each] for each in among]]) if len(among) > 1 else ()
            if _says(stated, sums, tolerance):
                found[column] = set(among) >= set(sure)
                break
    return found


def adds_up(table: ResultsTable) -> bool:
    """Whether one of the table's totals is the sum of its cells' numbers, on some scale."""
    if table.marks is None or not table.totals:
        return False
    grid = table.header.grid
    ours = [(np.nansum(numbers_in(grid, grid.at(table.marks[:SAMPLE])), axis=1), True)]
    totals = (grid.codes[table.rows[:SAMPLE], column] for column in table.totals)
    return any(_says(numbers_in(grid, each), ours, rounding_of(grid, each)) for each in totals)
