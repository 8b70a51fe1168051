"""A plain table: a row for each learner and a column for each question.

This is the clean layout, a mark book, a scanner's file or R's. No tool fixes its shape, so the
headings are found by how well they match the bank, and the rows that are not learners by label.
"""

import re
from collections.abc import Callable

import numpy as np

from rldm.model.keys import number
from rldm.readers import headings
from rldm.readers.files.grid import Grid, Header, across
from rldm.readers.results.special_rows import FULL_MARKS, KEY, special_rows
from rldm.readers.results.table import Question, ResultsTable

_OUT_OF = re.compile(
    r"(?:(.*\S)\s*[(\[]\s*(?:/|out of|max\.?)\s*([\d.,]+)\s*[)\]]"
    r"|(.*\S)\s*[(\[]\s*([\d.,]+)\s*(?:marks?|points?|pts?)\s*[)\]]"
    r"|(\w*\d+[a-z]?)\s+/\s*([\d.,]+)|([^\W\d]+\d+[a-z]?)/([\d.,]+)"
    r"|([^\W\d]* ?\d+[a-z]?)\s*[(\[]([\d.,]+)[)\]])",
    re.IGNORECASE | re.DOTALL,
)
_TOTAL = re.compile(r"%|(?:total|score|grade|mark|percent(?:age)?)\s*(?:[(\[/%]|out of).*", re.I)
_ABOUT_LEARNERS = *headings.WHO, *headings.COUNTERS, *headings.ITEMS
Knows = Callable[[Question], str | None]


def _question(heading: str, column: int) -> Question:
    """A heading may state full marks: "Q7 (2 marks)", "Q7 /2"."""
    name, full = heading, None
    if stated := _OUT_OF.fullmatch(heading):
        name, out_of = (part for part in stated.groups() if part)
        full = number(out_of)
    return Question(heading, column, name=name, text=name, full=full)


def best_header(grid: Grid, knows: Knows | None) -> tuple[int, Header | None]:
    """The row that names most of the bank's items, with their number; else the first full row."""
    best, most = None, 0
    for header in grid.headers():
        given = {heading for heading in header.headings if heading}
        doubtful = best or header.headings[0].lower() in headings.FULL_MARKS_ROWS
        # Down the side of a table, 1, 2, 3 more often number learners than questions.
        labelled = header.find(headings.ITEMS if grid.turned else _ABOUT_LEARNERS) is not None
        if not labelled and (grid.turned or (doubtful and header.headings[0])):
            given = {each for each in given if number(each) is None}  # marks, not question numbers
        found = len({knows(_question(each, 0)) for each in given} - {None}) if knows else 0
        is_full = header.is_full
        if found > most and (best is None or is_full or found > 2):
            best, most = header, found
        elif best is None and is_full:
            best = header
        if best and (not knows or 2 * most >= grid.widest):
            break
    return most, best


def recognise(
    header: Header, knows: Knows | None, learner: int | None, cohort: int | None
) -> ResultsTable:
    """`learner` and `cohort` are the columns that the user named as holding those."""
    grid, rows = header.grid, header.body
    filled = np.count_nonzero(grid.codes[rows], axis=0)
    questions = []
    for column, (heading, name) in enumerate(zip(header.headings, header.names, strict=True)):
        question = _question(heading, column)
        about_learner = name in headings.NOT_QUESTIONS or _TOTAL.fullmatch(heading)
        is_item = knows and name not in ("learner", "name", "class") and knows(question)
        if (
            column not in (learner, cohort)
            and (is_item or not about_learner)
            and (heading or filled[column])
        ):
            questions.append(question)
    named = learner is not None or header.find(headings.WHO) is not None
    for end in 0, -1:  # without a known heading, the first or last column says who
        if questions and not (knows and knows(questions[end])):
            cells = grid.column(questions[end].column, rows[:200])
            only_marks = set(cells) <= {"", "0", "1", "NA"} and len(cells) > 2
            unheaded = end == 0 and not questions[end].heading
            if unheaded or not (named or only_marks or (end and len(set(cells)) < len(cells))):
                named = bool(questions.pop(end))
    columns = [question.column for question in questions]
    above = grid.filled_rows[grid.filled_rows < header.row]
    special = special_rows(header, np.append(above, rows), columns)
    if (row := special.first.get(FULL_MARKS)) is not None:
        stated = [number(text.lstrip("/")) for text in grid.words[grid.codes[row, columns]]]
        questions = [
            question if full is None else question._replace(full=full)
            for question, full in zip(questions, stated, strict=True)
        ]
    key = special.first.get(KEY)
    return ResultsTable(
        "A table of learners by questions" if key is None else "A table with a key row",
        header,
        rows,
        questions,
        marks=across(header, rows, columns),
        keys=None if key is None else across(header, np.full(len(rows), key), columns),
        used=frozenset(columns),
        undecided=True,
        plain=True,
        sections=special.sections,
    ).without(special.reasons)
