"""The size and appearance of an xlsx workbook's sheets (ECMA-376, SpreadsheetML)."""

import posixpath
import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element, fromstring

from rldm import limits
from rldm.readers.files.workbooks.appearance import Appearance, Cell, Merged, is_percent_format

_ADDRESS = rb"""["']([A-Z]{1,6})(\d{1,12})"""
# A cell with something in it. Formatted but empty cells close themselves, and take no room.
_FILLED = re.compile(rb""" r=["']([A-Z]+)(\d+)["'][^>]*(?<!/)><(?:\w+:)?(?:v|is|f)""")
_MERGED = re.compile(rb"mergeCell ref=" + _ADDRESS + rb":[A-Z]+(\d{1,12})")
# A formula that gave empty text has the type "str".
_UNWORKED = re.compile(
    rb"""<(?:\w+:)?c(?![^>]* t=["']str)(?= )[^>]* r=""" + _ADDRESS + rb"[^>]*>"
    rb"<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*</[^>]*>)(?!<(?:\w+:)?v>[^<])"
)
_PIECE = 4_000_000
_BUILT_IN_PERCENT = "9", "10"


def _cell(letters: bytes, number: bytes) -> Cell:
    places = enumerate(reversed(letters[:6]))
    return int(number[:12]) - 1, sum((letter - 64) * 26**place for place, letter in places) - 1


def size(members: Mapping[str, bytes]) -> int:
    """Over all sheets. A cell may lack an address, so the values are counted too."""
    sheets = (data for data in members.values() if b"sheetData" in data[:_PIECE])
    return sum(max(_extent(sheet), sheet.count(b"</v>")) for sheet in sheets)


def _extent(sheet: bytes) -> int:
    """Rows × columns up to the furthest cell; or as far as is needed to pass the limit."""
    rows = columns = 0
    for start in reversed(range(0, len(sheet), _PIECE)):
        if found := _FILLED.findall(sheet, start, start + _PIECE + 500):
            letters, numbers = map(set, zip(*found, strict=True))
            rows = max(rows, *(_cell(b"A", each)[0] + 1 for each in numbers))
            columns = max(columns, *(_cell(each, b"1")[1] + 1 for each in letters))
        if rows * columns > limits.in_force().sheet_cells:
            break
    return rows * columns


def appearances(members: Mapping[str, bytes]) -> dict[str, Appearance]:
    parts = {path.lower(): data for path, data in members.items()}
    styles = _percent_styles(fromstring(parts.get("xl/styles.xml", b"<none/>")))
    links = fromstring(parts["xl/_rels/workbook.xml.rels"])
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    found = {}
    for sheet in fromstring(parts["xl/workbook.xml"]).iterfind("{*}sheets/{*}sheet"):
        link = next(value for name, value in sheet.items() if name.endswith("}id"))
        path = posixpath.normpath(posixpath.join("xl", targets[link])).lstrip("/").lower()
        found[sheet.get("name", "")] = _appearance(parts.get(path, b""), styles)
    return found


def _percent_styles(styles: Element) -> list[bytes]:
    is_percent = dict.fromkeys(_BUILT_IN_PERCENT, True) | {
        each.get("numFmtId", ""): is_percent_format(each.get("formatCode", ""))
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    formats = (each.get("numFmtId", "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return [b"%d" % at for at, number in enumerate(formats) if is_percent.get(number)]


def _appearance(sheet: bytes, percent_styles: list[bytes]) -> Appearance:
    styled = rb"""<(?:\w+:)?c(?=[^>]* s=["'](?:%b)["'])[^>]* r=""" % b"|".join(percent_styles)
    percentages = re.findall(styled + _ADDRESS, sheet) if percent_styles else []
    unworked = _UNWORKED.findall(sheet) if b"f>" in sheet else []
    return Appearance(
        [_cell(*each) for each in percentages],
        [_cell(*each) for each in unworked],
        [Merged(*_cell(*first), int(last) - 1) for *first, last in _MERGED.findall(sheet)],
    )
