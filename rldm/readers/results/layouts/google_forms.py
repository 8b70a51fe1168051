"""Google Forms: the CSV of a quiz, where "wording [Score]" holds marks such as "1.00 / 1"."""

from rldm.readers.files.grid import Header
from rldm.readers.results.layouts.forms import form_table
from rldm.readers.results.table import ResultsTable


def recognise(header: Header) -> ResultsTable | None:
    return form_table("Google Forms", header, r"(.*?)\s*\[(?:Score|Punktzahl|Puntuación)\]")
