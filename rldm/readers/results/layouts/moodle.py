"""Moodle's quiz reports, in any language and with any number of decimals.

Both have the surname, the first name and other columns about the attempt, then its grade, headed
"Grade/10.00", and then the questions.
"""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.numbers import number
from rldm.model.text import folded
from rldm.readers import headings
from rldm.readers.files.grid import Header, across
from rldm.readers.results.cell_kinds import NOT_GRADED, CellKind, Marks
from rldm.readers.results.pivot import pivot_by_wording
from rldm.readers.results.table import Question, ResultsTable

_OUT_OF = r"\s*/\s*(\d+(?:[.,]\d+)?)"
_PARTS = {
    "wording": ("question", "frage", "pregunta"),
    "answer": ("response", "antwort", "réponse", "respuesta"),
    "key": ("right answer", "richtige antwort", "réponse correcte", "respuesta correcta"),
}
_OPTIONS = re.compile(r"(?:\n: |: (?=[^:]*; )).*", re.DOTALL)  # which follow the wording, shuffled
FEWEST_BEFORE = 4  # columns before a grade without decimals; a mark book has fewer


def _grade(header: Header) -> tuple[int, float | None] | None:
    """The grade's column, and what that is out of. A mark book has several such headings."""
    if len(found := [*header.matching(r"\D+?" + _OUT_OF)]) != 1:
        return None
    ((column, match),) = found
    is_grade = not match[1].isdecimal() or column >= FEWEST_BEFORE
    return (column, number(match[1])) if is_grade else None


def _attempts(table: ResultsTable, grade: int, out_of: float | None) -> ResultsTable:
    """An average has no start time or duration, and an unfinished attempt no grade."""
    header, grid, rows = table.header, table.header.grid, table.rows
    about = grid.codes[:, [at for at in range(grid.width) if at not in table.used]][rows]
    filled = np.count_nonzero(
        grid.parse(about, lambda text: text not in ("", "NA"), bool)[about], 1
    )
    averages = rows[(filled <= 2) & (about.shape[1] > 4)]
    if header.find(headings.ANY_NAME) is None and grade >= 2:
        header = header.renamed({0: "lastname", 1: "firstname"})
    return replace(
        table,
        header=header,
        finished=np.array([text != "-" for text in grid.column(grade, rows)], dtype=bool),
        totals=(grade,),
        total_out_of=out_of,
        rounds_marks=True,
    ).without(dict.fromkeys(averages.tolist(), "an average, not a learner"))


def grades(header: Header) -> ResultsTable | None:
    """A column for each question, headed "Q. 1 /0.77" with its full marks."""
    questions = [
        Question(match[0], column, number=int(match[1]), full=number(match[2]))
        for column, match in header.matching(r"[^\d/]{1,12}?(\d{1,4})" + _OUT_OF)
    ]
    if not questions or not (grade := _grade(header)):
        return None
    rows, columns = header.body, [question.column for question in questions]
    marks = across(header, rows, columns)
    # An essay "Requires grading", and then the grade is "Not yet graded", in the site's language.
    in_words = (
        Marks.of(header.grid, header.grid.codes[rows][:, [grade[0], *columns]]).kinds
        == CellKind.TEXT
    )
    waiting = marks[in_words[:, 1:] & in_words[:, :1]]
    header = header.with_cells(waiting, [NOT_GRADED] * len(waiting))
    table = ResultsTable("Moodle grades", header, rows, questions, marks, used=frozenset(columns))
    return _attempts(table, *grade)


def responses(header: Header) -> ResultsTable | None:
    """For each question "Question 1", "Response 1" and "Right answer 1", or some of them."""
    if not (grade := _grade(header)) or not (parts := _parts(header, grade[0])):
        return None
    rows = header.body
    cells = {part: across(header, rows, [*own.values()]) for part, own in parts.items()}
    questions = [Question(header.headings[at], at, number=n) for n, at in parts["answer"].items()]
    table = ResultsTable(
        "Moodle responses",
        header,
        rows,
        questions,
        answers=cells["answer"],
        keys=cells.get("key"),
        own_keys=True,
        used=frozenset(column for own in parts.values() for column in own.values()),
    )
    table = _attempts(table, *grade)
    if "wording" in parts and len(table.rows):
        return _by_wording(table, across(header, table.rows, [*parts["wording"].values()]))
    if table.keys is not None and _are_drawn(header.grid.at(table.keys)):
        raise RldmError(
            f"{header.grid.name}: the quiz draws its questions at random, so a column is not one "
            'question. Export the responses again with "question text" ticked.'
        )
    return table


def _parts(header: Header, grade: int) -> dict[str, dict[int, int]] | None:
    """The columns of the wordings, the answers and the keys, by each question's number."""
    groups = defaultdict[str, dict[int, int]](dict)
    for column, match in header.matching(r"(\D+?)\s*(\d{1,4})"):
        if column > grade:
            groups[folded(match[1])][int(match[2])] = column
    found = {
        part: groups[word] for part, words in _PARTS.items() for word in words if word in groups
    }
    if "answer" not in found and 0 < len(groups) <= 3 and grade >= FEWEST_BEFORE:
        # Of two, the one with fewer distinct texts is the same for everyone.
        sizes = [len(np.unique(header.grid.codes[:, [*each.values()]])) for each in groups.values()]
        names = list(_PARTS)[len(groups) == 1 or (len(groups) == 2 and sizes[0] > sizes[1]) :]
        found = dict(zip(names, groups.values(), strict=False))
    if "answer" not in found:
        return None
    return {part: own for part, own in found.items() if own.keys() == found["answer"].keys()}


def _are_drawn(keys: Ints) -> bool:
    """Whether most learners have the same keys as the first, in other places."""
    same = (np.sort(keys) == np.sort(keys[:1])).all(axis=1)
    return bool(len(keys) > 2 and (same & (keys != keys[:1]).any(axis=1)).mean() > 0.3)


def _by_wording(table: ResultsTable, wordings: Ints) -> ResultsTable:
    """A place that always has one question stays that question, though its numbers may vary.

    Any other holds random questions, which are known by their wording.
    """
    codes = table.header.grid.at(wordings)
    stems = table.header.grid.parse(codes, lambda text: _OPTIONS.sub("", text).strip("- "), object)[
        codes
    ]
    seen = [set(column) - {""} for column in stems.T.tolist()]
    is_fixed = [
        len({re.sub(r"\d+(?:[.,]\d+)?", "0", text) for text in own}) <= 1
        and (len(own) <= 1 or all(own.isdisjoint(other) for other in seen if other is not own))
        for own in seen
    ]
    questions = [
        question._replace(text=min(own)) if len(own) == 1 else question
        for question, own in zip(table.questions, seen, strict=True)
    ]
    if all(is_fixed):
        return replace(table, questions=questions)
    fixed = {each.heading: each for each, own in zip(questions, is_fixed, strict=True) if own}
    stems[:, is_fixed] = list(fixed)
    header = table.header.with_cells(wordings.ravel(), stems.ravel())
    header, found = pivot_by_wording(header, wordings.ravel(), None)
    table = table.without(
        dict.fromkeys(np.setdiff1d(table.rows, found.rows).tolist(), "no questions")
    )
    grid = header.grid
    drawn = zip(
        grid.words[grid.at(found.firsts)], (found.firsts % grid.width).tolist(), strict=True
    )
    return replace(
        table,
        header=header,
        questions=[fixed.get(text) or Question(text, column, text=text) for text, column in drawn],
        answers=found.at(1),
        keys=None if table.keys is None else found.at(2),
        shuffled=True,
        draws=True,
        total_out_of=table.total_out_of if len(found.firsts) == wordings.shape[1] else None,
    )
