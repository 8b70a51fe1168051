"""Any log with a row for each answer: learner, item, and a mark or the answer given."""

from rldm.errors import RldmError
from rldm.readers import headings
from rldm.readers.grid import Header
from rldm.readers.sheet import Question, Sheet, across, pivot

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
_EITHER = "response", "answer", "value"
_FULL = "maxscore", "maxpoints", "maxmarks", "pointspossible", "possiblepoints", "outof", "max"
_NAMES = *headings.NAMES, *headings.FIRST_NAMES, *headings.LAST_NAMES


def recognise(header: Header) -> Sheet | None:
    item, mark, either = (header.find(names) for names in (headings.ITEMS, _MARKS, _EITHER))
    learner = header.find((*headings.IDS, *headings.EMAILS))
    names = [column for column, name in enumerate(header.names) if name in _NAMES]
    if learner is not None and header.names[learner] == "id" and names:
        ids = header.grid.codes[header.body, learner]
        learner = None if len(set(ids.tolist())) == len(ids) else learner  # it counts rows
    who = names if learner is None else [learner]
    value = either if mark is None else mark
    if item is None or value is None or not who:
        return None
    grid, rows, full = header.grid, header.body, header.find(_FULL)
    lacking = rows[(grid.codes[rows, item] == 0) & grid.codes[rows][:, who].any(axis=1)]
    lacking = lacking[grid.codes[lacking, value] > 0]
    lacking = [row for row in lacking if grid.row(row)[who[0]].lower() not in headings.SUMMARY_ROWS]
    if lacking:
        raise RldmError(f"{grid.cell(lacking[0], item)}: this answer has no item. Fill it in.")
    cohort = header.find(headings.CLASSES)
    table = pivot(
        header,
        across(header, rows, [item]).ravel(),
        who if cohort is None else [*who, cohort],
        event=header.find(["orderid"]),
    )
    labels = grid.words[grid.at(table.firsts)]
    return Sheet(
        "A row for each answer",
        header,
        table.rows,
        [Question(label, item, name=label, text=label) for label in labels],
        marks=table.at(value - item),
        answers=None if mark is None or either is None else table.at(either - item),
        full=None if full is None else table.at(full - item),
        used=frozenset(column for column in (item, value, either, full) if column is not None),
        undecided=mark is None,
        in_order=header.find(headings.ATTEMPTS) is None,
        not_ids=frozenset(column for column, _ in header.matching("id") if column not in who),
    )
