"""Rows that sum the learners up, known by arithmetic, whatever their labels say."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Floats, Ints
from rldm.readers.files.grid import Grid
from rldm.readers.results.cell_kinds import numbers_in
from rldm.readers.results.summary_columns import rounding_of

FOOT = 10  # rows at the end of a block of rows, among which summaries are looked for
MOST_BLOCKS = 100
FEWEST_LEARNERS = 3
NEARBY = 200  # rows, by which one that is plainly a learner's is known at little cost
STATISTIC = "totals or averages of the other rows, not a learner"
EXTREME = "the highest, lowest or middle marks of the rows above, not a learner"
NOTE = "a note, not a learner"


class _Table(NamedTuple):
    grid: Grid
    columns: Sequence[int]  # of marks or answers

    def codes(self, rows: Ints | int) -> Ints:
        return self.grid.codes[rows][..., self.columns]

    def values(self, rows: Ints | int) -> Floats:
        return numbers_in(self.grid, self.codes(rows))


def summary_rows(
    grid: Grid, rows: Ints, columns: Sequence[int], known: Mapping[int, bool]
) -> dict[int, str]:
    """With the reason for each. The `known` rows are no learners, and say if they are summaries."""
    table = _Table(grid, columns)
    learners = rows[~np.isin(rows, list(known))]
    if len(learners) <= FEWEST_LEARNERS or not columns:
        return {row: NOTE for row in learners[1:].tolist() if _is_note(table, row, False)}
    blocks = np.split(learners, np.flatnonzero(np.diff(learners) > 1) + 1)
    found: dict[int, str] = {}
    start = 0  # where the rows of the present class begin
    for block in blocks if len(blocks) <= MOST_BLOCKS else [learners]:
        foot, is_short = block[-FOOT:], len(block) <= FOOT and block[0] != learners[0]
        above = np.setdiff1d(learners[learners < foot[0]], list(found), assume_unique=True)
        before = int(rows[max(np.searchsorted(rows, foot[0]) - 1, 0)])
        follows = is_short and (known.get(before, False) or before in found)
        is_last = is_short and len(blocks) == 2 and before not in known
        own = _foot(table, above, foot, (start, block[0]), follows, is_last)
        found |= own
        start = block[-1] + 1 if own else start if is_short else block[0]
    rest = np.setdiff1d(learners, list(found), assume_unique=True)
    if len(rest) > 1 and _is_statistic(table, int(rest[0]), [rest[1:]]):
        found[int(rest[0])] = STATISTIC
    return found


def _foot(
    table: _Table, above: Ints, foot: Ints, starts: Sequence[int], follows: bool, apart: bool
) -> dict[int, str]:
    """The summaries and notes among a block's last rows, whose class begins at one of `starts`.

    A learner can have the highest mark on every question. So such a row counts only in an unbroken
    run of summaries to the block's end, and with some further sign: it `follows` a sure summary,
    stands `apart` below the file's only gap, lacks an id or a total, or has its opposite beside it.
    """
    found: dict[int, str] = {}
    run: list[int] = []  # extremes, which may yet prove to be learners
    signed: set[int] = set()
    for row in foot.tolist():
        everyone = np.append(above, run).astype(np.intp)
        groups = [each[each >= start] for each in (everyone, above) for start in (0, *starts)]
        if _is_note(table, row, follows or apart):
            found[row] = NOTE
        elif _is_statistic(table, row, groups):
            found[row], follows = STATISTIC, True
        elif _is_extreme(table, row, groups[3:], or_median=follows):
            run.append(row)
            if follows or apart or _lacks_cells(table, row, above):
                signed.add(row)
        else:
            above, run, follows, apart = np.append(everyone, row), [], False, False
    for one, other in pairwise(run):
        if _are_both_ends(table.values(one), table.values(other)):
            signed |= {one, other}
    return found | dict.fromkeys((row for row in run if row in signed), EXTREME)


def _is_note(table: _Table, row: int, apart: bool) -> bool:
    """One cell alone, which is no absent learner's name."""
    cells = [text for text in table.grid.row(row) if text]
    if len(cells) > 1:
        return False
    is_prose = len(cells[0].split()) > 4 or not set("=*:").isdisjoint(cells[0])
    in_a_question = bool(table.codes(row).any())
    return is_prose or not any(map(str.isalnum, cells[0])) or (apart and not in_a_question)


def _statistics(values: Floats) -> Iterator[Floats]:
    """Of each column of (learners, questions) marks."""
    answered = np.count_nonzero(~np.isnan(values), axis=0)
    sums, highest = np.nansum(values, axis=0), np.fmax.reduce(values)
    counts = [
        answered,
        *(each.sum(axis=0) for each in (values == highest, values == 0, values > 0)),
    ]
    yield from (sums, *counts)
    for size in np.maximum(answered, 1), len(values):
        mean = sums / size
        for share in mean, mean / np.where(highest > 0, highest, 1), counts[1] / size:
            yield from (share, 100 * share)
    squares = np.nansum((values - sums / np.maximum(answered, 1)) ** 2, axis=0)
    for size in answered, answered - 1:
        yield from ((squares / np.maximum(size, 1)) ** power for power in (0.5, 1))


def _is_statistic(table: _Table, row: int, groups: Sequence[Ints]) -> bool:
    """Whether a row holds sums, counts, means or spreads, in values that no learner has."""
    own, nearby = table.values(row), groups[0][-NEARBY:]
    filled = ~np.isnan(own)
    if len(nearby) < FEWEST_LEARNERS or filled.sum() < max(2, len(own) / 2):
        return False
    others = table.values(nearby)[:, filled]
    if (
        np.isnan(others).all() and (table.codes(nearby)[:, filled] > 0).mean() > 0.5
    ):  # figures under columns of letters
        return True
    if (others != own[filled]).all(axis=0).mean() <= 0.5 or len(nearby) + filled.sum() < 7:
        return False
    tolerance = rounding_of(table.grid, table.codes(row))
    # Whole numbers agree with too many means, but for percentages.
    tolerance = tolerance if tolerance < 0.5 or own[filled].max() > 20 else 1e-5
    distinct = {len(rows): rows for rows in groups if len(rows) >= FEWEST_LEARNERS}
    return any(
        (np.abs(own[filled] - statistic) <= tolerance).mean() >= 0.8
        for rows in distinct.values()
        for statistic in _statistics(table.values(rows)[:, filled])
    )


def _is_extreme(table: _Table, row: int, groups: Sequence[Ints], or_median: bool) -> bool:
    """Whether a row holds each column's highest, lowest or median mark."""
    own = table.values(row)
    if np.isnan(own).any():
        return False
    for rows in {len(each): each for each in groups}.values():
        if len(rows) >= FEWEST_LEARNERS:
            values = np.sort(table.values(rows[-10 * NEARBY :]), axis=0)
            last = np.maximum(np.count_nonzero(~np.isnan(values), axis=0) - 1, 0)
            lower, upper, highest = np.take_along_axis(
                values, np.array([last // 2, (last + 1) // 2, last]), axis=0
            )
            kinds = [values[0], highest] + [(lower + upper) / 2] * or_median
            if any((own == each).all() for each in kinds):
                return True
    return False


def _lacks_cells(table: _Table, row: int, learners: Ints) -> bool:
    """Whether a row leaves empty a column that every learner fills, such as an id or a total."""
    always = table.grid.codes[learners[-NEARBY:]].all(axis=0)
    return bool((always & (table.grid.codes[row] == 0)).any())


def _are_both_ends(one: Floats, other: Floats) -> bool:
    """Whether two extremes are the highest and the lowest, on enough marks to be no chance."""
    gap = np.abs(one - other)
    return bool(((one >= other).all() or (one <= other).all()) and gap.all() and gap.sum() >= 6)
