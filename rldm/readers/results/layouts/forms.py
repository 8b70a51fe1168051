"""What online forms share: a column of answers headed by the wording, and one of its marks."""

from rldm.model.text import bare
from rldm.readers import headings
from rldm.readers.files.grid import Header, across
from rldm.readers.results.table import Question, ResultsTable


def form_table(layout: str, header: Header, marks_heading: str) -> ResultsTable | None:
    """`marks_heading` matches the heading of a column of marks, and captures the wording."""
    questions, marks, used = [], [], set()
    for column, match in header.matching(marks_heading):
        wording = bare(match[1])
        same = [other for other, name in enumerate(header.names) if name == wording]
        if not same:
            continue
        answer = min(same, key=lambda other: (other > column, abs(other - column)))
        used |= {
            column,
            *(at for at, name in enumerate(header.names) if _is_feedback(name, wording)),
        }
        if wording not in headings.NOT_QUESTIONS:  # "Your name" has a column of marks too
            questions.append(Question(match[1], answer, text=match[1]))
            marks.append(column)
    if not questions:
        return None
    rows, answers = header.body, [question.column for question in questions]
    return ResultsTable(
        layout,
        header,
        rows,
        questions,
        across(header, rows, marks),
        across(header, rows, answers),
        used=frozenset([*used, *answers]),
    )


def _is_feedback(name: str, wording: str) -> bool:
    return name in (f"{wording}feedback", f"feedback{wording}")
