"""One recogniser for each tool's layout: from a row of headings to a ResultsTable, or None."""

from collections.abc import Callable

from rldm.readers.files.grid import Grid, Header
from rldm.readers.results.layouts import (
    blackboard,
    canvas,
    google_forms,
    gradescope,
    kahoot,
    long,
    microsoft_forms,
    moodle,
    zipgrade,
)
from rldm.readers.results.special_rows import special_rows
from rldm.readers.results.table import ResultsTable

RECOGNISERS: tuple[Callable[[Header], ResultsTable | None], ...] = (
    canvas.classic,
    canvas.new_quizzes,
    moodle.grades,
    moodle.responses,
    google_forms.recognise,
    microsoft_forms.recognise,
    blackboard.recognise,
    zipgrade.full,
    zipgrade.standard,
    gradescope.recognise,
    kahoot.recognise,
    long.recognise,
)


def recognise(grid: Grid) -> ResultsTable | None:
    """A tool writes its headings first, but its user may add a title, even a wide one."""
    full_rows = 0
    for header in grid.headers():
        for recogniser in RECOGNISERS:
            if table := recogniser(header):
                return _learners_only(table)
        if (full_rows := full_rows + header.is_full) == 2:
            break
    return None


def _learners_only(table: ResultsTable) -> ResultsTable:
    """A teacher may have added totals below a tool's table."""
    cells = table.answers if table.marks is None else table.marks
    if cells is None or not len(cells):
        return table
    columns = sorted({*(cells[0] % table.header.grid.width).tolist()} & table.used)
    return table.without(special_rows(table.header, table.rows, columns).reasons)
