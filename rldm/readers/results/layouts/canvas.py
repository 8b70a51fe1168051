"""Canvas: the Student Analysis report of a classic quiz, in any language, and of New Quizzes."""

import re

import numpy as np

from rldm.engine.arrays import Ints
from rldm.model.numbers import number
from rldm.model.text import bare
from rldm.readers import headings
from rldm.readers.files.grid import TIME, Header, across
from rldm.readers.results.cell_kinds import NOT_GRADED, NOT_GRADED_ADVICE, numbers_in
from rldm.readers.results.pivot import pivot
from rldm.readers.results.summary_columns import total_columns
from rldm.readers.results.table import Question, ResultsTable, spanning
from rldm.words import listed

# What is left of an unanswered question: matching, several gaps, and a formula's variables.
_FRAME = re.compile(r"(?:(?:[^,=]|\\,|=(?!>))*=>(?:,|$))+|,+|(?:\w+=>[^,]*,)+")


def classic(header: Header) -> ResultsTable | None:
    """Pairs of columns: "481207: wording" holds the answer; the next, headed by full marks."""
    after = [*header.headings[1:], ""]
    questions = [
        Question(match[0], column, name=match[1], text=match[2], full=number(after[column]))
        for column, match in header.matching(r"(\d+):(?!\d\d\b)\s*(.*)")
        if column + 1 < len(header.headings)
    ]
    if 2 * sum(question.full is not None for question in questions) <= len(questions):
        return None
    rows, columns = header.body, [question.column for question in questions]
    answers, used = across(header, rows, columns), spanning(columns, 0, 1)
    header = _by_position(header, rows, columns)
    codes = header.grid.at(answers)
    frames = answers[
        header.grid.parse(codes, lambda text: bool(_FRAME.fullmatch(text)), bool)[codes]
    ]
    header = header.with_cells(frames, [""] * len(frames))
    waiting = _not_graded(header, rows, answers, questions)
    unmarked = (answers[:, waiting] + 1).ravel()
    header = header.with_cells(unmarked, [NOT_GRADED] * len(unmarked))
    names = listed([f"question {at + 1}" for at in waiting])
    note = (
        f"{header.grid.name}: every answer to {names} has 0, though Canvas counts it as correct. "
        f"So {NOT_GRADED_ADVICE}"
    )
    return ResultsTable(
        "Canvas classic quiz",
        header,
        rows,
        questions,
        answers + 1,
        answers,
        used=used,
        draws=True,
        newest_first=True,
        totals=total_columns(header, used)[-1:],
        notes=[note] * bool(waiting),
    )


def _by_position(header: Header, rows: Ints, columns: list[int]) -> Header:
    """Canvas translates its headings, and keeps their order.

    That is name, id, sis_id, section, section_id, section_sis_id, submitted and attempt; the
    questions; then n correct, n incorrect and score. A report may lack the SIS ids and the attempt,
    and an anonymous one starts at the section.
    """
    first, cells = columns[0], header.grid.row(rows[0]) if len(rows) else []
    usual: dict[int, str] = {}
    if len(header.names) - columns[-1] == 5:
        usual |= {columns[-1] + 2: "ncorrect", columns[-1] + 4: "score"}
    if times := [at for at, text in enumerate(cells[:first]) if TIME.search(text)]:
        submitted = times[-1]
        usual |= {submitted: "submitted"} | (
            {first - 1: "attempt"} if first - submitted == 2 else {}
        )
        if submitted >= 4:
            usual |= {0: "name", 1: "id", submitted - (2 if submitted == 4 else 3): "section"}
    return header.renamed(
        {at: name for at, name in usual.items() if header.names[at] not in headings.NOT_QUESTIONS}
    )


def _not_graded(header: Header, rows: Ints, answers: Ints, questions: list[Question]) -> list[int]:
    """The questions that nobody has a mark for, and that "n correct" counts, as it does essays."""
    grid = header.grid
    if (counted := header.find(["ncorrect"])) is None:
        return []
    marks, answered = numbers_in(grid, grid.at(answers + 1)), grid.at(answers) > 0
    worthless = np.array([not question.full for question in questions])
    excess = numbers_in(grid, grid.codes[rows, counted]) - ((marks > 0) | worthless).sum(axis=1)
    all_zero = ~(marks > 0).any(axis=0) & answered.any(axis=0) & ~worthless
    is_explained = excess >= (answered & all_zero).sum(axis=1)
    return np.flatnonzero(all_zero & (is_explained[:, None] | ~answered).all(axis=0)).tolist()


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
    anchors = across(header, header.body, columns).ravel()
    if columns[-1] + 4 < len(names):
        header, anchors = _by_status(header, anchors)
    # The ids are in the cells, and questions drawn from a bank differ from learner to learner.
    grid, found = header.grid, pivot(header, anchors, None)
    aliases, worded = grid.words[grid.at(found.firsts)], (found.firsts % grid.width + 2).tolist()
    questions = [
        Question(header.headings[column], column, name=alias, text=header.headings[column])
        for alias, column in zip(aliases, worded, strict=True)
    ]
    used = spanning(columns, 0, 4)
    return ResultsTable(
        "Canvas New Quizzes",
        header,
        found.rows,
        questions,
        found.at(3),
        found.at(2),
        used=used,
        shuffled=found.shuffled,
        draws=True,
        totals=total_columns(header, used),
    )


def _by_status(header: Header, anchors: Ints) -> tuple[Header, Ints]:
    """Without the questions not drawn: "Not Attempted", though NoResponse does not count them."""
    grid, skipped = header.grid, header.find(["noresponse"])
    codes = grid.at(anchors + 4)
    status = grid.parse(codes, bare, object)[codes]
    waiting = anchors[status == "notgraded"] + 3
    if skipped is not None:
        skipped_none = numbers_in(grid, grid.codes[anchors // grid.width, skipped]) == 0
        anchors = anchors[(status != "notattempted") | ~skipped_none]
    return header.with_cells(waiting, [NOT_GRADED] * len(waiting)), anchors
