"""Several files of results as one test."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rldm.engine.arrays import Ints
from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import ItemBank
from rldm.model.keys import is_right
from rldm.model.responses import TICK, Given, Responses, Roster, require_size
from rldm.model.scoring import total_marks
from rldm.model.text import bare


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
        keys = {part.given[question].key for part, _, _ in having if question in part.given}
        texts = np.full(len(ids), None, dtype=object)
        for part, rows, column in having:
            marks[rows, at] = part.marks[:, column] * _factor(part, question, full[at], bank)
            blank[rows, at] = part.blank[:, column]
            if (each := part.given.get(question)) is None:
                continue
            if each.key and len(keys) > 1:  # versions of the quiz, each with its own key
                right = [TICK if is_right(text, each.key) else 0 for text in each.texts]
                marks[rows, at] = np.array([*right, np.nan])[each.choice]
            else:
                texts[rows] = np.array([*each.texts, None], dtype=object)[each.choice]
        choice, distinct = pd.factorize(texts)
        if len(distinct):
            given[question] = Given(choice, tuple(distinct), keys.pop() if len(keys) == 1 else "")
    names, cohorts = (
        tuple(text for part in parts for text in getattr(part.roster, field))
        for field in ("names", "cohorts")
    )
    roster = Roster(tuple(ids), names, cohorts)
    return Responses(roster, questions, marks, full, blank, given, parts[0].scoring, source)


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


def merge(
    parts: Sequence[Responses], labels: Sequence[str], bank: ItemBank, attempt: str | None
) -> tuple[Responses, list[str]]:
    """One test from several parts, with notes.

    An id in several parts is one learner only if the name agrees. Parts that ask different
    questions then complete each other, and parts that ask the same are attempts.
    """
    pairs = [
        pair for part in parts for pair in zip(part.roster.ids, part.roster.names, strict=True)
    ]
    ids = [id_ for id_, _ in pairs]
    if len(set(ids)) == len(ids):
        return stack(parts, ids, bank), []
    named = {(id_, "".join(sorted(bare(name)))) for id_, name in pairs if name}
    clash = len(named) > len({id_ for id_, _ in named})
    same_questions = any(set(part.questions) & set(parts[0].questions) for part in parts[1:])
    # A name that stands in for an id, or a mere count of rows, says nothing across classes.
    weak = all(
        id_ == name or (not name and len(id_) < 3) or id_.startswith("row ") for id_, name in pairs
    )
    if clash or (weak and same_questions and not attempt):
        homes = [label for part, label in zip(parts, labels, strict=True) for _ in part.roster.ids]
        shared = pd.Series(ids).duplicated(keep=False)
        ids = [
            f"{home} {id_}" if again else id_
            for home, id_, again in zip(homes, ids, shared, strict=True)
        ]
        note = (
            "Some ids or names are in more than one file. They are taken as different learners, "
            "and the file's name is added to the id."
        )
        return stack(parts, ids, bank), [note]
    stacked = stack(parts, [str(row) for row in range(len(ids))], bank)
    rule = attempt or "first"
    order = np.arange(len(ids))[:: -1 if rule == "last" else 1]
    if rule == "best":
        order = np.argsort(-np.nan_to_num(total_marks(bank, stacked)), kind="stable")
    note = f"Some learners are in more than one file. Where two ask the same question, the {rule} counts."
    return combine(stacked, ids, order), [note]


def combine(stacked: Responses, ids: Sequence[str], order: Ints) -> Responses:
    """One row for each id. Each question comes from the first sitting, in `order`, to answer it."""
    learner, distinct = pd.factorize(np.array(ids, dtype=object))
    asked = (stacked.answered | stacked.blank) & stacked.present[:, None]
    firsts = np.unique(learner, return_index=True)[1]
    source = np.tile(firsts[:, None], len(stacked.questions))
    again = np.bincount(learner)[learner] > 1
    for given_by in asked, stacked.answered:  # an answer in any sitting beats a blank
        for row in order[again[order]][::-1]:
            source[learner[row], given_by[row]] = row
    columns = np.arange(len(stacked.questions))
    given = {
        question: each._replace(choice=each.choice[source[:, stacked.column[question]]])
        for question, each in stacked.given.items()
    }
    return replace(
        stacked,
        roster=replace(stacked.roster.only(firsts), ids=tuple(distinct)),
        marks=stacked.marks[source, columns],
        blank=stacked.blank[source, columns],
        given=given,
    )


def extended(old: Responses, new: Responses, bank: ItemBank) -> Responses:
    """With late sitters or follow-up answers added. An answer already given stays as it is."""
    for id_, name in zip(new.roster.ids, new.roster.names, strict=True):
        known = old.roster.names[old.roster.row[id_]] if id_ in old.roster.row else ""
        if name and known and sorted(bare(name)) != sorted(bare(known)):
            raise RldmError(
                f'{new.source}: the id "{id_}" is {name} here, but {known} in the open test. Give '
                "each learner their own id."
            )
    if len(only := set(old.roster.cohorts)) == 1 and not any(new.roster.cohorts):
        new = replace(new, roster=replace(new.roster, cohorts=(only.pop(),) * len(new.roster)))
    # On a follow-up sheet, an empty cell is a question that this learner was not asked.
    sat = {id_ for id_, present in zip(old.roster.ids, old.present, strict=True) if present}
    new = replace(new, blank=new.blank & np.array([[id_ not in sat] for id_ in new.roster.ids]))
    ids = [*old.roster.ids, *new.roster.ids]
    stacked = stack([old, new], [str(row) for row in range(len(ids))], bank)
    return replace(combine(stacked, ids, np.arange(len(ids))), source=old.source)
