"""A long table, with one answer a row, arranged as sittings by questions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.identity import name_key
from rldm.model.responses import require_size
from rldm.model.text import plain_text, quoted
from rldm.readers import headings
from rldm.readers.files.grid import Header
from rldm.readers.results.times import time_order


class Pivot(NamedTuple):
    rows: Ints  # (sittings,) a row of each sitting
    firsts: Ints  # (questions,) each question's first position
    anchors: Ints  # (sittings, questions) positions, or -1
    shuffled: bool  # learners have their questions in different orders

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
    names = _name_columns(header)
    ids = [at for at in ids if at not in not_ids]
    fullest = max(ids, key=lambda at: np.count_nonzero(codes[:, at]), default=None)
    if fullest is None or (codes[:, names].any(axis=1) & (codes[:, fullest] == 0)).any():
        return ids + names
    return [fullest]


def _name_columns(header: Header) -> list[int]:
    return [at for at, name in enumerate(header.names) if name in headings.ANY_NAME]


def _numbered(columns: Ints) -> Ints:
    """A number for each distinct row, in order of appearance."""
    frame = pd.DataFrame(columns)
    return frame.groupby(list(frame.columns), sort=False).ngroup().to_numpy()


def attempt_of(header: Header, rows: Ints, who: Sequence[int]) -> Ints:
    """A number for each row's learner and attempt. One id under two names is two learners."""
    grid, attempt = header.grid, header.find(headings.ATTEMPTS)
    learner = _numbered(grid.codes[:, list(who)][rows])
    parts = [learner] if attempt is None else [learner, grid.codes[rows, attempt]]
    for column in _name_columns(header):
        codes = grid.codes[rows, column]
        spellings = pd.factorize(grid.parse(codes, name_key, object).astype(str))[0]
        names = pd.Series(spellings[codes]).where(codes > 0)
        parts.append(names.groupby(learner).ffill().fillna(-1).to_numpy(int))
    return learner if len(parts) == 1 else _numbered(np.column_stack(parts))


def pivot(
    header: Header, anchors: Ints, who: Sequence[int] | None, event: int | None = None
) -> Pivot:
    """Arrange answers, given the positions of their question cells and the learner's columns.

    Without `who`, each row is a sitting. A question that a learner meets again starts a later
    sitting, unless the rows share an `event`.
    """
    grid = header.grid
    anchors = anchors[grid.at(anchors) > 0]
    rows = anchors // grid.width
    table = pd.DataFrame({"question": pd.factorize(grid.at(anchors))[0]})
    table["who"] = rows if who is None else attempt_of(header, rows, who)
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
    shuffled = bool(((placed >= 0) & (placed < np.maximum.accumulate(placed, axis=1))).any())
    for later in np.flatnonzero(sittings["again"]):  # what was not met again stands as it was
        placed[later] = np.where(placed[later] < 0, placed[later - 1], placed[later])
    return Pivot(rows[sittings.index], firsts, placed, shuffled)


def pivot_by_wording(
    header: Header, anchors: Ints, who: Sequence[int] | None
) -> tuple[Header, Pivot]:
    """As `pivot`, where only its wording names a question, and a test may have one wording twice.

    The header's grid comes back with a number after each repeat.
    """
    grid = header.grid
    anchors = anchors[grid.at(anchors) > 0]
    rows = anchors // grid.width
    asked = pd.DataFrame({"who": rows if who is None else attempt_of(header, rows, who)})
    groups = asked.assign(text=grid.at(anchors)).groupby(["who", "text"])["who"]
    times = groups.transform("size")
    attempts = 1 if who is None else times.groupby(asked["who"]).transform("min")
    number = (groups.cumcount() % (times // attempts)).to_numpy() + 1
    again = number > 1
    texts = grid.words[grid.at(anchors[again])]
    header = header.with_cells(
        anchors[again], map("{} ({})".format, texts, number[again], strict=True)
    )
    found = pivot(header, anchors, who)
    if found.shuffled and len(texts):
        raise RldmError(
            f"{grid.name}: several questions read {quoted(plain_text(texts[0]))}, and learners met "
            "them in different orders, so they cannot be told apart. Give each its own wording."
        )
    return header, found
