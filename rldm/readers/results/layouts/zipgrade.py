"""ZipGrade's two CSV formats. Questions are known by number."""

from dataclasses import replace

from rldm.readers.files.grid import Header, across
from rldm.readers.results.table import Question, ResultsTable


def _numbered(header: Header, word: str) -> dict[int, int]:
    return {int(match[1]): column for column, match in header.matching(rf"{word}\s*(\d{{1,4}})")}


def _table(layout: str, header: Header, marks: dict[int, int]) -> ResultsTable:
    rows, columns = header.body, list(marks.values())
    questions = [Question(f"Q{number}", column, number=number) for number, column in marks.items()]
    return ResultsTable(
        layout, header, rows, questions, across(header, rows, columns), used=frozenset(columns)
    )


def full(header: Header) -> ResultsTable | None:
    """Stu, PriKey, Points and Mark for each question. Keys differ between versions of a quiz."""
    answers, keys, marks, verdicts = (
        _numbered(header, word) for word in ("Stu", "PriKey", "Points", "Mark")
    )
    if not marks or not marks.keys() == answers.keys() == keys.keys():
        return None
    table = _table("ZipGrade, full format", header, marks)
    return replace(
        table,
        answers=across(header, table.rows, [answers[number] for number in marks]),
        used=table.used.union(answers.values(), keys.values(), verdicts.values()),
    )


def standard(header: Header) -> ResultsTable | None:
    marks = _numbered(header, "Q")
    if not marks or not {"quizname", "numquestions"} <= set(header.names):
        return None
    return _table("ZipGrade, standard format", header, marks)
