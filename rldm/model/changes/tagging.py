"""Tagging a question with one concept and one level, in either order or with the concept alone.

While no question has a level, the bank is a plain Q-matrix, so concepts alone give a diagnosis.
Once one has, a concept waits in `Item.awaiting` until its question has a level too. While
many wait, `Course.bank_in_use` keeps the diagnosis on concepts alone.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rldm.model.bank import Item, ItemBank
from rldm.model.changes.editing import with_details
from rldm.model.course import Course
from rldm.model.keys import exact, is_label, joined_list
from rldm.model.scale import BLOOM, SHOWN, Scale
from rldm.model.text import folded


class Tagging(NamedTuple):
    concepts: list[str]
    level: int | None  # None without one, or with several


def offered_scale(bank: ItemBank) -> Scale:
    return BLOOM if bank.scale.is_binary else bank.scale


def tagging_of(bank: ItemBank, question: str) -> Tagging:
    needs = bank.required[[item.question == question for item in bank.items]]
    levels = set() if bank.scale.is_binary else set(needs[needs > 0].tolist())
    return Tagging(bank.concepts_by_question[question], levels.pop() if len(levels) == 1 else None)


def tagged(
    bank: ItemBank, questions: Collection[str], concept: str | None, level: int | None
) -> ItemBank:
    """None leaves each question's own concepts, or its own level, as they are."""
    if level and bank.scale.is_binary:
        bank = awaiting_levels(bank, BLOOM)
    elif not level and bank.scale is BLOOM and not bank.tagged.any():
        bank = replace(bank, scale=SHOWN)
    items, required = list(bank.items), bank.required.copy()
    for row in (row for row, item in enumerate(items) if item.question in questions):
        concepts = [concept] if concept else bank.concepts_by_question[items[row].question]
        own = level or int(bank.scale.is_binary) or required[row].max(initial=0)
        required[row] = own * np.isin(bank.concepts, concepts)
        items[row] = items[row]._replace(awaiting="" if own else joined_list(concepts))
    return replace(bank, items=tuple(items), required=required)


def awaiting_levels(bank: ItemBank, scale: Scale) -> ItemBank:
    uses = bank.concepts_by_question
    items = tuple(item._replace(awaiting=joined_list(uses[item.question])) for item in bank.items)
    return replace(bank, items=items, required=np.zeros_like(bank.required), scale=scale)


def _written(labels: Mapping[str, str]) -> str:
    return joined_list(f"{answer}: {label}" for answer, label in labels.items() if label)


def with_misconception(bank: ItemBank, question: str, answer: str, label: str) -> ItemBank:
    """An empty label takes it off. One that the bank has in another letter case is that one."""
    label = " ".join(label.split()).replace(": ", ", ").rstrip(":")
    label = next((each for each in bank.misconceptions if folded(each) == folded(label)), label)
    labels = bank.questions[question].misconception_of | {exact(answer): label}
    return with_details(bank, question, misconceptions=_written(labels))


def without_typed_labels(bank: ItemBank, is_gone: Callable[[str, str], bool]) -> ItemBank:
    """A label holds its answer, which could name someone. `is_gone` takes question and answer."""

    def kept(item: Item) -> str:
        labels = item.misconception_of.items()
        return _written(
            {
                text: own
                for text, own in labels
                if is_label(text) or not is_gone(item.question, text)
            }
        )

    return replace(
        bank, items=tuple(item._replace(misconceptions=kept(item)) for item in bank.items)
    )


def only_learners(course: Course, ids: Iterable[str]) -> Course:
    """With nothing that only the others wrote."""

    def written(own: Course) -> set[tuple[str, str]]:
        given = (each for quiz in own.quizzes for each in quiz.responses.given.items())
        return {(question, exact(each.text)) for question, own in given for each in own.answers}

    rest = course.with_learners({id_: id_ for id_ in ids})
    if not course.bank.misconceptions:
        return rest
    gone = written(course) - written(rest)
    return replace(rest, bank=without_typed_labels(rest.bank, lambda *cell: cell in gone))
