"""Old Excel workbooks. xlrd holds only the cells that are there, whatever size a sheet claims."""

import io
from typing import Any

import xlrd

from rldm import limits
from rldm.readers.files.workbooks.appearance import Appearance, Merged, Rows, is_percent_format

SIGNATURE = b"\xd0\xcf\x11\xe0"


def sheets(name: str, content: bytes) -> dict[str, tuple[Rows, Appearance]]:
    book = xlrd.open_workbook(
        file_contents=content,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        logfile=io.StringIO(),
    )
    is_percent = [
        is_percent_format(book.format_map[style.format_key].format_str) for style in book.xf_list
    ]
    found, size = {}, 0
    for sheet in book:
        cells = [sheet.row(row) for row in range(sheet.nrows)] if not sheet.visibility else []
        rows = [[_value(cell, book.datemode) for cell in row] for row in cells]
        for row in rows:
            while row and row[-1] == "":  # formatted, but empty
                row.pop()
        size += len(rows) * max(map(len, rows), default=0)
        limits.require_within(size, limits.in_force().sheet_cells, "cells", name)
        percentages = [
            (row, column)
            for row, own in enumerate(cells)
            for column, cell in enumerate(own)
            if cell.ctype == xlrd.XL_CELL_NUMBER and is_percent[cell.xf_index]
        ]
        merged = [Merged(row, column, end - 1) for row, end, column, _ in sheet.merged_cells]
        if not sheet.visibility:
            found[sheet.name] = rows, Appearance(percentages, merged=merged)
        book.unload_sheet(sheet.name)
    return found


def _value(cell: Any, date_mode: int) -> Any:
    if cell.ctype == xlrd.XL_CELL_DATE:
        return xlrd.xldate_as_datetime(cell.value, date_mode)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return str(bool(cell.value)) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
