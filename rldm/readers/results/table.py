"""What every layout's recogniser yields: sittings by questions, as positions in the grid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.engine.arrays import Bools, Ints
from rldm.model.responses import require_size
from rldm.readers import headings
from rldm.readers.files.grid import Header
from rldm.readers.results.times import time_order


class Question(NamedTuple):
    """What a file says of a question. Any of it may match an item."""

    heading: str
    column: int
    name: str = ""  # an id or an alias
    text: str = ""
    number: int | None = None
    full: float | None = None


@dataclass(frozen=True, eq=False)
class ResultsTable:
    """A sitting is one attempt by one learner. Positions are (sittings, questions) arrays."""

    layout: str
    header: Header
    rows: Ints  # (sittings,) the row that says who sat
    questions: Sequence[Question]
    marks: Ints | None = None
    answers: Ints | None = None  # with marks as well, these only show what was left blank
    keys: Ints | None = None
    full: Ints | None = None
    used: frozenset[int] = frozenset()  # the columns that describe questions or answers
    undecided: bool = False  # `marks` may turn out to be answers
    plain: bool = (
        False  # no tool wrote it, so an id that repeats is more likely a slip than a resit
    )
    in_order: bool = False  # a learner's sittings already stand earliest first
    finished: Bools | None = None  # (sittings,)
    not_ids: frozenset[int] = frozenset()  # columns that only look like a learner's id
    sections: Mapping[int, str] = field(default_factory=dict)  # rows that name the class below
    aside: Sequence[tuple[str, str]] = field(default_factory=tuple)  # where, and why

    def without(self, reasons: Mapping[int, str]) -> "ResultsTable":
        """With the sittings of these rows set aside."""
        if not reasons:
            return self
        kept = ~np.isin(self.rows, list(reasons))
        parts = {
            part: values[kept]
            for part in ("rows", "marks", "answers", "keys", "full", "finished")
            if (values := getattr(self, part)) is not None
        }
        aside = [(self.header.grid.row_label(row), why) for row, why in sorted(reasons.items())]
        return replace(self, aside=[*self.aside, *aside], **parts)


def spanning(columns: Sequence[int], before: int, after: int) -> frozenset[int]:
    return frozenset(column + step for column in columns for step in range(-before, after + 1))


class Pivot(NamedTuple):
    """A long table, one answer a row, arranged as sittings by questions."""

    rows: Ints  # (sittings,) a row of each sitting
    firsts: Ints  # (questions,) each question's first position
    anchors: Ints  # (sittings, questions) positions, or -1

    def at(self, offset: int) -> Ints:
        """The positions this many columns right of each answer's question cell."""
        return np.where(self.anchors < 0, -1, self.anchors + offset)


def who_columns(header: Header, not_ids: frozenset[int] = frozenset()) -> list[int]:
    """The columns that tell a long table's learners apart: the fullest id, else the names."""
    codes = header.grid.codes[header.row + 1 :]
    ids = [
        header.names.index(name)
        for name in (*headings.IDS, *headings.EMAILS)
        if name in header.names
    ]
    names = [at for at, name in enumerate(header.names) if name in headings.ANY_NAME]
    ids = [at for at in ids if at not in not_ids]
    fullest = max(ids, key=lambda at: np.count_nonzero(codes[:, at]), default=None)
    if fullest is None or (codes[:, names].any(axis=1) & (codes[:, fullest] == 0)).any():
        return ids + names
    return [fullest]


def pivot(header: Header, anchors: Ints, who: Sequence[int], event: int | None = None) -> Pivot:
    """Arrange answers, given the positions of their question cells and the learner's columns.

    A question that a learner meets again starts a later sitting, unless the rows share an `event`.
    """
    grid = header.grid
    anchors = anchors[grid.at(anchors) > 0]
    rows = anchors // grid.width
    attempt = header.find(headings.ATTEMPTS)
    table = pd.DataFrame({"question": pd.factorize(grid.at(anchors))[0]})
    by = [*who] if attempt is None else [*who, attempt]
    table["who"] = (
        pd.DataFrame(grid.codes[:, by][rows]).groupby([*range(len(by))], sort=False).ngroup()
    )
    firsts = anchors[table.drop_duplicates("question").index]
    if event is not None:
        table = table[~table.assign(event=grid.codes[rows, event]).duplicated()]
    table = table.assign(again=0)
    if table.duplicated(["who", "question"]).any():
        repeats = table[table.duplicated(["who", "question"], keep=False)]
        when = time_order(header, rows[repeats.index], repeats["who"].to_numpy())
        table.update(repeats.iloc[when].groupby(["who", "question"]).cumcount().rename("again"))
    sitting = table.groupby(["who", "again"]).ngroup().to_numpy()
    sittings = table.assign(sitting=sitting).drop_duplicates("sitting").sort_values("sitting")
    require_size(len(sittings), len(firsts), grid.name)
    placed = np.full((len(sittings), len(firsts)), -1)
    placed[sitting, table["question"]] = anchors[table.index]
    for later in np.flatnonzero(sittings["again"]):  # what was not met again stands as it was
        placed[later] = np.where(placed[later] < 0, placed[later - 1], placed[later])
    return Pivot(rows[sittings.index], firsts, placed)
