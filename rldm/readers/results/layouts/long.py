"""Any log with a row for each answer: learner, item, and a mark or the answer given."""

from rldm.errors import RldmError
from rldm.readers import headings
from rldm.readers.files.grid import Header, across
from rldm.readers.results.pivot import pivot, who_columns
from rldm.readers.results.table import Question, ResultsTable

_MARKS = (
    "correct",
    "iscorrect",
    "score",
    "resp",
    "mark",
    "marks",
    "earnedpoints",
    "points",
    "result",
)
MARKING_SHEET = "rldm's marking sheet"
_EITHER = "response", "answer", "value"
_FULL = "maxscore", "maxpoints", "maxmarks", "pointspossible", "possiblepoints", "outof", "max"


def recognise(header: Header) -> ResultsTable | None:
    item, mark, either = (header.find(names) for names in (headings.ITEMS, _MARKS, _EITHER))
    if item is None:
        return None
    # Beside names, a column "id" that never repeats counts the rows.
    named, body = header.find(headings.ANY_NAME) is not None, header.grid.codes[header.row + 1 :]
    counters = frozenset(
        at
        for at, _ in header.matching("id")
        if named and len(set(body[:, at].tolist())) == len(body)
    )
    who = who_columns(header, counters)
    value = either if mark is None else mark
    if value is None or not who:
        return None
    grid, rows, full = header.grid, header.body, header.find(_FULL)
    lacking = rows[(grid.codes[rows, item] == 0) & grid.codes[rows][:, who].any(axis=1)]
    lacking = lacking[grid.codes[lacking, value] > 0]
    lacking = [row for row in lacking if grid.row(row)[who[0]].lower() not in headings.SUMMARY_ROWS]
    if lacking:
        raise RldmError(f"{grid.cell(lacking[0], item)}: this answer has no item. Fill it in.")
    cohort = header.find(headings.CLASSES)
    pivoted = pivot(
        header,
        across(header, rows, [item]).ravel(),
        who if cohort is None else [*who, cohort],
        event=header.find(["orderid"]),
    )
    labels = grid.words[grid.at(pivoted.firsts)]
    return ResultsTable(
        MARKING_SHEET
        if {"learner", "name", "item", "key", "correct"} <= {*header.names}
        else "A row for each answer",
        header,
        pivoted.rows,
        [Question(label, item, name=label, text=label) for label in labels],
        marks=pivoted.at(value - item),
        answers=None if mark is None or either is None else pivoted.at(either - item),
        full=None if full is None else pivoted.at(full - item),
        used=frozenset(column for column in (item, value, either, full) if column is not None),
        undecided=mark is None,
        in_order=header.find(headings.ATTEMPTS) is None,
        not_ids=counters,
        shuffled=pivoted.shuffled,
    )
