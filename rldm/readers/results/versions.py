"""Versions of a test: which column says who sat which, and which key row serves whom."""

import re
from collections.abc import Sequence

import numpy as np

from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.text import folded
from rldm.readers.files.grid import Header
from rldm.readers.results.cell_kinds import CellKind, Marks
from rldm.readers.results.special_rows import KeyRow
from rldm.words import listed

MOST_VERSIONS = 12
SAMPLE = 400  # rows
COMMON_ANSWERS = 100
SHUFFLES = 12
GAIN = 0.035  # of all answers; small groups need more
_HEADING = re.compile(
    r"(?:key|test|exam|quiz|paper)?(?:versi\w{0,3}|vers[aã]o|varian\w{1,2}|booklet|вариант)(?:no|id)?"
    r"|(?:test|exam)(?:form|set)(?:code)?|formcode"
)


def is_version_heading(name: str) -> bool:
    return bool(_HEADING.fullmatch(name))


def version_column(
    header: Header, rows: Ints, answers: Sequence[int], others: Sequence[int], keys: list[KeyRow]
) -> int | None:
    """Among the `others`: by the key rows, by its heading, or by how the `answers` differ."""
    grid, sample = header.grid, rows[:SAMPLE]
    values = {at: set(map(folded, grid.column(at, sample))) - {""} for at in others}
    few = [at for at in others if 0 < len(values[at]) <= MOST_VERSIONS]
    named = [at for at in few if is_version_heading(header.names[at])]
    for at in named + few:
        stated = {_version_of(header, key, at) for key in keys}
        if len(stated) > 1 and len(stated & values[at]) > 1:
            return at
    if named or len(answers) < 3 or not len(rows):
        return next(iter(named), None)
    codes = grid.codes[sample][:, answers]
    if not keys and (Marks.of(grid, codes).kinds == CellKind.TEXT).mean() < 0.5:
        return None
    return next((at for at in few if _answer_differently(codes, grid.codes[sample, at])), None)


def _answer_differently(answers: Ints, groups: Ints) -> bool:
    """Whether a key for each of the two largest groups would make many more answers right.

    A weaker class gains little from its own key, as its commonest answers are mostly the same.
    """
    kinds, sizes = np.unique(groups[groups > 0], return_counts=True)
    largest = np.argsort(-sizes, kind="stable")[:2]
    if len(largest) < 2 or (fewest := int(sizes[largest].min())) < 3:
        return False
    both = np.concatenate([answers[groups == kind][:fewest] for kind in kinds[largest]])
    common = np.argsort(-np.bincount(both[both > 0]), kind="stable")
    chosen = (both[:, :, None] == common[common > 0][:COMMON_ANSWERS]).astype(np.int16)

    def agreement(order: Ints) -> float:
        counts = chosen[order].reshape(2, fewest, *chosen.shape[1:]).sum(axis=1)
        return float(counts.max(axis=2, initial=0).sum() / both.size)

    rng, found = np.random.default_rng(0), agreement(np.arange(len(both)))
    by_chance = np.mean([agreement(rng.permutation(len(both))) for _ in range(SHUFFLES)])
    return bool(found - by_chance > GAIN + 0.25 / fewest)


def _version_of(header: Header, key: KeyRow, column: int) -> str:
    return key.version or folded(header.grid.row(key.row)[column])


def key_positions(
    header: Header, rows: Ints, columns: Sequence[int], keys: list[KeyRow], version: int | None
) -> tuple[Ints, bool]:
    """(sittings, questions) positions of each one's keys, and whether those go by version.

    Without versions, a key row serves the learners below it, up to the next.
    """
    grid, at_rows = header.grid, np.array([key.row for key in keys])
    versions = (
        [""] * len(keys) if version is None else [_version_of(header, k, version) for k in keys]
    )
    by_version = version is not None and all(versions)
    if by_version and version is not None and len(set(versions)) == len(keys):
        serving = {name: at for at, name in enumerate(versions)}
        own = np.array([serving.get(folded(text), -1) for text in grid.column(version, rows)])
    else:
        own, by_version = np.maximum(np.searchsorted(at_rows, rows) - 1, 0), False
        differ = len({tuple(grid.codes[row, columns]) for row in at_rows}) > 1
        if differ and len(np.unique(own)) < len(keys):
            raise RldmError(
                f"{grid.name} has different keys in "
                f"{listed([grid.row_label(row) for row in at_rows.tolist()])}, and nothing says "
                'who sat which. Add a column "Version", filled in for the learners and the keys.'
            )
    positions = [
        [key.row * grid.width + at if at in key.columns else -1 for at in columns] for key in keys
    ]
    return np.array([*positions, [-1] * len(columns)])[own], by_version
