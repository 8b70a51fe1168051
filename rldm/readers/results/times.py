"""When a quiz was sat, and the order of a learner's attempts."""

import datetime
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rldm.engine.arrays import Floats, Ints
from rldm.model.numbers import number
from rldm.model.timeline import FEW
from rldm.readers import headings
from rldm.readers.files.grid import Header
from rldm.readers.results.cell_kinds import numbers_in
from rldm.readers.results.table import ResultsTable

_ZONE = re.compile(r"\s+(?:(?:GMT|UTC)?[+-][\d:]+|(?![AP]M)[A-Z]{2,4})$")
_HAS_DATE = re.compile(r"\b\d{4}\b.*\d|\d.*\b\d{4}\b|\b\d\d?([/.-])\d\d?\1\d\d\b")
_IN_A_NAME = re.compile(r"(?<!\d)(20\d\d)[-_.](\d\d)[-_.](\d\d)(?!\d)")
_IN_A_TITLE = re.compile(
    r"\b(?:20\d\d-\d\d-\d\d|\d\d?(?:[/.]\d\d?[/.]|\w{0,2} [A-Z][a-z]{2,8} )20\d\d"
    r"|[A-Z][a-z]{2,8} \d\d?, 20\d\d)\b"
)
_DAY_ZERO = datetime.date(1899, 12, 30)
SAMPLED_ROWS = 15
APART = pd.Timedelta(days=4)  # of two rounds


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
    if not (readings := [each.rank(method="first").to_numpy() for each in _readings(texts)]):
        return None
    one, other = (np.lexsort((each, learners)) for each in (readings[0], readings[-1]))
    return readings[0] if np.array_equal(one, other) else None


def _readings(texts: list[str]) -> list[pd.Series[pd.Timestamp]]:
    """With the month first, and with the day first, where either could be. None if some fail."""
    plain = pd.Series([_ZONE.sub("", text) for text in texts])
    year_first = plain.str.match(r"\d{4}").all()
    readings = [
        pd.to_datetime(plain, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
        for day_first in ((False,) if year_first else (False, True))
    ]
    return [] if any(each.isna().any() for each in readings) else readings


def _spelt_out(text: str) -> str:
    """A spreadsheet's count of days, from 2009 to 2064, as a date."""
    days = re.fullmatch(r"([45]\d{4})(?:[.,]\d+)?", text)
    return str(_DAY_ZERO + datetime.timedelta(int(days[1]))) if days else text


def _days(table: ResultsTable, rows: Ints) -> list[pd.Series[Any]]:
    """The date of each of these rows that has one: one reading, or two that are as likely."""
    header = table.header
    for name in (each for each in headings.TIMES if each in header.names and each != "orderid"):
        column = header.names.index(name)
        every = zip(rows.tolist(), map(_spelt_out, header.grid.column(column, rows)), strict=True)
        dated = {row: text for row, text in every if _HAS_DATE.search(text)}
        if column in table.used or not dated or not (readings := _readings([*dated.values()])):
            continue
        if re.match(r"\d\d?\.\d", next(iter(dated.values()))):  # nobody writes 9.7. for September
            readings = readings[-1:]
        days = [each.dt.date.set_axis([*dated]).sort_values() for each in readings]
        days = [own for own in days if own.min() <= datetime.date.today()] or days
        shortest = min(own.max() - own.min() for own in days)
        return [own for own in days if own.max() - own.min() == shortest]
    return []


def sitting_dates(table: ResultsTable, file: str) -> list[datetime.date]:
    """The middle sitting's date, or else that in a title or the file's name. Two, if in doubt."""
    if days := _days(table, table.rows[:: -(-len(table.rows) // SAMPLED_ROWS)]):
        return sorted({own.iloc[(len(own) - 1) // 2] for own in days})
    grid, top = table.header.grid, table.header.row
    above = " | ".join(text for row in range(top) for text in grid.row(row) if text)
    if len(titled := set(_IN_A_TITLE.findall(above))) == 1:
        days = [each.dt.date for each in _readings([*titled])]
        if past := sorted({each[0] for each in days if each[0] <= datetime.date.today()}):
            return past
    named = _IN_A_NAME.search(file)
    return [each.dt.date[0] for each in _readings(["-".join(named.groups())])] if named else []


def rounds(table: ResultsTable, learners: Sequence[str]) -> list[list[int]]:
    """The rows of each time that a form was given, where the class has sat it again days later."""
    who = dict(zip(table.rows.tolist(), learners, strict=True))
    if len(who) - len(set(learners)) <= FEW or not (readings := _days(table, table.rows)):
        return []
    days = readings[0]
    found: list[list[int]] = []
    for _, own in days.groupby((pd.to_datetime(days).diff() >= APART).cumsum()):
        before = {who[row] for row in found[-1]} if found else set()
        again = len(before.intersection(map(who.__getitem__, own.index)))
        if not found or (again > FEW and 2 * again > len(before)):
            found.append([])
        found[-1] += own.index.tolist()
    found[0] += [row for row in who if row not in days.index]
    return found if len(found) > 1 else []
