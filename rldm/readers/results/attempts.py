"""One sitting for each learner: namesakes stay apart, and one of several attempts counts."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.identity import name_key, names_clash
from rldm.model.responses import Roster
from rldm.model.text import bare, quoted, repeated
from rldm.readers import headings
from rldm.readers.choices import Choices
from rldm.readers.results.learners import Sittings
from rldm.readers.results.table import ResultsTable
from rldm.readers.results.times import attempt_numbers, time_order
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
    finished = finished_sittings(table)
    if len(set(ids)) < len(ids):
        ids = _apart_by_class(ids, names, cohorts, notes)
        _require_attempts(table, sittings, ids, choices)
        ids = _apart_by_name(ids, names, notes)
        learner = pd.factorize(np.array(ids, dtype=object))[0]
        again = np.flatnonzero(np.bincount(learner)[learner] > 1)
        if len(again):
            order = again[::-1] if table.newest_first else again
            if (numbers := attempt_numbers(table, learner)) is not None:
                order = order[np.argsort(numbers[order], kind="stable")]
            elif not table.in_order:
                order = order[time_order(table.header, rows[order], learner[order])]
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
    parts = ids, names, cohorts, *sittings.groups.values()
    rows_kept = chosen.tolist()
    own_ids, own_names, own_cohorts, *groups = (
        tuple(part if kept.all() else map(part.__getitem__, rows_kept)) for part in parts
    )
    roster = Roster(
        own_ids, own_names, own_cohorts, dict(zip(sittings.groups, groups, strict=True))
    )
    return Chosen(roster, chosen, unfinished, aside, notes)


def finished_sittings(table: ResultsTable) -> Bools:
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


def _apart_by_name(ids: list[str], names: list[str], notes: list[str]) -> list[str]:
    """One id under several names is that many learners. Under more than two, it is no id at all."""
    spellings = defaultdict[str, dict[str, str]](dict)
    for id_, name in dict.fromkeys(zip(ids, names, strict=True)):
        if name:
            spellings[id_].setdefault(name_key(name), name)
    if not (shared := {id_: own for id_, own in spellings.items() if len(own) > 1}):
        return ids
    pairs = [f"{listed([*own.values()], 3)} have the id {id_}" for id_, own in shared.items()]
    notes.append(
        f"{'; '.join(pairs[:5])}. One id under several names is read as that many learners, each "
        "with their own marks. If they are one learner, give the rows one name."
    )

    def own_id(id_: str, name: str) -> str:
        first = shared[id_][name_key(name)]
        return f"{id_} ({first})" if len(shared[id_]) == 2 else first

    return [
        own_id(id_, name) if name and id_ in shared else id_
        for id_, name in zip(ids, names, strict=True)
    ]


def _require_attempts(
    table: ResultsTable, sittings: Sittings, ids: list[str], choices: Choices
) -> None:
    """A repeated id is a resit only if the file numbers or dates attempts, or the user says so."""
    header = table.header
    dated = header.find((*headings.ATTEMPTS, *headings.TIMES)) is not None
    if choices.attempt or dated or not table.plain or not (twice := repeated(ids)):
        return
    first, second = [at for at, id_ in enumerate(ids) if id_ == twice[0]][:2]
    column = next((at for at, what in sittings.columns.items() if what == "id"), 0)
    found = (
        f"{header.grid.cell(int(table.rows[second]), column)}: the learner {quoted(twice[0])} is "
        f"also in {header.grid.row_label(int(table.rows[first]))}"
    )
    if names_clash(sittings.names[first], sittings.names[second]):
        raise RldmError(f"{found}, under another name. Give each learner their own id.")
    raise ChoiceNeededError(
        f"{found}. Give each learner their own id or, if these are attempts by one learner, choose "
        "which counts.",
        "attempt",
    )
