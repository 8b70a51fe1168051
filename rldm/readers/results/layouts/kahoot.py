"""Kahoot: the raw data sheet of a report. Its points measure speed, so they are not marks."""

import re

from rldm.readers.files.grid import Header, across
from rldm.readers.results.pivot import pivot
from rldm.readers.results.table import Question, ResultsTable

_NEEDED = "questionnumber", "question", "player", "answer", "correct", "correctanswers"


def recognise(header: Header) -> ResultsTable | None:
    if (players := header.find(["players"])) is not None:  # as older reports have it
        header = header.renamed({players: "player"})
    if not set(_NEEDED) <= set(header.names):
        return None
    label, text, player, answer, right, key = map(header.names.index, _NEEDED)
    grid, rows = header.grid, header.body
    rows = rows[grid.codes[rows, key] > 0]  # polls and word clouds have no right answer
    pivoted = pivot(header, across(header, rows, [label]).ravel(), [player])
    questions = []
    for row in (pivoted.firsts // grid.width).tolist():
        cells = grid.row(row)
        digits = re.match(r"\d{1,4}", cells[label])
        number = int(digits[0]) if digits else None
        questions.append(Question(cells[text] or cells[label], text, "", cells[text], number, 1))
    return ResultsTable(
        "Kahoot",
        header,
        pivoted.rows,
        questions,
        pivoted.at(right - label),
        pivoted.at(answer - label),
        used=frozenset([label, text, answer, right, key]),
    )
