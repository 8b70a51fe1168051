"""One recogniser for each tool's layout: from a row of headings to a ResultsTable, or None."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rldm.model.text import bare
from rldm.readers.files.grid import Grid, Header
from rldm.readers.results.layouts import (
    blackboard,
    brightspace,
    canvas,
    forms,
    gradescope,
    kahoot,
    long,
    moodle,
    zipgrade,
)
from rldm.readers.results.roles import with_roles
from rldm.readers.results.special_rows import labelled_rows, special_rows
from rldm.readers.results.table import ResultsTable

RECOGNISERS: tuple[Callable[[Header], ResultsTable | None], ...] = (
    canvas.classic,
    canvas.new_quizzes,
    moodle.grades,
    moodle.responses,
    forms.recognise,
    blackboard.recognise,
    brightspace.recognise,
    zipgrade.full,
    zipgrade.standard,
    gradescope.recognise,
    kahoot.recognise,
    long.recognise,
)


def recognise(grid: Grid, learner_column: str | None) -> ResultsTable | None:
    """A tool writes its headings first, but its user may add a title, even a wide one."""
    full_rows = 0
    for header in grid.headers():
        if (learner := header.find([bare(learner_column)] if learner_column else [])) is not None:
            header = header.renamed({learner: "learner"})
        for recogniser in RECOGNISERS:
            if table := recogniser(header):
                return _about_learners(table)
        if (full_rows := full_rows + header.is_full) == 2:
            break
    return None


def _about_learners(table: ResultsTable) -> ResultsTable:
    """With its other columns known by their cells, and without totals that a teacher added."""
    cells, grid = table.answers if table.marks is None else table.marks, table.header.grid
    if cells is None or not len(cells):
        return table
    columns = sorted({*(cells[0] % grid.width).tolist()} & table.used)
    is_wide = len(table.rows) == len(table.header.body) - len(table.aside) and len(columns) > 1
    find = special_rows if is_wide and not table.shuffled else labelled_rows
    table = table.without(find(table.header, np.sort(table.rows), columns).reasons)
    others = sorted(set(range(grid.width)) - table.used)
    return replace(table, header=with_roles(table.header, table.rows, others))
