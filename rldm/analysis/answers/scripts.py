"""The marks on learners' scripts, for the questions that a diagnosis rests on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rldm.analysis.answers.chosen import sittings
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.memory import remembered
from rldm.model.diagnosis import Diagnosis


@dataclass(frozen=True, eq=False)
class Scripts:
    """A column is one question in one quiz. The columns stand in order of time, then of name."""

    shares: Floats  # (learners, columns) of full marks; NaN without an answer
    full: Floats  # (columns,)
    question: Ints  # (columns,) the row of the question's first item in the diagnosis's bank
    levels: Ints  # (columns, concepts): the highest that any step needs
    quiz: Ints  # (columns,) and the next two are as in `Askings`
    occasion: Ints
    for_all: Bools

    @cached_property
    def uses(self) -> Bools:
        return self.levels > 0

    def totals(self, among: Bools | bool = True) -> tuple[Floats, Floats]:
        """(learners, concepts): the marks won on these columns, and those of the ones answered."""
        points = self.uses * (self.full * among)[:, None]
        return (np.nan_to_num(self.shares) @ points).round(2), (self.answered @ points).round(2)

    @cached_property
    def answered(self) -> Bools:
        return ~np.isnan(self.shares)

    @cached_property
    def by_sitting(self) -> Scripts:
        """With each learner's first sitting of a paper under the first quiz that set it, and so on.

        Classes that sat one paper on different days, and late sitters, then share their columns.
        """
        papers: dict[bytes, list[Ints]] = {}
        for quiz in np.unique(self.quiz):
            asked = np.flatnonzero(self.quiz == quiz)
            paper = self.question[asked].tobytes() + self.full[asked].tobytes()
            papers.setdefault(paper, []).append(asked)
        shares = self.shares.copy()
        for columns in (np.array(each) for each in papers.values() if len(each) > 1):
            order = np.argsort(~self.answered[:, columns].any(axis=2), axis=1, kind="stable")
            shares[:, columns] = np.take_along_axis(shares[:, columns], order[..., None], axis=1)
        return replace(self, shares=shares)


@remembered
def scripts_of(diagnosis: Diagnosis) -> Scripts:
    askings, items = diagnosis.askings, diagnosis.bank.items
    _, first_item, question_of = np.unique(
        [item.question for item in items], return_index=True, return_inverse=True
    )
    levels = np.zeros((len(first_item), len(diagnosis.concepts)), dtype=np.int8)
    np.maximum.at(levels, question_of, diagnosis.required)
    counted = np.flatnonzero(diagnosis.counted[askings.item])
    pairs = np.column_stack([askings.quiz, question_of[askings.item]])[counted]
    asking = counted[np.unique(pairs, axis=0, return_index=True)[1]]
    quiz, question = askings.quiz[asking], question_of[askings.item[asking]]
    shares = np.full((len(diagnosis.learners), len(asking)), np.nan, dtype=np.float32)
    full = np.ones(len(asking))
    for at, sitting in sittings(diagnosis.course).items():
        column_of, is_its = sitting.quiz.responses.column, quiz == at
        columns = [column_of[items[row].question] for row in first_item[question[is_its]]]
        shares[sitting.rows[:, None], np.flatnonzero(is_its)] = sitting.marked.shares[:, columns]
        full[is_its] = sitting.marked.full[columns]
    when = askings.occasion[asking], askings.for_all[asking]
    return Scripts(shares, full, first_item[question], levels[question], quiz, *when)
