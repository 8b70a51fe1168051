"""One question's column of answers, kept for the scorer with each answer's version and key."""

from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Bools, Ints
from rldm.model.bank import Item
from rldm.model.keys import exact
from rldm.model.responses import Answer, Given
from rldm.readers.files.grid import Grid
from rldm.readers.results.cell_kinds import ABSENT, stands_for_blank


class AnswerColumn(NamedTuple):
    """(sittings,) codes in the grid, with 0 for none."""

    texts: Ints
    keys: Ints
    versions: Ints


def absentees(grid: Grid, answers: Ints) -> Bools:
    """(sittings,) those whose cells say that they were absent, and nothing else."""
    kinds = grid.parse(answers, _weight, np.int8)[answers]
    return np.asarray(kinds.max(axis=1, initial=0) == 1)


def _weight(text: str) -> int:
    """0 for no answer, 1 for a word for absence, and 2 for anything else."""
    return 1 if text.lower() in ABSENT else 0 if not text or stands_for_blank(text) else 2


def blanks(grid: Grid, column: AnswerColumn, item: Item) -> Bools:
    """(sittings,) empty cells, and signs for no answer. A key is no such sign."""
    words = grid.words[np.unique(column.texts)]
    keys = [item.key, *item.accepted, *item.keys_by_version.values()]
    keys += grid.words[np.unique(column.keys)].tolist()
    # Beside "+", a "-" is an answer. A scanner's "*" is a double mark.
    asks_for_signs = any(
        len(text) == 1 and not text.isalnum() and text != "*" and not stands_for_blank(text)
        for text in (*words, *keys)
    )
    real = {exact(key).lower() for key in keys}
    signs = [
        stands_for_blank(text)
        and exact(text).lower() not in real
        and (len(text) > 1 or not asks_for_signs)
        for text in words
    ]
    return (column.texts == 0) | np.isin(column.texts, np.unique(column.texts)[signs])


def kept(grid: Grid, column: AnswerColumn, blank: Bools, marked: bool, own_keys: bool) -> Given:
    """`own_keys` says that each sitting's key is for its version alone."""
    texts, keys, versions = column
    distinct, common = np.unique(keys[keys > 0]), ""
    if len(distinct) > 1 and not versions.any():  # each key stands for a variant of the question
        texts, versions = texts * (keys > 0), keys
    elif len(distinct) < 2 and not (own_keys and len(np.unique(versions)) > 1):
        keys, common = np.zeros_like(keys), "".join(grid.words[distinct])
    sittings = np.flatnonzero(texts * ~(blank & marked))
    combined = np.zeros(len(sittings), dtype=np.int64)
    for codes in texts, keys, versions, blank:
        _, own = np.unique(codes[sittings], return_inverse=True)
        combined = combined * (own.max(initial=0) + 1) + own
    _, firsts, positions = np.unique(combined, return_index=True, return_inverse=True)
    choice = np.full(len(texts), -1, dtype=np.int32)
    choice[sittings] = positions
    answers = (
        Answer(
            grid.words[texts[at]],
            grid.words[versions[at]],
            grid.words[keys[at]],
            kind="marked" if marked else "blank" if blank[at] else "",
        )
        for at in sittings[firsts]
    )
    return Given(choice, tuple(answers), common)
