"""Microsoft Forms: the workbook of a quiz, where "Points - wording" holds the marks."""

from dataclasses import replace

from rldm.readers.files.grid import Header
from rldm.readers.results.layouts.forms import form_table
from rldm.readers.results.table import ResultsTable


def recognise(header: Header) -> ResultsTable | None:
    table = form_table("Microsoft Forms", header, r"(?:Points|Punkte|Puntos)\s*[-–:]\s+(.*)")
    counts_responses = frozenset(column for column, _ in header.matching("id"))
    return table and replace(table, not_ids=counts_responses)
