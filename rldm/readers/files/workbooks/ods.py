"""The size and appearance of an OpenDocument spreadsheet's sheets."""

import html
import re
from collections.abc import Iterator, Mapping
from itertools import product

from rldm.readers.files.workbooks.appearance import Appearance, Cell, Merged

CONTENT = "content.xml"
_CELL = re.compile(rb"<table:(?:covered-)?table-cell([^>]*)>")
_REPEATED = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,12})""")
_SPANNED = re.compile(rb"""number-rows-spanned=["'](\d{1,12})""")
_NAME = re.compile(rb"""table:name=(["'])(.*?)\1""")


def _tables(members: Mapping[str, bytes]) -> list[bytes]:
    return members.get(CONTENT, b"").split(b"<table:table ")[1:]


def _repeats(tag: bytes) -> int:
    found = _REPEATED.search(tag)
    return int(found[1]) if found else 1


def _filled(table: bytes) -> Iterator[tuple[range, range, bytes]]:
    """The rows and columns of each run of cells with something in them, and its attributes."""
    row = 0
    for text in re.split(rb"<table:table-row(?=[ >/])", table)[1:]:
        rows, column = range(row, row := row + _repeats(text[: text.find(b">")])), 0
        for tag in _CELL.findall(text):
            columns = range(column, column := column + _repeats(tag))
            if b"value-type" in tag or b"table:formula" in tag:
                yield rows, columns, tag


def size(members: Mapping[str, bytes]) -> int:
    """Rows × columns up to the furthest cell, over all sheets."""
    total = 0
    for table in _tables(members):
        height = width = 0
        for rows, columns, _ in _filled(table):
            height, width = rows.stop, max(width, columns.stop)
        total += height * width
    return total


def appearances(members: Mapping[str, bytes]) -> dict[str, Appearance]:
    named = ((_NAME.search(table), table) for table in _tables(members))
    return {html.unescape(name[2].decode()): _appearance(table) for name, table in named if name}


def _appearance(table: bytes) -> Appearance:
    percentages: list[Cell] = []
    merged = []
    if b"percentage" in table or b"rows-spanned" in table:
        for rows, columns, tag in _filled(table):
            if b"percentage" in tag:
                percentages += product(rows, columns)
            if spanned := _SPANNED.search(tag):
                merged.append(Merged(rows[0], columns[0], rows[0] + int(spanned[1]) - 1))
    return Appearance(percentages, merged=merged)
