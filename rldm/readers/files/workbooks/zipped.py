"""xlsx and ods workbooks, whose values calamine reads.

calamine lays a sheet out in full, so that one far cell in a tiny file can take gigabytes, and it
reads no number formats. So each sheet's XML is looked through first, for its size and appearance.
"""

import io

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from rldm import limits
from rldm.errors import RldmError
from rldm.readers.files import archive
from rldm.readers.files.workbooks import ods, xlsx
from rldm.readers.files.workbooks.appearance import Appearance, Rows


def sheets(name: str, content: bytes, advice: str) -> dict[str, tuple[Rows, Appearance]]:
    with archive.opened(name, content, advice) as opened:
        members = {path: archive.member(opened, path) for path in opened.namelist()}
    if any(path.endswith("workbook.bin") for path in members):
        raise RldmError(f"{name} is a binary workbook. Save it as xlsx or CSV.")
    size = ods.size(members) + xlsx.size(members)
    limits.require_within(size, limits.in_force().sheet_cells, "cells", name)
    appearances = (ods if ods.CONTENT in members else xlsx).appearances(members)
    del members
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        each.name: (_rows(book, each.name, name), appearances.get(each.name, Appearance()))
        for each in book.sheets_metadata
        if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
    }


def _rows(book: CalamineWorkbook, sheet: str, name: str) -> Rows:
    cells = book.get_sheet_by_name(sheet, load_merged_cells=False)
    last_row, last_column = cells.end or (0, 0)
    size = (last_row + 1) * (last_column + 1)
    limits.require_within(size, limits.in_force().sheet_cells, "cells", name)
    return [
        row if {bool, CellError}.isdisjoint(map(type, row)) else list(map(_plain, row))
        for row in cells.to_python(skip_empty_area=False, preserve_errors=True)
    ]


def _plain(cell: object) -> object:
    """True equals 1 as a key of a dict, so it is made text before words are told apart."""
    return cell.value if isinstance(cell, CellError) else str(cell) if type(cell) is bool else cell
