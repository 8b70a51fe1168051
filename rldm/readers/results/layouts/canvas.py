"""Canvas: the Student Analysis report of a classic quiz, and of New Quizzes."""

from rldm.model.keys import number
from rldm.readers.files.grid import Header, across
from rldm.readers.results.table import Question, ResultsTable, pivot, spanning, who_columns


def classic(header: Header) -> ResultsTable | None:
    """Pairs of columns: "481207: wording" holds the answer; the next, headed by full marks."""
    after = [*header.headings[1:], ""]
    questions = [
        Question(match[0], column, name=match[1], text=match[2], full=number(after[column]))
        for column, match in header.matching(r"(\d+):\s*(.*)")
        if column + 1 < len(header.headings)
    ]
    if 2 * sum(question.full is not None for question in questions) <= len(questions):
        return None
    rows, columns = header.body, [question.column for question in questions]
    answers = across(header, rows, columns)
    used = spanning(columns, 0, 1)
    return ResultsTable(
        "Canvas classic quiz", header, rows, questions, answers + 1, answers, used=used
    )


def new_quizzes(header: Header) -> ResultsTable | None:
    """Five columns a question: ItemID, ItemType, the wording, EarnedPoints and Status."""
    names = header.names
    columns = [
        column
        for column in range(len(names) - 3)
        if names[column] == "itemid" and names[column + 3] == "earnedpoints"
    ]
    if not columns:
        return None
    grid, rows = header.grid, header.body
    # The ids are in the cells, and questions drawn from a bank differ from learner to learner.
    pivoted = pivot(header, across(header, rows, columns).ravel(), who_columns(header) or [0])
    aliases, worded = (
        grid.words[grid.at(pivoted.firsts)],
        (pivoted.firsts % grid.width + 2).tolist(),
    )
    questions = [
        Question(header.headings[column], column, name=alias, text=header.headings[column])
        for alias, column in zip(aliases, worded, strict=True)
    ]
    used = spanning(columns, 0, 4)
    return ResultsTable(
        "Canvas New Quizzes",
        header,
        pivoted.rows,
        questions,
        pivoted.at(3),
        pivoted.at(2),
        used=used,
    )
