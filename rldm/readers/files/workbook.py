"""The sheets of an xlsx, xls or ods workbook, measured before they are loaded."""

import io
import re

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from rldm import limits
from rldm.errors import RldmError
from rldm.readers.files import archive
from rldm.readers.files.grid import Grid, grid_of_rows

_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ADVICE = "Open it in a spreadsheet program and save it again, without a password, as xlsx or CSV."
# A cell with something in it. Formatted but empty cells close themselves, and take no room.
_XLSX_CELL = re.compile(rb""" r=["']([A-Z]+)(\d+)["'][^>]*(?<!/)><(?:\w+:)?(?:v|is|f)""")
_XLSX_PIECE = 4_000_000
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell([^>]*)>")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d+)""")


def is_workbook(content: bytes) -> bool:
    return content.startswith((archive.SIGNATURE, _XLS_SIGNATURE))


def read_workbook(name: str, content: bytes) -> dict[str, Grid]:
    if content.startswith(archive.SIGNATURE):
        _require_small(name, content)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        return {
            sheet: grid_of_rows(
                name if len(sheets) == 1 else f'{name}, sheet "{sheet}"',
                _rows(book, sheet, name),
            )
            for sheet in sheets
        }
    except (RldmError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        raise RldmError(f"{name} cannot be opened as a workbook. {_ADVICE}") from error


def _rows(book: CalamineWorkbook, sheet: str, name: str) -> list[list[object]]:
    cells = book.get_sheet_by_name(sheet, load_merged_cells=False)
    last_row, last_column = cells.end or (0, 0)
    limits.require_within(
        (last_row + 1) * (last_column + 1), limits.in_force().sheet_cells, "cells", name
    )
    rows = cells.to_python(skip_empty_area=False)
    # True equals 1 as a key of a dict, so it is made text before words are told apart.
    return [
        [str(cell) if type(cell) is bool else cell for cell in row]
        if bool in map(type, row)
        else list(row)
        for row in rows
    ]


def _require_small(name: str, content: bytes) -> None:
    """calamine lays a sheet out in full, so one far cell in a tiny file can take gigabytes."""
    cells = 0
    with archive.opened(name, content, _ADVICE) as opened:
        for path in opened.namelist():
            data = archive.member(opened, path)
            if path.endswith(".bin") and "sheets/" in path.lower() and "/binaryIndex" not in path:
                raise RldmError(f"{name} is a binary workbook. Save it as xlsx or CSV.")
            if path == "content.xml":
                cells += sum(map(_ods_cells, data.split(b"<table:table ")[1:]))
            elif b"sheetData" in data[:_XLSX_PIECE]:
                cells += max(_xlsx_cells(data), data.count(b"</v>"))  # a cell may lack an address
            limits.require_within(cells, limits.in_force().sheet_cells, "cells", name)


def _xlsx_cells(sheet: bytes) -> int:
    """Rows × columns up to the furthest cell; or as far as is needed to pass the limit."""
    rows = columns = 0
    for start in reversed(range(0, len(sheet), _XLSX_PIECE)):
        if found := _XLSX_CELL.findall(sheet, start, start + _XLSX_PIECE + 500):
            letters, numbers = zip(*found, strict=True)
            rows = max(rows, *(int(number[:12]) for number in set(numbers)))
            for each in set(letters):
                places = enumerate(reversed(each[:6]))
                columns = max(columns, sum((letter - 64) * 26**place for place, letter in places))
        if rows * columns > limits.in_force().sheet_cells:
            break
    return rows * columns


def _ods_cells(table: bytes) -> int:
    def repeats(tag: bytes) -> int:
        found = _ODS_REPEAT.search(tag)
        return int(found[1][:12]) if found else 1

    row = rows = columns = 0
    for text in table.split(b"<table:table-row")[1:]:
        row += repeats(text[: text.find(b">")])
        if b"value-type" in text:
            tags = _ODS_CELL.findall(text, 0, text.find(b">", text.rfind(b"value-type")) + 1)
            rows, columns = row, max(columns, sum(map(repeats, tags)))
    return rows * columns
