"""A bank's levels, in whichever layout they stand."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rldm import limits
from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.scale import BLOOM, SCALES, SHOWN, Scale
from rldm.model.text import bare, folded
from rldm.readers import headings
from rldm.readers.bank.level_names import NOT_A_LEVEL, level_of, near_a_level, read_levels, scale_of
from rldm.readers.files.grid import Header, across, quoted

_ONE_HOT = re.compile(r"(.*\S)\s*[:_.@|-]\s*(L?\d|[^\W\d_]{4,})", re.IGNORECASE)
_NOT_CONCEPTS = {
    "notes", "note", "comment", "comments", "type", "difficulty", "source", "total", "author",
    "week", "lesson", "unit", "page", "term", "year", "version", "order", "position",
}  # fmt: skip
LONG = "a row for each item and concept"


class Tags(NamedTuple):
    layout: str
    concepts: list[str]
    levels: Ints  # (rows, concepts)
    scale: Scale


def read_tags(
    header: Header,
    rows: Ints,
    columns: list[int],
    stated: Scale | None,
    aside: list[tuple[str, str]],
) -> Tags:
    grid = header.grid
    concept, level = header.find(headings.CONCEPTS), header.find(headings.LEVELS)
    level_name = "" if level is None else header.names[level]
    stated = stated or next(
        (SCALES[key] for key in ("dok", "solo") if level_name.startswith(key)), None
    )

    def levels_in(columns: Sequence[int], scale: Scale | None) -> tuple[Ints, Scale]:
        positions = across(header, rows, columns)
        scale = scale or scale_of(grid.words[np.unique(grid.at(positions))])
        return read_levels(grid, positions, scale), scale

    def is_prose(column: int) -> bool:
        words = set(grid.words[np.unique(grid.codes[rows, column])]) - {""}
        scales = [stated] if stated else SCALES.values()
        return bool(words) and not any(
            near_a_level(word, each) for word in words for each in scales
        )

    def drop(column: int) -> None:
        if header.headings[column] and header.names[column] != "row":
            aside.append(
                (f"{grid.column_label(column)}, {quoted(header.headings[column])}", "not a concept")
            )

    if (
        concept in columns
        and concept is not None
        and (level is not None or is_prose(concept))
        and _names_concepts(header, rows, concept)
    ):
        rest = [at for at in columns if at not in (concept, level)]
        if level is not None or all(map(is_prose, rest)):
            for column in rest:
                drop(column)
            own, scale = (
                (np.ones((len(rows), 1), int), stated or SHOWN)
                if level is None
                else levels_in([level], stated)
            )
            return _long(header, rows, concept, own[:, 0], scale)
    concepts = []
    for column in columns:
        heading, name = header.headings[column], header.names[column]
        if column == level or not (heading or grid.codes[rows, column].any()):
            continue
        counts_rows = (
            (not heading or name in headings.COUNTERS)
            and len(set(grid.column(column, rows))) == len(rows) > 6
        ) or name in ("row", "no")
        if name in _NOT_CONCEPTS or counts_rows or is_prose(column):
            drop(column)
        elif not heading:
            raise RldmError(
                f"{grid.cell(header.row, column)}: this concept has no name. Give it one."
            )
        else:
            concepts.append(column)
    if not concepts:
        raise RldmError(
            f"{grid.name}: no concept was found. Add a column of levels for each concept."
        )
    names = [" ".join(header.headings[column].split()) for column in concepts]
    if all(bare(name) in BLOOM.spellings for name in names) and len(names) > 1:
        raise RldmError(
            f"{grid.name} has a column for each level. A bank needs a row for each question and a "
            'column for each concept, with the level in the cell; or the columns "item", '
            '"concept" and "level".'
        )
    if level is not None:
        own, scale = levels_in([level], stated)
        return Tags(
            "a Q-matrix with a level for each item",
            names,
            levels_in(concepts, SHOWN)[0] * own,
            scale,
        )
    parts = [_ONE_HOT.fullmatch(name) for name in names]
    if all(parts):
        pairs = [(part[1], part[2]) for part in parts if part]
        scale = stated or scale_of(suffix for _, suffix in pairs)
        steps = [level_of(suffix, scale) for _, suffix in pairs]
        stems = list(dict.fromkeys(stem for stem, _ in pairs))
        flags = across(header, rows, concepts)
        is_flags = grid.parse(grid.at(flags), lambda text: level_of(text, SHOWN), int)[
            grid.at(flags)
        ]
        explicit = all(":" in name for name in names) or not pairs[0][1].isdigit()
        # "Skill_1, Skill_2" are two concepts of a Q-matrix, not two levels of one.
        complete = len(stems) > 1 and len(pairs) == len(stems) * len(scale.levels)
        if min(steps) >= 0 and is_flags.min() >= 0 and (explicit or complete):
            return _one_hot(header, flags, is_flags, pairs, steps, scale)
    return Tags("a table of items by concepts", names, *levels_in(concepts, stated))


def _names_concepts(header: Header, rows: Ints, column: int) -> bool:
    """A concept may itself be called "Skill": then its column holds levels, and not names."""
    return any(
        level_of(word, BLOOM) == NOT_A_LEVEL for word in set(header.grid.column(column, rows))
    )


def concept_key(name: str) -> str:
    return folded(name).rstrip(".")


def _long(header: Header, rows: Ints, column: int, own: Ints, scale: Scale) -> Tags:
    spelling: dict[str, str] = {}
    texts = header.grid.column(column, rows)
    alone = {concept_key(text) for text in texts}

    def concepts_in(text: str) -> list[str]:
        """ "Cells, Energy" is two concepts if each also stands alone, and else one."""
        parts = [part.strip() for part in re.split("[,;]", text)]
        parts = parts if alone.issuperset(map(concept_key, parts)) else [text]
        return [spelling.setdefault(concept_key(part), part) for part in parts if part]

    named = list(map(concepts_in, texts))
    concepts = list(spelling.values())
    limits.require_within(len(concepts), limits.in_force().concepts, "concepts", header.grid.name)
    if lacking := [
        row for row, concept, level in zip(rows, named, own, strict=True) if level and not concept
    ]:
        raise RldmError(
            f"{header.grid.cell(lacking[0], column)}: this level has no concept. Name one."
        )
    levels = np.array([[concept in each for concept in concepts] for each in named]) * own[:, None]
    return Tags(LONG, concepts, levels, scale)


def _one_hot(
    header: Header,
    positions: Ints,
    flags: Ints,
    pairs: list[tuple[str, str]],
    steps: list[int],
    scale: Scale,
) -> Tags:
    concepts = list(dict.fromkeys(stem for stem, _ in pairs))
    belongs = np.array([stem for stem, _ in pairs])[:, None] == np.array(concepts)
    if len(twice := np.argwhere(flags @ belongs > 1)):
        row, concept = twice[0]
        position = positions[row, np.flatnonzero(flags[row] * belongs[:, concept])[1]]
        raise RldmError(
            f"{header.grid.cell(*divmod(int(position), header.grid.width))}: this item has two "
            f"levels for {quoted(concepts[concept])}. Keep the highest that it needs."
        )
    return Tags("a column for each concept and level", concepts, flags * steps @ belongs, scale)
