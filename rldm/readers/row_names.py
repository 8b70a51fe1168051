"""R's write.table gives its row names no heading, so the others stand one too far left."""

from dataclasses import replace

import numpy as np

from rldm.model.numbers import number
from rldm.model.text import bare
from rldm.readers import headings
from rldm.readers.files.grid import Grid


def with_row_names(grid: Grid) -> Grid:
    """With the headings moved over their columns, where the first column holds row names."""
    if not grid.short_headings or len(grid.filled_rows) < 2 or not grid.codes[0].any():
        return grid
    rows = grid.filled_rows[1:]
    first, second = (grid.column(at, rows) for at in (0, 1))
    if len(set(first) - {""}) < len(first) or np.mean(grid.codes[rows, -1] > 0) < 0.5:
        return grid
    # Below a title would stand headings, which are neither numbers nor found again further down.
    is_value = [
        number(text) is not None
        or text == "NA"
        or (grid.codes[rows[1:], at] == grid.codes[rows[0], at]).any()
        for at, text in enumerate(grid.row(rows[0]))
    ]
    if bare(first[0]) in (*headings.WHO, *headings.ITEMS) or np.mean(is_value[1:]) < 0.5:
        return grid
    # Under a heading such as "Name" stand the names, unless R counted the rows before them.
    if bare(grid.row(0)[0]) in (*headings.WHO, *headings.ITEMS, *headings.COUNTERS) and not (
        first == [str(at + 1) for at in range(len(first))]
        and len(set(second)) == len(second)
        and any(number(text) is None or len(text) > 1 for text in second)
    ):
        return grid
    codes = grid.codes.copy()
    codes[0] = np.roll(codes[0], 1)
    return replace(grid, codes=codes, short_headings=False)
