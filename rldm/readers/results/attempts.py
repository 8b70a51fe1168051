"""One sitting for each learner: namesakes stay apart, and one of several attempts counts."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.errors import ChoiceNeededError
from rldm.model.responses import Roster
from rldm.model.text import bare
from rldm.readers import headings
from rldm.readers.choices import Choices
from rldm.readers.files.grid import quoted
from rldm.readers.results.learners import Sittings
from rldm.readers.results.table import ResultsTable
from rldm.readers.results.times import time_order
from rldm.words import counted, listed


class Chosen(NamedTuple):
    roster: Roster
    sittings: Ints  # (learners,)
    unfinished: list[int]  # the learners who never finished
    aside: list[tuple[str, str]]
    notes: list[str]


def choose_sittings(
    table: ResultsTable, sittings: Sittings, totals: Callable[[], Floats], choices: Choices
) -> Chosen:
    """`totals` gives each sitting's marks, or NaN for one without any answer."""
    grid, rows = table.header.grid, table.rows
    ids, names, cohorts = list(sittings.ids), sittings.names, sittings.cohorts
    aside: list[tuple[str, str]] = []
    notes: list[str] = []
    kept = np.ones(len(ids), dtype=bool)
    if "" in ids:
        ids, kept = _fill_ids(table, sittings, totals(), choices, aside, notes)
    finished = _finished(table)
    if len(set(ids)) < len(ids):
        ids = _apart_by_class(ids, names, cohorts, notes)
        learner = pd.factorize(np.array(ids, dtype=object))[0]
        again = np.flatnonzero(np.bincount(learner)[learner] > 1)
        if len(again):
            _require_attempts(table, sittings, ids, again, choices)
            order = (
                again
                if table.in_order
                else again[time_order(table.header, rows[again], learner[again])]
            )
            rule = choices.attempt or "first"
            order = order[::-1] if rule == "last" else order
            marks = totals()
            if rule == "best":
                order = order[np.argsort(-np.nan_to_num(marks[order]), kind="stable")]
            order = order[np.argsort(~finished[order] | np.isnan(marks[order]), kind="stable")]
            counting = order[np.unique(learner[order], return_index=True)[1]]
            for at in np.setdiff1d(again, counting).tolist():
                kept[at] = False
                why = (
                    f"another attempt; the {rule} finished one counts"
                    if finished[at]
                    else "an attempt that was never finished"
                )
                aside.append((grid.row_label(int(rows[at])), why))
    chosen = np.flatnonzero(kept)
    unfinished = np.flatnonzero(~finished[chosen]).tolist()
    aside += [
        (grid.row_label(int(rows[chosen[at]])), "never finished, so this learner counts as absent")
        for at in unfinished
    ]
    if not kept.all():
        ids, names, cohorts = (
            [part[at] for at in chosen.tolist()] for part in (ids, names, cohorts)
        )
    return Chosen(
        Roster(tuple(ids), tuple(names), tuple(cohorts)), chosen, unfinished, aside, notes
    )


def _finished(table: ResultsTable) -> Bools:
    finished = np.ones(len(table.rows), dtype=bool) if table.finished is None else table.finished
    state = table.header.find(headings.STATES)
    if state is None or state in table.used:
        return finished
    codes = table.header.grid.codes[table.rows, state]
    unfinished = table.header.grid.parse(
        codes, lambda text: bare(text) in headings.UNFINISHED, bool
    )
    return finished & ~unfinished[codes]


def _fill_ids(
    table: ResultsTable,
    sittings: Sittings,
    totals: Floats,
    choices: Choices,
    aside: list[tuple[str, str]],
    notes: list[str],
) -> tuple[list[str], Bools]:
    """Where there is no id, the name serves, or else the row. Namesakes stay apart."""
    grid = table.header.grid
    ids, kept = list(sittings.ids), np.ones(len(table.rows), dtype=bool)
    taken, namesakes, nameless = Counter(ids), [], 0
    numbered = table.in_order or table.header.find(headings.ATTEMPTS) is not None
    for at, (known, name) in enumerate(zip(sittings.ids, sittings.names, strict=True)):
        if known:
            continue
        ids[at] = name or grid.row_label(int(table.rows[at]))
        if not name and np.isnan(totals[at]):
            kept[at] = False
            aside.append((ids[at], "no learner and no answers"))
        nameless += bool(kept[at] and not name)
        taken[ids[at]] += 1
        if taken[ids[at]] > 1 and not (choices.attempt or numbered):
            namesakes.append(name)
            ids[at] += f" ({taken[ids[at]]})"
    if nameless:
        notes.append(f"No id or name is given for {counted(nameless, 'learner')}: the row serves.")
    if namesakes:
        notes.append(
            f"With no ids to go by, each row for {listed(list(dict.fromkeys(namesakes)))} is taken "
            "as a different learner. If they are attempts by one, choose which attempt counts."
        )
    return ids, kept


def _apart_by_class(
    ids: list[str], names: list[str], cohorts: list[str], notes: list[str]
) -> list[str]:
    """Where each class numbers its learners from 1, the class becomes part of the id."""
    seen = set(zip(ids, names, cohorts, strict=True))
    homes, people = (
        Counter(id_ for id_, _ in {(row[0], row[part]) for row in seen}) for part in (2, 1)
    )
    shared = [
        id_ for id_, count in homes.items() if count > 1 and (people[id_] > 1 or not any(names))
    ]
    if len(shared) < 2:
        return ids
    notes.append("The same ids stand for different learners in each class, so the class is added.")
    return [f"{cohort} {id_}".strip() for id_, cohort in zip(ids, cohorts, strict=True)]


def _require_attempts(
    table: ResultsTable, sittings: Sittings, ids: list[str], again: Ints, choices: Choices
) -> None:
    """A repeated id is a resit only if the file numbers or dates attempts, or the user says so."""
    header = table.header
    dated = header.find((*headings.ATTEMPTS, *headings.TIMES)) is not None
    if choices.attempt or dated or not table.plain:
        return
    first, second = [int(table.rows[at]) for at in again if ids[at] == ids[again[0]]][:2]
    column = next((at for at, what in sittings.columns.items() if what == "id"), 0)
    raise ChoiceNeededError(
        f"{header.grid.cell(second, column)}: the learner {quoted(ids[again[0]])} is also in "
        f"{header.grid.row_label(first)}. Give each learner their own id or, if these are attempts "
        "by one learner, choose which counts.",
        "attempt",
    )
