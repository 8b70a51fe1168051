"""Putting a learner's attempts in order."""

import re

import numpy as np
import pandas as pd

from rldm.engine.arrays import Floats, Ints
from rldm.model.numbers import number
from rldm.readers import headings
from rldm.readers.files.grid import Header

_ZONE = re.compile(r"\s+(?:(?:GMT|UTC)?[+-][\d:]+|(?![AP]M)[A-Z]{2,4})$")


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
