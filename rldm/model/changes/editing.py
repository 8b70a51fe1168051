"""A bank as a table to edit, and the changes that an editor makes."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import Item, ItemBank
from rldm.model.course import Course
from rldm.model.keys import joined_list
from rldm.model.scale import Scale
from rldm.model.text import quoted

FEWEST_ITEMS = 4  # on a concept, to say much
_NUMBERS = "step", "points", "options"


def level_column(concept: int) -> str:
    return f"level {concept}"


def to_frame(bank: ItemBank) -> pd.DataFrame:
    """A row for each item, with its levels by name."""
    frame = pd.DataFrame(bank.items, columns=list(Item._fields), dtype=object)
    frame = frame.astype({name: float if name in _NUMBERS else "str" for name in Item._fields})
    names = np.array([None, *bank.scale.names[1:]], dtype=object)
    for concept, levels in enumerate(bank.required.T):
        frame[level_column(concept)] = pd.array(names[levels], dtype="str")
    return frame


def from_frame(frame: pd.DataFrame, like: ItemBank) -> ItemBank:
    """The bank that an edited table describes. A row without an id yet gets the next free one."""
    cells = frame.astype(object).where(frame.notna(), None)
    taken = set(cells["question"])
    prefix = (
        like.ids[-1].rstrip("0123456789") if like.ids and like.ids[-1][-1].isdigit() else ""
    ) or "Q"
    free = (
        name for number in range(len(frame), 10**4) if (name := f"{prefix}{number}") not in taken
    )
    items = []
    for row in cells.to_dict("records"):
        values: dict[str, Any] = {
            name: row[name] if name in _NUMBERS else (row[name] or "").strip()
            for name in Item._fields
        }
        values["options"] = values["options"] and int(values["options"])
        values["question"] = values["question"] or next(free)
        items.append(Item(**values))
    number = {name: level for level, name in enumerate(like.scale.names)}
    columns = cells[[level_column(concept) for concept in range(len(like.concepts))]].to_numpy()
    required = np.array([[number.get(name, 0) for name in row] for row in columns], dtype=np.int8)
    return replace(like, items=tuple(items), required=required.reshape(columns.shape))


def valid_part(frame: pd.DataFrame, before: pd.DataFrame, like: ItemBank) -> pd.DataFrame:
    """An edited table without the edits that make it no bank. A bad id becomes the one before."""
    kept = before[before.index.isin(frame.index)]
    for row in frame.index:
        edited = frame.loc[[row]]
        if row in kept.index and edited.equals(kept.loc[[row]]):
            continue
        for attempt in edited, edited.assign(question=before["question"].get(row)):
            with suppress(RldmError):
                from_frame(
                    trial := pd.concat(
                        [kept.drop(index=row, errors="ignore"), attempt]
                    ).sort_index(),
                    like,
                )
                kept = trial
                break
    return kept


def same_bank(one: ItemBank, other: ItemBank) -> bool:
    return one.items == other.items and one.digest == other.digest


def with_bank(course: Course, bank: ItemBank, renamed: Mapping[str, str]) -> Course:
    """With an edited bank. Results follow the questions that were `renamed`."""
    renamed = {
        old: new
        for old, new in renamed.items()
        if old not in bank.questions and new not in course.asked
    }
    quizzes = tuple(quiz.with_questions(renamed) for quiz in course.quizzes)
    left_out = frozenset(renamed.get(item, item) for item in course.left_out)
    if calibration := course.calibration:
        free = {old: new for old, new in renamed.items() if new not in calibration.bank.ids}
        items = tuple(Item(free.get(item, item)) for item in calibration.bank.ids)
        calibration = replace(calibration, bank=replace(calibration.bank, items=items))
    ratings = (
        course.ratings.renamed(items=renamed) if course.ratings and renamed else course.ratings
    )
    course = replace(course, quizzes=quizzes, ratings=ratings)
    if course.bank.scale.is_binary and not bank.scale.is_binary:  # "Shown" names no level
        for cell in [cell for cell, own in course.judgements.items() if own.level]:
            course = course.judged(*cell, None)
    return replace(course, bank=bank, left_out=left_out, calibration=calibration)


def with_details(bank: ItemBank, question: str, **details: Any) -> ItemBank:
    items = (item._replace(**details) if item.question == question else item for item in bank.items)
    return replace(bank, items=tuple(items))


def with_key(bank: ItemBank, question: str, key: str) -> ItemBank:
    return with_details(bank, question, key=key)


def with_rulings(bank: ItemBank, question: str, rulings: Mapping[str, bool]) -> ItemBank:
    """With each of these answers accepted or rejected, beside those that already are."""
    if (item := bank.questions.get(question)) is None:
        raise ChoiceNeededError(f"The item bank has no item {quoted(question)}.", "accept")
    every = dict.fromkeys(item.rejected, False) | dict.fromkeys(item.accepted, True) | dict(rulings)
    accept, reject = (
        joined_list(text for text, right in every.items() if right == kind)
        for kind in (True, False)
    )
    return with_details(bank, question, accept=accept, reject=reject)


def with_accepted(bank: ItemBank, answers: Mapping[str, str | Collection[str]]) -> ItemBank:
    for question, own in answers.items():
        texts = [own] if isinstance(own, str) else own
        bank = with_rulings(bank, question, dict.fromkeys(map(str, texts), True))
    return bank


def with_scale(bank: ItemBank, scale: Scale) -> ItemBank:
    if (highest := bank.required.max(initial=0)) > len(scale.levels):
        raise RldmError(
            f"{scale.title} has no level {highest}, which this bank uses. Lower those tags first."
        )
    return replace(bank, scale=scale)


def thin_concepts(bank: ItemBank) -> list[str]:
    """Concepts with too few questions to say much."""
    counts = np.count_nonzero(bank.required, axis=0)
    return [
        concept
        for concept, count in zip(bank.concepts, counts, strict=True)
        if count < FEWEST_ITEMS
    ]
