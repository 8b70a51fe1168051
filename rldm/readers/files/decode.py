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
from rldm.readers.files.workbook import is_workbook, read_workbook

SEPARATORS = ",;\t|"
SAMPLE_LINES = 60
SAMPLE_CHARACTERS = 30_000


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
    )
    if found["encoding"] is None:
        raise RldmError(f"{name} is not a table. Save it as CSV, TSV, xlsx, xls or ods.")
    return found["encoding"]


def _rows(name: str, text: str) -> Iterator[list[str]]:
    from clevercsv import Detector  # slow to load, and not needed for workbooks or DataFrames

    lines = io.StringIO(text, newline="")
    if stated := re.match(rf'"?sep=([{SEPARATORS}])"?\s', text, re.IGNORECASE):
        separator = stated[1]
    else:
        sample = "\n".join(text[:SAMPLE_CHARACTERS].strip().splitlines()[:SAMPLE_LINES])
        dialect = Detector().detect(sample, delimiters=SEPARATORS) if sample else None
        separator = (dialect and dialect.delimiter) or ","
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 0
    try:
        for row in reader:
            if reader.line_num > line + 1:
                _require_closed_quotes(name, row, line + 1, separator)
            line = reader.line_num
            yield row
    except csv.Error as error:
        raise _open_quote(name, line + 1) from error


def _require_closed_quotes(name: str, row: list[str], line: int, separator: str) -> None:
    """A quote that never closes swallows the rows after it, and must not pass for one cell."""
    for cell in row:
        swallowed = cell.splitlines()[1:]
        counts = {each.count(separator) for each in swallowed[:-1] or swallowed}
        if len(counts) == 1 and counts.pop() >= max(len(row) - 1, 2):
            raise _open_quote(name, line)


def _open_quote(name: str, line: int) -> RldmError:
    return RldmError(
        f"{name}, line {line}: a quotation mark opens a cell and is never closed. Close or remove "
        "it."
    )
