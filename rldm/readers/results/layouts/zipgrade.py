"""ZipGrade's two CSV formats. Questions are known by number."""

from dataclasses import replace

from rldm.readers.files.grid import Header
from rldm.readers.results.table import Question, Sheet, across


def _numbered(header: Header, word: str) -> dict[int, int]:
    return {int(match[1]): column for column, match in header.matching(rf"{word}\s*(\d{{1,4}})")}


def _sheet(layout: str, header: Header, marks: dict[int, int]) -> Sheet:
    rows, columns = header.body, list(marks.values())
    questions = [Question(f"Q{number}", column, number=number) for number, column in marks.items()]
    return Sheet(
        layout, header, rows, questions, across(header, rows, columns), used=frozenset(columns)
    )


def full(header: Header) -> Sheet | None:
    """Stu, PriKey, Points and Mark for each question. Keys differ between versions of a quiz."""
    answers, keys, marks, verdicts = (
        _numbered(header, word) for word in ("Stu", "PriKey", "Points", "Mark")
    )
    if not marks or not marks.keys() == answers.keys() == keys.keys():
        return None
    sheet = _sheet("ZipGrade, full format", header, marks)
    return replace(
        sheet,
        answers=across(header, sheet.rows, [answers[number] for number in marks]),
        used=sheet.used.union(answers.values(), keys.values(), verdicts.values()),
    )


def standard(header: Header) -> Sheet | None:
    marks = _numbered(header, "Q")
    if not marks or not {"quizname", "numquestions"} <= set(header.names):
        return None
    return _sheet("ZipGrade, standard format", header, marks)
