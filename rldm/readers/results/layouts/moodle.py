"""Moodle's quiz reports, in any language for grades."""

from dataclasses import replace

import numpy as np

from rldm.model.keys import number
from rldm.readers.files.grid import Header, across
from rldm.readers.results.table import Question, ResultsTable

_OUT_OF = r"\s*/\s*(\d+(?:[.,]\d+)?)"
_RESPONSE = "response|antwort|réponse|respuesta"
_RIGHT_ANSWER = "right answer|richtige antwort|réponse correcte|respuesta correcta"


def _grade_column(header: Header) -> int | None:
    """Such as "Grade/10.00": Moodle always writes two decimals."""
    return next((column for column, _ in header.matching(r"\D+?/\s*\d+[.,]\d+")), None)


def _attempts_only(table: ResultsTable, grade: int) -> ResultsTable:
    """An average has no start time or duration, and an unfinished attempt no grade."""
    grid, rows = table.header.grid, table.rows
    about = grid.codes[:, [at for at in range(grid.width) if at not in table.used]][rows]
    averages = rows[(np.count_nonzero(about, axis=1) <= 2) & (about.shape[1] > 4)]
    finished = np.array([text != "-" for text in grid.column(grade, rows)], dtype=bool)
    reasons = dict.fromkeys(averages.tolist(), "an average, not a learner")
    return replace(table, finished=finished).without(reasons)


def grades(header: Header) -> ResultsTable | None:
    """A column for each question, headed "Q. 1 /0.77" with its full marks."""
    grade = _grade_column(header)
    questions = [
        Question(match[0], column, number=int(match[1]), full=number(match[2]))
        for column, match in header.matching(r"[^\W\d]{1,10}\.?\s*(\d{1,4})" + _OUT_OF)
    ]
    if grade is None or not questions:
        return None
    rows, columns = header.body, [question.column for question in questions]
    marks = across(header, rows, columns)
    table = ResultsTable("Moodle grades", header, rows, questions, marks, used=frozenset(columns))
    return _attempts_only(table, grade)


def responses(header: Header) -> ResultsTable | None:
    """ "Response 1", with "Question 1" and "Right answer 1" where they were asked for."""
    grade = _grade_column(header)
    answers, keys, texts = (
        {int(match[1]): column for column, match in header.matching(rf"(?:{word})\s*(\d{{1,4}})")}
        for word in (_RESPONSE, _RIGHT_ANSWER, "question|frage|pregunta")
    )
    if grade is None or not answers:
        return None
    rows = header.body
    questions = [
        Question(header.headings[column], column, number=n) for n, column in answers.items()
    ]
    has_keys = answers.keys() <= keys.keys()
    table = ResultsTable(
        "Moodle responses",
        header,
        rows,
        questions,
        answers=across(header, rows, list(answers.values())),
        keys=across(header, rows, [keys[n] for n in answers]) if has_keys else None,
        used=frozenset([*answers.values(), *keys.values(), *texts.values()]),
    )
    return _attempts_only(table, grade)
