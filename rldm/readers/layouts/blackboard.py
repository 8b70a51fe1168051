"""Blackboard: Download Results, by user or by question and user.

Both have runs of six columns, from "Question ID" to "Manual Score". Questions may be shuffled, so
the id is only a position for that learner, and the wording is what names the question.
"""

import numpy as np

from rldm.readers.grid import Header
from rldm.readers.sheet import Question, Sheet, across, pivot, spanning

_RUN = ["question", "answer", "possiblepoints", "autoscore", "manualscore"]


def recognise(header: Header) -> Sheet | None:
    names = [name.rstrip("0123456789") for name in header.names]
    columns = [column for column in range(1, len(names)) if names[column : column + 5] == _RUN]
    if not columns:
        return None
    grid, used = header.grid, spanning(columns, 1, 4)
    who = [column for column in range(columns[0]) if column not in used]
    table = pivot(header, across(header, header.body, columns).ravel(), who or [0])
    texts = grid.words[grid.at(table.firsts)]
    questions = [
        Question(text, int(first) % grid.width, text=text)
        for first, text in zip(table.firsts, texts, strict=True)
    ]
    marks = np.where(grid.at(table.at(4)) > 0, table.at(4), table.at(3))
    return Sheet(
        "Blackboard", header, table.rows, questions, marks, table.at(1), full=table.at(2), used=used
    )
