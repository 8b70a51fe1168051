"""What every layout's recogniser yields: sittings by questions, as positions in the grid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from rldm.engine.arrays import Bools, Ints
from rldm.model.text import folded
from rldm.readers.files.grid import Grid, Header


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
    answers: Ints | None = None
    keys: Ints | None = None
    full: Ints | None = None
    own_keys: bool = False  # a sitting's keys are those of its own version
    version: int | None = None  # the column that says which version of the test it was
    used: frozenset[int] = frozenset()  # the columns that describe questions or answers
    undecided: bool = False  # `marks` may turn out to be answers
    plain: bool = False  # no tool wrote it, so an id that repeats is more likely a slip
    shuffled: bool = False  # the questions' order is only that of one learner
    draws: bool = False  # with neither an answer nor a mark, a question was not asked
    in_order: bool = False  # a learner's sittings already stand earliest first
    newest_first: bool = False  # where nothing else gives their order
    finished: Bools | None = None  # (sittings,)
    not_ids: frozenset[int] = frozenset()  # columns that only look like a learner's id
    no_id: str = ""  # what the tool writes for a learner without one
    totals: Sequence[int] = ()  # the columns that should sum each sitting's marks up
    total_out_of: float | None = None
    rounds_marks: bool = False  # to as many decimals as the total has
    sections: Mapping[int, str] = field(default_factory=dict)  # rows that name the class below
    aside: Sequence[tuple[str, str]] = ()  # where, and why
    notes: Sequence[str] = ()

    @property
    def versions(self) -> list[str]:
        named = [] if self.version is None else self.header.grid.column(self.version, self.rows)
        return sorted({folded(each): each for each in set(named) - {""}}.values())

    def only(self, questions: Sequence[int]) -> ResultsTable:
        """With the questions at these positions."""
        if len(questions) == len(self.questions):
            return self
        parts: dict[str, Any] = {
            part: values[:, questions]
            for part in ("marks", "answers", "keys", "full")
            if (values := getattr(self, part)) is not None
        }
        return replace(self, questions=[self.questions[at] for at in questions], **parts)

    def without(self, reasons: Mapping[int, str]) -> ResultsTable:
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


def worded_questions(grid: Grid, positions: Ints) -> list[Question]:
    """The questions whose wordings stand in these cells."""
    texts, columns = grid.words[grid.at(positions)], (positions % grid.width).tolist()
    return [Question(text, column, text=text) for text, column in zip(texts, columns, strict=True)]
