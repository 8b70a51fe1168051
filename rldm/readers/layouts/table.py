"""A plain table: a row for each learner and a column for each question.

This is the clean layout, a mark book, a scanner's file or R's. No tool fixes its shape, so the
headings are found by how well they match the bank, and the rows that are not learners by label.
"""

import re
from collections.abc import Callable

import numpy as np

from rldm.engine.arrays import Floats, Ints
from rldm.model.keys import number
from rldm.readers import headings
from rldm.readers.grid import Grid, Header, quoted
from rldm.readers.sheet import Question, Sheet, across

_OUT_OF = re.compile(
    r"(?:(.*\S)\s*[(\[]\s*(?:/|out of|max\.?)\s*([\d.,]+)\s*[)\]]"
    r"|(.*\S)\s*[(\[]\s*([\d.,]+)\s*(?:marks?|points?|pts?)\s*[)\]]"
    r"|(\w*\d+[a-z]?)\s+/\s*([\d.,]+)|([^\W\d]+\d+[a-z]?)/([\d.,]+))",
    re.IGNORECASE | re.DOTALL,
)
_TOTAL = re.compile(r"%|(?:total|score|grade|mark|percent(?:age)?)\s*(?:[(\[/%]|out of).*", re.I)
_ALSO_NAMES = "max", "min", "key", "marks", "mean", "sum", "count", "sd"
Knows = Callable[[Question], bool]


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
    widths = np.count_nonzero(grid.codes[grid.filled_rows[:200]], axis=1)
    for header in grid.headers():
        given = {heading for heading in header.headings if heading}
        found = sum(knows(_question(heading, 0)) for heading in given) if knows else 0
        is_full = len(given) >= 0.6 * widths.max()
        if found > most and (best is None or is_full or found > 2):
            best, most = header, found
        elif best is None and is_full:
            best = header
        if best and (not knows or 2 * most >= widths.max()):
            break
    return most, best


def recognise(
    header: Header, knows: Knows | None, learner: int | None, cohort: int | None
) -> Sheet:
    """`learner` and `cohort` are the columns that the user named as holding those."""
    grid, rows = header.grid, header.body
    filled = grid.codes[rows].any(axis=0)
    questions = []
    for column, (heading, name) in enumerate(zip(header.headings, header.names, strict=True)):
        question = _question(heading, column)
        about_learner = name in headings.NOT_QUESTIONS or _TOTAL.fullmatch(heading)
        is_item = knows is not None and knows(question) and name not in ("learner", "name", "class")
        if (
            column not in (learner, cohort)
            and (is_item or not about_learner)
            and (heading or filled[column])
        ):
            questions.append(question)
    who = (
        *headings.IDS,
        *headings.EMAILS,
        *headings.NAMES,
        *headings.FIRST_NAMES,
        *headings.LAST_NAMES,
    )
    named = learner is not None or header.find(who) is not None
    if questions and not (knows and knows(questions[0])):
        lead = grid.column(questions[0].column, rows[:200])
        only_marks = bool(questions[0].heading) and set(lead) <= {"", "0", "1"} and len(lead) > 2
        if not questions[0].heading or not (named or only_marks):
            questions.pop(0)  # the first column says who, whatever it is headed
    columns = [question.column for question in questions]
    rows, special, aside = _learner_rows(header, rows, columns)
    for at, question in enumerate(questions):
        if "full" in special:
            stated = number(grid.words[grid.codes[special["full"], question.column]].lstrip("/"))
            questions[at] = question._replace(full=question.full if stated is None else stated)
    keys = across(header, np.full(len(rows), special["key"]), columns) if "key" in special else None
    return Sheet(
        "A table with a key row" if "key" in special else "A table of learners by questions",
        header,
        rows,
        questions,
        marks=across(header, rows, columns),
        keys=keys,
        used=frozenset(columns),
        undecided=True,
        plain=True,
        aside=aside,
    )


def _learner_rows(
    header: Header, rows: Ints, questions: list[int]
) -> tuple[Ints, dict[str, int], list[tuple[str, str]]]:
    """The learners' rows, the rows of the key and of full marks, and all that was set aside."""
    grid = header.grid
    leading = list(range(min(questions, default=grid.width)))
    labels = grid.codes[rows][:, leading]
    known = headings.SUMMARY_ROWS | headings.FULL_MARKS_ROWS | headings.KEY_ROWS | {"min"}
    is_label = grid.parse(labels, lambda word: word.lower().rstrip(":. ") in known, bool)[labels]
    special: dict[str, int] = {}
    reasons: dict[int, str] = {}
    edge = {*rows[:3].tolist(), *rows[-6:].tolist()}
    for at in np.flatnonzero(is_label.any(axis=1)):
        row, words = int(rows[at]), grid.words[labels[at]]
        label = words[is_label[at]][0].lower().rstrip(":. ")
        if any(word.strip("0-") for word in words[~is_label[at]]) and label in _ALSO_NAMES:
            continue  # a learner called Max or Key has an id or another name as well
        if label in ("max", "min") and not (
            row in edge and _is_extreme(grid, row, rows, questions, label)
        ):
            continue
        kind = (
            "key"
            if label in headings.KEY_ROWS
            else "full"
            if label in headings.FULL_MARKS_ROWS
            else ""
        )
        if kind:
            special.setdefault(kind, row)
        what = {"key": "the key", "full": "full marks", "": "a summary"}[kind]
        reasons[row] = f"{quoted(words[is_label[at]][0])} is {what}, not a learner"
    for row in rows[-6:].tolist():
        cells = [word for word in grid.row(row) if word]
        if len(cells) == 1 and len(cells[0].split()) > 4:
            reasons[row] = "a note, not a learner"
        elif row not in reasons and _sums_up(grid, row, rows, questions, reasons):
            reasons[row] = "totals or averages of the rows above, not a learner"
    aside = [(grid.row_label(row), reason) for row, reason in sorted(reasons.items())]
    return (np.setdiff1d(rows, list(reasons)) if reasons else rows), special, aside


def _numbers(grid: Grid, rows: Ints, questions: list[int]) -> Floats:
    codes = grid.codes[rows][:, questions]
    return np.asarray(grid.parse(codes, lambda word: number(word.rstrip("%")))[codes])


def _is_extreme(grid: Grid, row: int, rows: Ints, questions: list[int], label: str) -> bool:
    """Whether a row labelled Max or Min holds what the label says, and stands apart."""
    values, own = _numbers(grid, rows, questions), _numbers(grid, np.array([row]), questions)[0]
    if label == "min":
        return bool(row != rows[0] and (own <= np.fmin.reduce(values)).all() and len(rows) > 8)
    return bool((own >= np.fmax.reduce(values)).all() and (own > 1).any())


def _sums_up(grid: Grid, row: int, rows: Ints, questions: list[int], taken: dict[int, str]) -> bool:
    """Whether a row holds its columns' sums or means, under a label that we do not know or none."""
    if {grid.words[code] for code in grid.codes[row, questions]} <= {"", "0", "1"}:
        return False
    above = np.setdiff1d(rows[rows < row], list(taken))
    values, own = _numbers(grid, above, questions), _numbers(grid, np.array([row]), questions)[0]
    counts = (~np.isnan(values)).sum(axis=0)
    if len(above) < 3 or len(own) < 2 or np.isnan(own).mean() > 0.5:
        return False
    sums = np.nansum(values, axis=0)
    means = sums / np.maximum(counts, 1)
    candidates = (sums, 0.001), (100 * means, 0.51), (means, 0.051 * (own % 1 > 0).any() - 1e-9)
    return any((np.abs(own - value) <= slack).mean() > 0.8 for value, slack in candidates)
