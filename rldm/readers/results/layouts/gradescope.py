"""Gradescope: Download Grades, with headings such as "7: title (2.0 pts)" or "7 (2.0 pts)"."""

from rldm.model.numbers import number
from rldm.readers.files.grid import Header, across
from rldm.readers.results.summary_columns import total_columns
from rldm.readers.results.table import Question, ResultsTable


def recognise(header: Header) -> ResultsTable | None:
    # The title is the teacher's label for the question, and seldom its wording.
    questions = [
        Question(
            match[0],
            column,
            name=match[1],
            number=int(match[1]) if match[1].isdecimal() else None,
            full=number(match[2]),
        )
        for column, match in header.matching(
            r"(\d[\d.]{0,8})(?::.*|\s*(?=\(\d+[.,]))\(([\d.,]+)\s*pts?\)"
        )
    ]
    if not questions:
        return None
    rows, columns = header.body, [question.column for question in questions]
    marks = across(header, rows, columns)
    return ResultsTable(
        "Gradescope",
        header,
        rows,
        questions,
        marks,
        used=frozenset(columns),
        totals=total_columns(header, columns),
    )
