"""Google Forms: the CSV of a quiz, where "wording [Score]" holds marks such as "1.00 / 1"."""

from rldm.readers.files.grid import Header
from rldm.readers.results.layouts.forms import form_sheet
from rldm.readers.results.table import Sheet


def recognise(header: Header) -> Sheet | None:
    return form_sheet("Google Forms", header, r"(.*?)\s*\[(?:Score|Punktzahl|Puntuación)\]")
