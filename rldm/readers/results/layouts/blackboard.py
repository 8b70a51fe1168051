"""Blackboard: Download Results, by user or by question and user.

Both have runs of six columns, from "Question ID" to "Manual Score". Questions may be shuffled, so
the id is only a position for that learner, and the wording is what names the question.
"""

import numpy as np

from rldm.readers.files.grid import Header, across
from rldm.readers.results.cell_kinds import CellKind, Marks
from rldm.readers.results.pivot import pivot_by_wording, who_columns
from rldm.readers.results.table import ResultsTable, worded_questions

_PARTS = "questionid", "answer", "possiblepoints", "autoscore", "manualscore"


def recognise(header: Header) -> ResultsTable | None:
    runs = [
        [column, *(header.names.index(part + match[1]) for part in _PARTS)]
        for column, match in header.matching(r"question[ _]*(\d*)")
        if all(part + match[1] in header.names for part in _PARTS)
    ]
    offsets = {tuple(column - run[0] for column in run[2:]) for run in runs}
    if len(offsets) != 1:
        return None
    anchors = across(header, header.body, [run[0] for run in runs])
    header, found = pivot_by_wording(header, anchors.ravel(), who_columns(header) or [0])
    answers, full, automatic, manual = map(found.at, offsets.pop())
    by_hand = Marks.of(header.grid, header.grid.at(manual)).kinds != CellKind.BLANK
    return ResultsTable(
        "Blackboard",
        header,
        found.rows,
        worded_questions(header.grid, found.firsts),
        np.where(by_hand, manual, automatic),
        answers,
        full=full,
        used=frozenset(np.ravel(runs).tolist()),
        shuffled=found.shuffled,
        draws=True,
    )
