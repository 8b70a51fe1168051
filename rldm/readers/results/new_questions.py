"""A course's next file: which of its questions were asked before, and ids for the others."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from rldm.errors import ChoiceNeededError
from rldm.model.bank import Item, ItemBank
from rldm.model.changes.joining import free_prefix
from rldm.model.text import wording
from rldm.readers.account import Match
from rldm.readers.results.matching import (
    LEAST_LIKENESS,
    count_of,
    draft_items,
    is_numbered,
    stated_number,
)
from rldm.readers.results.table import Question
from rldm.words import listed


class Growing(NamedTuple):
    """What the reader must know of the course."""

    asked: Collection[str]  # the bank's questions that earlier quizzes asked
    taken: Collection[str]  # all its ids
    number: int  # of this quiz
    has_bank: bool  # one came with the file: nothing else is new
    trusts_numbers: bool = False  # its ids settle which question a Q1 is

    def believes(self, questions: str | None, question: Question, item: Item, by: str) -> bool:
        """Whether a match to a question that was asked before stands. Every quiz has a first."""
        if item.question not in self.asked or by == "wording" or questions == "same":
            return True
        numbered = by == "number" or is_numbered(question.name)
        if not (item.text and _is_worded(question)):
            return not (numbered and questions == "new" and not (self.has_bank and by == "id"))
        one, other = wording(question.text), wording(item.text)
        return not numbered and SequenceMatcher(None, one, other).ratio() >= LEAST_LIKENESS

    def doubt(
        self, file: str, questions: Sequence[Question], matches: Mapping[int, Match]
    ) -> ChoiceNeededError | None:
        """Where the questions only count from 1, and those numbers were all used before."""
        by_number = [
            match.item
            for at, match in matches.items()
            if match.item in self.asked
            and match.by in ("number", *(() if self.trusts_numbers else ("id", "alias")))
            and (match.by == "number" or is_numbered(questions[at].name))
        ]
        numbers = {stated_number(each) or count_of(each.name) for each in questions}
        has_ids = any(by == "id" and item not in self.asked for item, by in matches.values())
        if not by_number or has_ids or 1 not in numbers:
            return None
        return ChoiceNeededError(
            f"{file} only numbers its questions. Say whether they are new ones, or the same as "
            f"{listed(by_number, 4)} of an earlier quiz.",
            "questions",
            ["new", "same"],
        )

    def drafted(
        self, bank: ItemBank, questions: Sequence[Question], new: Collection[int]
    ) -> tuple[ItemBank, dict[int, Match]]:
        """With untagged items for the `new` of these questions. Another sheet's may serve."""
        drafts = {at: item for at, item in enumerate(draft_items(questions)) if at in new}
        texts = {item.text for item in drafts.values()}
        taken = {*self.taken, *(n for n, each in bank.questions.items() if each.text not in texts)}
        prefix = free_prefix([item.question for item in drafts.values()], taken, self.number)
        drafts = {at: item._replace(question=prefix + item.question) for at, item in drafts.items()}
        items = tuple(item for item in drafts.values() if item.question not in bank.questions)
        required = np.pad(bank.required, ((0, len(items)), (0, 0)))
        grown = replace(bank, items=bank.items + items, required=required)
        return grown, {at: Match(item.question, "new") for at, item in drafts.items()}


def _is_worded(question: Question) -> bool:
    return (
        bool(question.text)
        and (question.text != question.name or " " in question.text.strip())
        and not is_numbered(question.text, alone=True)
    )
