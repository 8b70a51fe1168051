"""Several files of results as one test."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rldm.engine.arrays import Ints
from rldm.errors import ChoiceNeededError
from rldm.model.bank import ItemBank
from rldm.model.identity import surely_in
from rldm.model.responses import TICK, Answer, Given, Responses, Roster, require_size
from rldm.model.scoring import total_marks


def stack(parts: Sequence[Responses], ids: Sequence[str], bank: ItemBank) -> Responses:
    """The parts one below the other, under new `ids`, with each question on one scale."""
    questions = tuple(dict.fromkeys(question for part in parts for question in part.questions))
    source = ", ".join(dict.fromkeys(part.source for part in parts))
    require_size(len(ids), len(questions), source)
    marks = np.full((len(ids), len(questions)), np.nan, dtype=np.float32)
    blank, full, given = np.zeros(marks.shape, dtype=bool), np.full(len(questions), np.nan), {}
    ends = np.cumsum([len(part.roster) for part in parts])
    for at, question in enumerate(questions):
        having = [
            (part, slice(end - len(part.roster), end), part.column[question])
            for part, end in zip(parts, ends, strict=True)
            if question in part.column
        ]
        full[at] = np.fmax.reduce([part.full[column] for part, _, column in having])
        for part, rows, column in having:
            marks[rows, at] = part.marks[:, column] * _factor(part, question, full[at], bank)
            blank[rows, at] = part.blank[:, column]
        spans = [(part.given[question], rows) for part, rows, _ in having if question in part.given]
        if spans:
            given[question] = _stacked_answers(spans, len(ids))
    names, cohorts = (
        tuple(text for part in parts for text in getattr(part.roster, field))
        for field in ("names", "cohorts")
    )
    rosters = (
        replace(part.roster, ids=tuple(ids[end - len(part.roster) : end]))
        for part, end in zip(parts, ends, strict=True)
    )
    roster = Roster(tuple(ids), names, cohorts).grouped_by(*rosters)
    return Responses(roster, questions, marks, full, blank, given, parts[0].scoring, source)


def _stacked_answers(parts: Sequence[tuple[Given, slice]], learners: int) -> Given:
    """Where the parts' keys differ, each answer keeps that of its own part."""
    keys, choice = {given.key for given, _ in parts} - {""}, np.full(learners, -1)
    positions: dict[Answer, int] = {}
    for given, rows in parts:
        own = given.key if len(keys) > 1 else ""
        answers = (each._replace(key=each.key or own) for each in given.answers)
        placed = [positions.setdefault(each, len(positions)) for each in answers]
        choice[rows] = np.array([*placed, -1])[given.choice]
    return Given(choice, tuple(positions), keys.pop() if len(keys) == 1 else "")


def _factor(part: Responses, question: str, full: float, bank: ItemBank) -> float:
    """What brings a part's marks to the `full` marks that another part states."""
    column = part.column[question]
    if np.isnan(full):
        return 1.0
    item = bank.questions.get(question)
    own = part.full[column]
    if np.isnan(own):
        own = (item and item.points) or part.scoring.full_marks or np.nan
    marks = part.marks[:, column]
    if np.isnan(own) and ((marks > 1) & (marks < TICK)).any():
        raise ChoiceNeededError(
            f"{part.source}: marks go above 1 in {question}, and neither the file nor the bank "
            "gives full marks. Give its points in the bank, or say what it is out of.",
            "full_marks",
        )
    return full / float(np.nan_to_num(own, nan=1))


def _ids_after(old: Roster, new: Roster, label: str, same_test: bool) -> list[str]:
    """The new roster's ids, with `label` added to those that belong to someone else in the old."""
    taken, ids = {*old.ids, *new.ids}, []
    for id_, is_theirs in zip(new.ids, surely_in(old, new, same_test), strict=True):
        if not is_theirs and id_ in old.row:
            while id_ in taken:
                id_ = f"{label} {id_}"
            taken.add(id_)
        ids.append(id_)
    return ids


def merge(
    parts: Sequence[Responses], labels: Sequence[str], bank: ItemBank, attempt: str | None
) -> tuple[Responses, list[str]]:
    """One test from several parts, with notes.

    One learner's parts complete each other, and are attempts where they ask the same question.
    """
    ids: list[str] = []
    everyone: dict[str, tuple[str, str]] = {}
    for part, label in zip(parts, labels, strict=True):
        own = part.roster
        shared = tuple(id_ for id_ in own.ids if id_ in everyone)
        same_test = not attempt and not set(part.questions).isdisjoint(parts[0].questions)
        before = Roster(
            shared,
            tuple(everyone[id_][0] for id_ in shared),
            tuple(everyone[id_][1] for id_ in shared),
        )
        new = _ids_after(before, own, label, same_test) if shared else own.ids
        ids += new
        everyone = dict(zip(new, zip(own.names, own.cohorts, strict=True), strict=True)) | everyone
    notes = []
    if ids != [id_ for part in parts for id_ in part.roster.ids]:
        notes.append(
            "Some ids or names are in more than one file, and are not surely the same learner. "
            "They are kept apart, and the later file's name is added to the id."
        )
    if len(everyone) == len(ids):
        return stack(parts, ids, bank), notes
    stacked, rule = stack(parts, [str(row) for row in range(len(ids))], bank), attempt or "first"
    order = np.arange(len(ids))[:: -1 if rule == "last" else 1]
    if rule == "best":
        order = np.argsort(-np.nan_to_num(total_marks(bank, stacked)), kind="stable")
    notes.append(
        f"Some learners are in more than one file. Where two ask the same question, the {rule} "
        "counts."
    )
    return combine(stacked, ids, order), notes


def combine(stacked: Responses, ids: Sequence[str], order: Ints) -> Responses:
    """One row for each id. Each question comes from the first sitting, in `order`, to answer it."""
    learner, distinct = pd.factorize(np.array(ids, dtype=object))
    blank = stacked.blank & stacked.present[:, None]  # an absent learner left nothing blank
    firsts = np.unique(learner, return_index=True)[1]
    source = np.tile(firsts[:, None], len(stacked.questions))
    again = np.bincount(learner)[learner] > 1
    for given_by in blank, stacked.answered:  # an answer in any sitting beats a blank
        for row in order[again[order]][::-1]:
            source[learner[row], given_by[row]] = row
    columns = np.arange(len(stacked.questions))
    given = {
        question: replace(each, choice=each.choice[source[:, stacked.column[question]]])
        for question, each in stacked.given.items()
    }
    return replace(
        stacked,
        roster=replace(stacked.roster.only(firsts), ids=tuple(distinct)),
        marks=stacked.marks[source, columns],
        blank=blank[source, columns],
        given=given,
    )
