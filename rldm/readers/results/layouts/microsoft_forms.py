"""Microsoft Forms: the workbook of a quiz, where "Points - wording" holds the marks."""

from dataclasses import replace

from rldm.readers.files.grid import Header
from rldm.readers.results.layouts.forms import form_sheet
from rldm.readers.results.table import Sheet


def recognise(header: Header) -> Sheet | None:
    sheet = form_sheet("Microsoft Forms", header, r"(?:Points|Punkte|Puntos)\s*[-–:]\s+(.*)")
    counts_responses = frozenset(column for column, _ in header.matching("id"))
    return sheet and replace(sheet, not_ids=counts_responses)
