"""Putting a learner's attempts in order."""

import re

import numpy as np
import pandas as pd

from rldm.engine.arrays import Floats, Ints
from rldm.model.numbers import number
from rldm.readers import headings
from rldm.readers.files.grid import Header
from rldm.readers.results.cell_kinds import numbers_in
from rldm.readers.results.table import ResultsTable

_ZONE = re.compile(r"\s+(?:(?:GMT|UTC)?[+-][\d:]+|(?![AP]M)[A-Z]{2,4})$")


def attempt_numbers(table: ResultsTable, learners: Ints) -> Floats | None:
    """A plain table's column, under any heading, that numbers each learner's rows from 1."""
    grid, order = table.header.grid, np.argsort(learners, kind="stable")
    expected = np.arange(len(order)) - np.searchsorted(learners[order], learners[order]) + 1
    for column in range(grid.width) if table.plain else ():
        numbers = numbers_in(grid, grid.codes[table.rows, column])
        adds_up = numbers.sum() == expected.sum()  # spares most columns the sorting
        if adds_up and np.array_equal(numbers[np.lexsort((numbers, learners))], expected):
            return numbers
    return None


def time_order(header: Header, rows: Ints, learners: Ints) -> Ints:
    """The order of `rows` by attempt number, else by time, else as they stand."""
    for name in (*headings.ATTEMPTS, *headings.TIMES):
        if name in header.names:
            texts = header.grid.column(header.names.index(name), rows)
            if (times := _times(texts, learners)) is not None:
                return np.argsort(times, kind="stable")
    return np.arange(len(rows))


def _times(texts: list[str], learners: Ints) -> Floats | None:
    """Numbers that sort as the texts do; None if some cannot be read, or not for certain."""
    numbers = np.array([number(text) for text in texts], dtype=float)
    if not np.isnan(numbers).any():
        return numbers
    plain = pd.Series([_ZONE.sub("", text) for text in texts])
    year_first = plain.str.match(r"\d{4}").all()
    readings = []
    for day_first in (False,) if year_first else (False, True):
        times = pd.to_datetime(plain, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
        if times.isna().any():
            return None
        readings.append(times.rank(method="first").to_numpy())
    one, other = (np.lexsort((each, learners)) for each in (readings[0], readings[-1]))
    return readings[0] if np.array_equal(one, other) else None
