"""Rows that sum the learners up, known by arithmetic, whatever their labels say."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from rldm.engine.arrays import Floats, Ints
from rldm.readers.files.grid import Grid
from rldm.readers.results.cell_kinds import numbers_in
from rldm.readers.results.summary_columns import rounding_of

FOOT = 10  # rows at the end of a block of rows, among which summaries are looked for
MOST_BLOCKS = 100
FEWEST_LEARNERS = 3
MOST_COLUMNS = 0.8
NEARBY = 200  # rows, by which one that is plainly a learner's is known at little cost
STATISTIC = "totals or averages of the other rows, not a learner"
EXTREME = "the highest, lowest or middle marks of the other rows, not a learner"
NOTE = "a note, not a learner"


@dataclass(frozen=True)
class _Table:
    grid: Grid
    columns: Sequence[int]  # of marks or answers

    @cached_property
    def _codes(self) -> Ints:
        return self.grid.codes[:, self.columns]

    @cached_property
    def _values(self) -> Floats:
        return numbers_in(self.grid, self._codes)

    def codes(self, rows: Ints | int) -> Ints:
        return self._codes[rows]

    def values(self, rows: Ints | int) -> Floats:
        return self._values[rows]


def summary_rows(
    grid: Grid, rows: Ints, columns: Sequence[int], known: Mapping[int, bool]
) -> dict[int, str]:
    """With the reason for each. The `known` rows are no learners, and say if they are summaries."""
    table = _Table(grid, columns)
    learners = rows[~np.isin(rows, list(known))]
    if len(learners) <= FEWEST_LEARNERS or not columns:
        return {row: NOTE for row in learners[1:].tolist() if _is_note(table, row, False)}
    blocks = _blocks(table, learners)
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
    first, below = int(rest[0]), rest[1:]
    if len(below) and _statistic_fit(table, first, _classes(below, ())):
        found[first] = STATISTIC
    elif len(below) and _is_full_marks(table, first, below):
        found[first] = EXTREME
    return found


def _blocks(table: _Table, rows: Ints) -> list[Ints]:
    """The `rows`, cut at each gap and below what may be one class's summary above the next."""
    ends = np.diff(rows) > 1
    if len(rows) <= 10 * NEARBY:
        values = table.values(rows)
        usual = np.sort(np.nan_to_num(values).max(axis=1))[len(rows) * 2 // 3]
        step = 0.5 if (values % 1 > 0).any(axis=1).mean() > 1 / 4 else 1  # of learners' marks
        odd = np.flatnonzero(((values % step > 0) | (values > 2 * max(usual, 1))).sum(axis=1) > 1)
        if len(odd) < len(rows) / 3:
            ends[odd[:-1][np.diff(odd) > FEWEST_LEARNERS]] = True
    return np.split(rows, np.flatnonzero(ends) + 1)


def _foot(
    table: _Table, above: Ints, foot: Ints, starts: Sequence[int], follows: bool, apart: bool
) -> dict[int, str]:
    """The summaries and notes among a block's last rows, whose class begins at one of `starts`.

    A learner can have the highest mark on every question. So such a row counts only in an unbroken
    run of summaries to the block's end, and with one of these signs:

    - it `follows` a sure summary, or a statistic below it leaves it out;
    - it is unlike the learners' rows;
    - its label is one word, and its block stands `apart` or the lowest marks are next to it.
    """
    found: dict[int, str] = {}
    run: list[int] = []  # extremes, which may yet prove to be learners
    signed: set[int] = set()
    for row in foot.tolist():
        groups = [np.append(above, run[:cut]).astype(np.intp) for cut in range(len(run) + 1)]
        if _is_note(table, row, follows or apart):
            found[row] = NOTE
        elif any(fits := [_statistic_fit(table, row, _classes(each, starts)) for each in groups]):
            found[row], follows, cut = STATISTIC, True, int(np.argmax(fits))
            if fits.count(fits[cut]) == 1:
                above, run = groups[cut], run[cut:]
                signed.update(run)
        elif _is_extreme(table, row, _classes(above, starts), or_middle=follows):
            run.append(row)
            if follows or _is_unlike(table, row, above) or (apart and _is_terse(table, row)):
                signed.add(row)
        else:
            above, run, follows, apart = np.append(groups[-1], row), [], False, False
    for pair in pairwise(run):
        if all(_is_terse(table, row) for row in pair) and _are_both_ends(*map(table.values, pair)):
            signed.update(pair)
    return found | dict.fromkeys((row for row in run if row in signed), EXTREME)


def _classes(rows: Ints, starts: Sequence[int]) -> list[Ints]:
    """All the `rows`, and those from each of the `starts` on, where they are enough."""
    parts = (rows[rows >= start] for start in (0, *starts))
    return [*{len(part): part for part in parts if len(part) >= FEWEST_LEARNERS}.values()]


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
    yield sums
    yield from (count.astype(float) for count in counts)
    for size in np.maximum(answered, 1), len(values):
        mean = sums / size
        for share in mean, mean / np.where(highest > 0, highest, 1), counts[1] / size:
            yield from (share, 100 * share)
    squares = np.nansum((values - sums / np.maximum(answered, 1)) ** 2, axis=0)
    for size in answered, answered - 1:
        yield from ((squares / np.maximum(size, 1)) ** power for power in (0.5, 1))


def _statistic_fit(table: _Table, row: int, groups: Sequence[Ints]) -> float:
    """How much of a row holds one statistic of some group, in values that no learner has; or 0."""
    own = table.values(row)
    filled = ~np.isnan(own)
    if not groups or filled.sum() < max(2, len(own) / 2):
        return 0
    nearby = groups[0][-NEARBY:]
    if filled.all() and set(own) <= {0, 1} and (table.values(nearby) == 1).any():
        return 0  # most rows end here
    others, own = table.values(nearby)[:, filled], own[filled]
    if np.isnan(others).all() and (table.codes(nearby)[:, filled] > 0).mean() > 0.5:
        return 1  # figures under columns of letters
    is_new = (others != own).all(axis=0) & ((own % 1 != 0) | (own > np.fmax.reduce(others, None)))
    only_fractions = (own % 1 != 0).sum() > 1 and not (others % 1 > 0).any()
    if not (is_new.mean() >= 0.5 or only_fractions) or len(nearby) + len(own) < 7:
        return 0
    tolerance = rounding_of(table.grid, table.codes(row))
    # Whole numbers agree with too many means, but for percentages.
    tolerance = tolerance if tolerance < 0.5 or own.max() > 10 else 1e-5
    best = max(
        float((np.abs(own - statistic) <= tolerance).mean())
        for rows in groups
        for statistic in _statistics(table.values(rows)[:, filled])
    )
    return best if best >= MOST_COLUMNS else 0


def _is_extreme(table: _Table, row: int, groups: Sequence[Ints], or_middle: bool) -> bool:
    """Whether a row holds each column's highest or lowest mark; or its median or commonest."""
    own = table.values(row)
    if np.isnan(own).any():
        return False
    for rows in groups:
        nearby = table.values(rows[-NEARBY:])
        if not or_middle and (nearby > own).any() and (nearby < own).any():
            continue
        values = np.sort(table.values(rows[-10 * NEARBY :]), axis=0)
        last = np.maximum(np.count_nonzero(~np.isnan(values), axis=0) - 1, 0)
        places = np.array([last // 2, (last + 1) // 2, last])
        lower, upper, highest = np.take_along_axis(values, places, axis=0)
        kinds = [values[0], highest] + [(lower + upper) / 2] * or_middle
        if any((own == each).all() for each in kinds) or (or_middle and _is_mode(own, values)):
            return True
    return False


def _is_mode(own: Floats, values: Floats) -> bool:
    most = (np.unique(each, return_counts=True, equal_nan=False)[1].max() for each in values.T)
    return bool(((values == own).sum(axis=0) == list(most)).all())


def _is_full_marks(table: _Table, row: int, learners: Ints) -> bool:
    """Whether a row that is unlike the learners' has no mark below theirs."""
    own = table.values(row)
    highest = np.fmax.reduce(table.values(learners[:NEARBY]))
    return bool((own >= highest).all() and (own > 1).any() and _is_unlike(table, row, learners))


def may_be_key(grid: Grid, rows: Ints, columns: Sequence[int]) -> bool:
    """Whether the first learner's row is unlike the rest, and has their commonest answers."""
    table, others = _Table(grid, columns), rows[1:NEARBY]
    if len(others) < FEWEST_LEARNERS or len(columns) < 3:
        return False
    own, answers = table.codes(int(rows[0])), table.codes(others)
    if not own.all() or not np.isnan(table.values(int(rows[0]))).all():
        return False
    is_common = (answers == own).sum(axis=0) >= [np.bincount(each).max() for each in answers.T]
    return bool(is_common.mean() >= 0.7 and _is_unlike(table, int(rows[0]), others))


def _label_shape(table: _Table, row: int) -> tuple[bool, bool, bool]:
    """Whether a row's label has digits, several words, and a capital in its last word."""
    cells = (text for at, text in enumerate(table.grid.row(row)) if at not in table.columns)
    words = next(filter(None, cells), "").split()
    has_digit = any(map(str.isdigit, "".join(words)))
    words = [word for word in words if len(word.rstrip(".")) > 1]  # an initial is no word
    return has_digit, len(words) > 1, not "".join(words[-1:]).islower()


def _is_terse(table: _Table, row: int) -> bool:
    return _label_shape(table, row)[:2] == (False, False)


def _is_unlike(table: _Table, row: int, learners: Ints) -> bool:
    """Whether a row lacks a cell that all learners have, or the one shape of their labels."""
    learners = learners[-NEARBY:]
    always = table.grid.codes[learners].all(axis=0)
    shapes = {_label_shape(table, each) for each in learners.tolist()}
    is_odd = len(learners) > 4 and len(shapes) == 1 and _label_shape(table, row) not in shapes
    is_ordinary = set(table.values(row)) <= {0, 1} and not _is_terse(table, row)
    return (is_odd and not is_ordinary) or bool((always & (table.grid.codes[row] == 0)).any())


def _are_both_ends(one: Floats, other: Floats) -> bool:
    """Whether two extremes are the highest and the lowest, on enough marks to be no chance."""
    gap = np.abs(one - other)
    return bool(((one >= other).all() or (one <= other).all()) and gap.all() and gap.sum() >= 6)
