"""The one path from bytes to grids: delimited text, or the sheets of a workbook."""

import csv
import io
import re
from collections.abc import Iterator

import chardet
import pandas as pd

from rldm import limits
from rldm.errors import ChoiceNeededError, RldmError
from rldm.readers.files.grid import Grid, grid_of_frame, grid_of_rows
from rldm.readers.files.source import Source
from rldm.readers.files.workbooks import is_workbook, read_workbook

SEPARATORS = ",;\t|"
# One "Renée" in a class list passes for Big5, Baltic, Vietnamese or Thai, so those must be named.
MISTAKEN_FOR_WESTERN = "big5hkscs", "cp1257", "cp1258", "cp874", "tis-620"
SAMPLE_LINES = 60
SAMPLE_CHARACTERS = 30_000
_SPACED_HEADINGS = re.compile(r'"[^"]*"(?: "[^"]*")+')  # as R's write.table has them


def read_grids(
    source: Source, encoding: str | None = None, encoding_choice: str = "encoding"
) -> dict[str, Grid]:
    """The sheets that are not empty, by name. Text has one, without a name."""
    name, content = source
    if isinstance(content, pd.DataFrame):
        grids = {"": grid_of_frame(name, content)}
    elif is_workbook(content):
        grids = read_workbook(name, content)
    else:
        limits.require_within(content.count(b"\n"), limits.in_force().lines, "lines", name)
        encoding = encoding or _encoding(name, content)
        try:
            text = content.decode(encoding)
        except (UnicodeError, LookupError) as error:
            raise ChoiceNeededError(
                f"{name} is not text in the encoding {encoding}. Save it as CSV UTF-8, or name "
                "its encoding.",
                encoding_choice,
            ) from error
        grids = {
            "": grid_of_rows(name, _rows(name, text.lstrip("\ufeff").replace("\0", "")), encoding)
        }
    grids = {sheet: grid for sheet, grid in grids.items() if len(grid.filled_rows)}
    if not grids:
        raise RldmError(f"{name} is empty. Choose the file that holds the table.")
    return grids


def _encoding(name: str, content: bytes) -> str:
    found = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=MISTAKEN_FOR_WESTERN,
    )
    if found["encoding"] is None:
        raise RldmError(f"{name} is not a table. Save it as CSV, TSV, xlsx, xls or ods.")
    return found["encoding"]


def _separator(text: str) -> str:
    if stated := re.match(rf'"?sep=([{SEPARATORS}])"?\s', text, re.IGNORECASE):
        return stated[1]
    lines = text[:SAMPLE_CHARACTERS].strip().splitlines()[:SAMPLE_LINES]
    if not lines or _SPACED_HEADINGS.fullmatch(lines[0]):
        return " "
    sample = "\n".join(lines)
    if set(SEPARATORS).isdisjoint(sample) and len(lines[0].split()) > 2:
        return " "
    if set(SEPARATORS[1:]).isdisjoint(sample):
        return ","
    from clevercsv import Detector  # slow to load, and most files leave no choice

    dialect = Detector().detect(sample, delimiters=SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def _rows(name: str, text: str) -> Iterator[list[str]]:
    separator, stream = _separator(text), io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    line = start = width = 0
    try:
        for row in reader:
            end = stream.tell()
            if reader.line_num > line + 1 and _swallows(text[start:end], row, width, separator):
                raise _open_quote(name, line + 1)
            line, start, width = reader.line_num, end, max(width, len(row))
            yield row
    except csv.Error as error:
        raise _open_quote(name, line + 1) from error


def _swallows(record: str, row: list[str], width: int, separator: str) -> bool:
    """Whether a record of several lines is a quote left open, and the rows that it ran over.

    Such a record is not valid CSV; or, where a second stray quote closes it, not `width` wide.
    """
    try:
        lines = io.StringIO(record, newline="")
        next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        pass
    else:
        if len(row) >= width:
            return False
    for cell in row:
        swallowed = cell.splitlines()[1:]
        counts = [each.count(separator) for each in swallowed[:-1] or swallowed]
        if counts and max(counts) >= max(len(row) - 1, 2):
            return True
    return False


def _open_quote(name: str, line: int) -> RldmError:
    return RldmError(
        f"{name}, line {line}: a quotation mark opens a cell and is never closed. Close or remove "
        "it."
    )
