"""Google Forms and Microsoft Forms, in any language.

A column of answers is headed by the question's wording. The next holds its marks, under the same
wording and a word of the tool's: "wording [Score]" in Google's, and "Points - wording" in
Microsoft's. A column of feedback may follow.
"""

from collections import defaultdict

import numpy as np

from rldm.model.text import bare
from rldm.readers import headings
from rldm.readers.files.grid import Header, across
from rldm.readers.results.cell_kinds import CellKind, Marks
from rldm.readers.results.roles import with_roles
from rldm.readers.results.summary_columns import total_columns
from rldm.readers.results.table import Question, ResultsTable

GOOGLE, MICROSOFT = "Google Forms", "Microsoft Forms"
_HEADINGS = {
    GOOGLE: r"(?P<wording>.*?)\s*\[(?P<word>[^\[\]\d]{1,30})\]",
    MICROSOFT: r"(?P<word>[^\d:–-]{1,30}?)\s*[-–:]\s+(?P<wording>.*)",
}
_MARKS = "score", "points", "punkte", "puntos", "pontos"


def recognise(header: Header) -> ResultsTable | None:
    for tool, pattern in _HEADINGS.items():
        followers = _followers(header, pattern)
        for word, marks in followers.items():
            if _are_marks(header, tool, word, marks, has_feedback=len(followers) > 1):
                used = {column for each in followers.values() for column in each.values()}
                return _table(header, tool, marks, used)
    return None


def _followers(header: Header, pattern: str) -> dict[str, dict[int, int]]:
    """By the tool's word, the column that bears it for each column of answers."""
    columns, found = defaultdict(list), defaultdict[str, dict[int, int]](dict)
    for at, heading in enumerate(header.headings):
        columns[bare(heading)].append(at)
    for column, match in header.matching(pattern):
        if same := [at for at in columns.get(bare(match["wording"]), []) if at != column]:
            answer = min(same, key=lambda other: (other > column, abs(other - column)))
            found[bare(match["word"])][answer] = column
    return found


def _are_marks(
    header: Header, tool: str, word: str, columns: dict[int, int], has_feedback: bool
) -> bool:
    if word in _MARKS:
        return True
    cells = Marks.of(header.grid, header.grid.codes[header.body[:50]][:, list(columns.values())])
    if tool == GOOGLE:
        return bool((~np.isnan(cells.out_of)).any())
    return has_feedback and cells.kinds.max(initial=0) == CellKind.NUMBER


def _table(header: Header, tool: str, marks: dict[int, int], used: set[int]) -> ResultsTable:
    grid, rows = header.grid, header.body
    about = [at for at in range(grid.width) if at not in used and at not in marks]
    header = with_roles(header, rows, about)
    counter = frozenset(at for at in about if tool == MICROSOFT and header.names[at] == "id")
    header = _as_microsoft_orders_them(header, about) if tool == MICROSOFT else header
    cells = Marks.of(grid, grid.codes[rows][:, list(marks.values())])
    rewarded = dict(zip(marks, np.count_nonzero(cells.values > 0, axis=0), strict=True))
    is_marked = any(rewarded.values())
    # A question that asks for the name or the class has a column of marks too.
    markless = np.compress(np.isnan(cells.values).all(axis=0), list(marks)).tolist()
    header = with_roles(header, rows, markless if is_marked else markless[:3], sure=is_marked)
    header = with_roles(header, rows, [at for at in list(marks)[:1] if not rewarded[at]])
    answers = [at for at in marks if rewarded[at] or header.names[at] not in headings.NOT_QUESTIONS]
    has_marks = is_marked or bool((cells.out_of > 0).any() or (cells.values == 0).any())
    note = f"{grid.name}: no question carries marks, so the answers are marked by their keys."
    return ResultsTable(
        tool,
        header,
        rows,
        [Question(header.headings[at], at, text=header.headings[at]) for at in answers],
        across(header, rows, [marks[at] for at in answers]) if has_marks else None,
        across(header, rows, answers),
        used=frozenset([*used, *answers]),
        not_ids=counter,
        totals=total_columns(header, [*used, *answers]) or _total_before(header, about, min(marks)),
        notes=[] if has_marks else [note],
    )


def response_counter(header: Header) -> frozenset[int]:
    """Microsoft's first column counts the responses, and the next two give their times."""
    are_times = [name in headings.TIMES for name in header.names[1:3]] == [True, True]
    return frozenset([0] if are_times and header.names[0] == "id" else [])


def _as_microsoft_orders_them(header: Header, about: list[int]) -> Header:
    """After the counter and the times come an address, a name and a total."""
    usual = {3: "email", 4: "name", 5: "total"}
    if not response_counter(header) or not set(usual) <= set(about):
        return header
    unknown = {
        at: name for at, name in usual.items() if header.names[at] not in headings.NOT_QUESTIONS
    }
    return header.renamed(unknown if 3 in unknown or header.names[3] == "email" else {})


def _total_before(header: Header, about: list[int], first_question: int) -> tuple[int, ...]:
    """Google's total reads "3.00 / 4"."""
    before = [at for at in about if at < first_question]
    cells = Marks.of(header.grid, header.grid.codes[header.body[:50]][:, before])
    return tuple(np.compress((cells.kinds == CellKind.SHARE).any(axis=0), before).tolist()[:1])
