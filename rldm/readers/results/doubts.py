"""What the user must settle about a file's columns before any diagnosis."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from rldm.errors import ChoiceNeededError
from rldm.model.bank import ItemBank
from rldm.model.text import plain_text, quoted
from rldm.readers.account import Match
from rldm.readers.results.cell_kinds import CellKind, Marks
from rldm.readers.results.matching import nearest_item, shape_of
from rldm.readers.results.table import Question, ResultsTable
from rldm.words import listed

LARGEST_MARK = 1000


def place_of(table: ResultsTable, question: Question) -> str:
    heading = quoted(plain_text(question.heading)) if question.heading else "without a heading"
    return f"{table.header.grid.column_label(question.column)}, {heading}"


def _headings(table: ResultsTable, among: Sequence[int], most: int = 3) -> str:
    return listed([quoted(plain_text(table.questions[at].heading)) for at in among], most)


def nothing_matches(
    table: ResultsTable, unmatched: Sequence[int], bank: ItemBank
) -> ChoiceNeededError:
    in_order = len(unmatched) == len(bank.questions) and not table.shuffled
    advice = (
        "If they stand in the bank's order, confirm that."
        if in_order
        else "Learners met them in different orders, so give the bank their wording, or match each "
        "to its item."
        if table.shuffled
        else "Is it the right bank? If so, match each column to its item."
    )
    return ChoiceNeededError(
        f"{table.header.grid.name}: none of its questions ({_headings(table, unmatched)}) matches "
        f"an id, alias, wording or number in the item bank ({listed(list(bank.questions), 3)}). "
        f"{advice}",
        "by_position" if in_order else "match",
    )


def like_questions(
    table: ResultsTable, unmatched: Collection[int], matches: Mapping[int, Match], bank: ItemBank
) -> dict[int, str | None]:
    """The `unmatched` columns that look like questions, each with the nearest unused item."""
    grid, taken = table.header.grid, {match.item for match in matches.values()}
    free = [item for name, item in bank.questions.items() if name not in taken]
    shapes, found = {shape_of(table.questions[at].heading) for at in matches}, {}
    for at in unmatched:
        question = table.questions[at]
        nearest = nearest_item(question, free)
        codes = np.zeros(1, int) if table.marks is None else np.unique(grid.at(table.marks[:, at]))
        is_scored = set() != set(grid.words[codes]) - {"", "NA"} <= {"0", "1"}
        is_worded = question.heading.endswith("?")
        if (
            not table.plain
            or nearest
            or is_scored
            or is_worded
            or shape_of(question.heading) in shapes
        ):
            found[at] = nearest
    return found


def not_in_bank(table: ResultsTable, doubtful: Mapping[int, str | None]) -> ChoiceNeededError:
    """A column that looks like a question is never left out without the user's word."""
    places = listed([place_of(table, table.questions[at]) for at in doubtful], 4)
    hints = [
        f" Is {_headings(table, [at])} the item {item}, which has no results?"
        for at, item in doubtful.items()
        if item
    ]
    return ChoiceNeededError(
        f"{table.header.grid.name}, {places}: not in the item bank.{''.join(hints[:4])} Add it to "
        "the bank, match it to an item, or confirm that it is left out.",
        "skip_unmatched",
    )


def unlike_questions(table: ResultsTable, among: Sequence[int]) -> list[int]:
    """Where no bank says what a question is: columns with neither its heading nor marks."""
    if not table.plain or table.marks is None or table.keys is not None:
        return []
    grid = table.header.grid
    cells = Marks.of(grid, grid.at(table.marks[:200]))
    is_long = grid.parse(cells.codes, lambda text: len(text) > 1, bool)[cells.codes]
    odd = ((cells.kinds == CellKind.TEXT) & is_long) | (
        (cells.values > LARGEST_MARK) & (cells.values < np.inf)
    )
    return [
        at
        for at in among
        if (heading := table.questions[at].heading)
        and len(heading.split()) < 4
        and not re.search(r"[\d?？]", heading)
        and odd[:, at].mean() > 0.5
    ]


def not_a_quiz(table: ResultsTable, odd: Sequence[int]) -> str:
    return (
        f"{table.header.grid.name}: {_headings(table, odd, 8)} would be taken for questions, but "
        "neither the headings nor the cells look like a quiz's."
    )
