"""Blackboard: Download Results, by user or by question and user.

Both have runs of six columns, from "Question ID" to "Manual Score". Questions may be shuffled, so
the id is only a position for that learner, and the wording is what names the question.
"""

import numpy as np

from rldm.readers.files.grid import Header, across
from rldm.readers.results.table import Question, ResultsTable, pivot, who_columns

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
    grid, anchors = header.grid, across(header, header.body, [run[0] for run in runs])
    pivoted = pivot(header, anchors.ravel(), who_columns(header) or [0])
    answers, full, automatic, manual = map(pivoted.at, offsets.pop())
    questions = [
        Question(text, int(first) % grid.width, text=text)
        for first, text in zip(pivoted.firsts, grid.words[grid.at(pivoted.firsts)], strict=True)
    ]
    marks, used = (
        np.where(grid.at(manual) > 0, manual, automatic),
        frozenset(np.ravel(runs).tolist()),
    )
    return ResultsTable(
        "Blackboard", header, pivoted.rows, questions, marks, answers, full=full, used=used
    )
