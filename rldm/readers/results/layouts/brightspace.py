"""D2L Brightspace: a quiz's attempt details, with a row for each option or part of a question.

"Answer Match" says Checked or UnChecked of an option, and holds what was typed or matched in a
part. An essay stands under "Answer". Questions may be shuffled, so the wording is what names them.
"""

import numpy as np

from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.readers.files.grid import Grid, Header
from rldm.readers.results.pivot import attempt_of, pivot_by_wording, who_columns
from rldm.readers.results.table import ResultsTable, worded_questions

_NEEDED = "q", "qtext", "answer", "answermatch", "score", "outof"
_ESSAYS = "wr", "la"


def recognise(header: Header) -> ResultsTable | None:
    if not set(_NEEDED) <= set(header.names):
        return None
    place, text, answer, match, score, full = map(header.names.index, _NEEDED)
    attempt, section = header.find(["attempt"]), header.find(["section"])
    who = who_columns(header) or list(range(attempt or 1))
    # Its sections are those of the quiz, and not classes.
    header = header.renamed({} if section is None else {section: "part"})
    header = header if who_columns(header) else header.renamed({who[0]: "learner"})
    grid, rows = header.grid, header.body
    about = np.column_stack([attempt_of(header, rows, who), grid.codes[rows][:, [place, text]]])
    runs = np.split(rows, np.flatnonzero(np.diff(about, axis=0).any(axis=1)) + 1)
    firsts = np.array([run[0] for run in runs if len(run)], dtype=np.intp) * grid.width
    kind, answers, wordings = header.find(["qtype"]), [], []
    for run in runs[: len(firsts)]:
        _require_one_score(grid, run, score)
        cells = grid.row(run[0])
        is_essay = kind is not None and cells[kind].lower() in _ESSAYS
        answers.append(cells[answer] if is_essay else _answer(grid, run, answer, match))
        wordings.append(cells[text] or f"Question {cells[place]}")
    header = header.with_cells(firsts + answer, answers).with_cells(firsts + text, wordings)
    header, found = pivot_by_wording(header, firsts + text, who)
    return ResultsTable(
        "D2L Brightspace",
        header,
        found.rows,
        worded_questions(header.grid, found.firsts),
        found.at(score - text),
        found.at(answer - text),
        full=found.at(full - text),
        used=frozenset(range(min(place, section or place), full + 1)) - {*who},
        shuffled=found.shuffled,
        draws=True,
    )


def _answer(grid: Grid, run: Ints, option: int, match: int) -> str:
    given = (
        own if state.lower() == "checked" else "" if state.lower() == "unchecked" else state
        for own, state in zip(grid.column(option, run), grid.column(match, run), strict=True)
    )
    return "; ".join(filter(None, given))


def _require_one_score(grid: Grid, run: Ints, column: int) -> None:
    if len(scores := set(grid.column(column, run))) > 1:
        raise RldmError(
            f"{grid.cell(int(run[0]), column)}: the rows of one answer have the scores "
            f"{', '.join(sorted(scores))}. Give each of them the score of the whole question."
        )
