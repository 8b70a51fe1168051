"""A bank's levels, in whichever layout they stand."""

import re
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from rldm import limits
from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.scale import BLOOM, SCALES, SHOWN, Scale
from rldm.model.text import bare, folded, quoted
from rldm.readers.bank.columns import BankColumns
from rldm.readers.bank.level_names import level_of, read_levels, scale_of
from rldm.readers.files.grid import Header, across

_ONE_HOT = re.compile(r"(.*\S)\s*[:_.@|-]\s*(L?\d|[^\W\d_]{4,})", re.IGNORECASE)
LONG = "a row for each item and concept"


class Tags(NamedTuple):
    layout: str
    concepts: list[str]
    levels: Ints  # (rows, concepts)
    scale: Scale
    columns: Sequence[int | None] = ()  # those that were read


def read_tags(columns: BankColumns, chosen: Collection[str]) -> Tags:
    """`chosen` are the headings that the user has said are concepts."""
    header, rows, level = columns.header, columns.rows, columns.level
    level_name = "" if level is None else header.names[level]
    stated = columns.stated or next(
        (SCALES[key] for key in ("dok", "solo") if level_name.startswith(key)), None
    )
    if columns.topic is not None and not chosen:
        if level is None:
            own, scale = np.ones((len(rows), 1), int), stated or SHOWN
        else:
            own, scale = _levels_in(header, rows, [level], stated)
        tags = _long(header, rows, columns.topic, own[:, 0], scale)
        return tags._replace(columns=[columns.topic, level])
    concepts = columns.concepts(chosen)
    level = None if level in concepts else level
    return _wide(header, rows, concepts, level, stated)._replace(columns=[*concepts, level])


def _levels_in(
    header: Header, rows: Ints, columns: Sequence[int], scale: Scale | None
) -> tuple[Ints, Scale]:
    grid, positions = header.grid, across(header, rows, columns)
    grid.require_values(positions)
    scale = scale or scale_of(grid.words[np.unique(grid.at(positions))])
    return read_levels(grid, positions, scale), scale


def _wide(
    header: Header, rows: Ints, concepts: list[int], level: int | None, stated: Scale | None
) -> Tags:
    """From a column for each concept, or for each concept and level."""
    grid, levels_in = header.grid, partial(_levels_in, header, rows)
    names = [" ".join(header.headings[column].split()) for column in concepts]
    if all(bare(name) in BLOOM.spellings for name in names) and len(names) > 1:
        raise RldmError(
            f"{grid.name} has a column for each level. A bank needs a row for each question and a "
            'column for each concept, with the level in the cell; or the columns "item", '
            '"concept" and "level".'
        )
    if level is not None:
        own, scale = levels_in([level], stated)
        ticks, _ = levels_in(concepts, SHOWN)
        return Tags("a Q-matrix with a level for each item", names, ticks * own, scale)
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


def concept_key(name: str) -> str:
    return folded(name).rstrip(".")


def _long(header: Header, rows: Ints, column: int, own: Ints, scale: Scale) -> Tags:
    spelling: dict[str, str] = {}
    header.grid.require_values(across(header, rows, [column]))
    texts = [
        f"{header.headings[column]} {text}" if text.isdecimal() and len(text) < 3 else text
        for text in header.grid.column(column, rows)
    ]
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
