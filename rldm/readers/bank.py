"""Reading an item bank: wide, long, one-hot, or a Q-matrix with one level for each item."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rldm import limits
from rldm.engine.arrays import Ints
from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import Item, ItemBank
from rldm.model.scale import BLOOM, SCALES, SHOWN, Scale, scale_named
from rldm.model.text import bare, folded
from rldm.readers import headings, tensor
from rldm.readers.account import FileAccount
from rldm.readers.choices import Choices
from rldm.readers.decode import read_grids
from rldm.readers.grid import Grid, Header, quoted
from rldm.readers.item_details import detail_columns, read_items
from rldm.readers.levels import NOT_A_LEVEL, level_of, near_a_level, read_levels, scale_of
from rldm.readers.sheet import across
from rldm.readers.source import Source
from rldm.words import listed

_ONE_HOT = re.compile(r"(.*\S)\s*[:_.@|-]\s*(L?\d|[^\W\d_]{4,})", re.IGNORECASE)
_NOT_CONCEPTS = {
    "notes", "note", "comment", "comments", "type", "difficulty", "source", "total", "author",
    "week", "lesson", "unit", "page", "term", "year", "version", "order", "position",
}  # fmt: skip
_LEARNER = {"learner", "learnerid", "student", "studentid", "studentname", "pupil", "firstname"}
LONG = "a row for each item and concept"


class _Tags(NamedTuple):
    layout: str
    concepts: list[str]
    levels: Ints  # (rows, concepts)
    scale: Scale


def read_bank(source: Source, choices: Choices) -> tuple[ItemBank, FileAccount]:
    stated = scale_named(choices.scale) if choices.scale else None
    if isinstance(source.content, bytes) and source.content.startswith(tensor.SIGNATURE):
        bank = tensor.read_tensor(source.name, source.content, stated or BLOOM)
        bank = replace(bank, scale=SHOWN) if not stated and bank.required.max() == 1 else bank
        return bank, FileAccount(
            source.name, _described("an array, in the order of the questions", bank)
        )
    grids = read_grids(source, choices.bank_encoding, "bank_encoding")
    header = _header(source.name, grids, choices.bank_sheet)
    grid, stated = header.grid, stated or _scale_above(header)
    item_column, details = detail_columns(header)
    rows, aside = _item_rows(header, item_column)
    others = [at for at in range(grid.width) if at != item_column and at not in details.values()]
    tags = _tags(header, rows, others, stated, aside)
    items = read_items(header, rows, item_column, details)
    items, required = _joined(header, rows, item_column, items, tags)
    limits.require_within(len(items), limits.ITEMS, "items", grid.name)
    used = required.max(axis=0) > 0
    concepts = [concept for concept, is_used in zip(tags.concepts, used, strict=True) if is_used]
    unused = [concept for concept in tags.concepts if concept not in concepts]
    notes = [f"No item uses the concept {listed(unused)}."] if unused else []
    notes += [
        f"Are {quoted(one)} and {quoted(other)} one concept? They are read as two."
        for one, other in combinations(concepts, 2)
        if _concept_key(one).rstrip("s") == _concept_key(other).rstrip("s")
    ]
    plain = (
        not stated
        and tags.scale is BLOOM
        and required.max() == 1
        and _only_numbers(header, rows, others)
    )
    try:
        bank = ItemBank(
            tuple(items), tuple(concepts), required[:, used], SHOWN if plain else tags.scale
        )
    except RldmError as error:
        raise type(error)(f"{grid.name}: {error}") from error
    layout = _described(tags.layout, bank)
    sheets = list(filter(None, grids))
    return bank, FileAccount(
        grid.name, layout, grid.encoding, aside=aside, notes=notes, sheets=sheets
    )


def _described(layout: str, bank: ItemBank) -> str:
    return (
        f"Item bank, as {layout}; scale: {bank.scale.title}; concepts: {listed(bank.concepts, 12)}"
    )


def _only_numbers(header: Header, rows: Ints, columns: Sequence[int]) -> bool:
    """A bank that says "Remember", or has a column of levels, is not a plain Q-matrix."""
    words = header.grid.words[np.unique(header.grid.codes[rows][:, columns])]
    named = any(bare(word) in BLOOM.spellings for word in words)
    return not named and header.find(headings.LEVELS) is None


def _header(file: str, grids: dict[str, Grid], sheet: str | None) -> Header:
    if sheet and "" not in grids:
        chosen = {name: grid for name, grid in grids.items() if folded(name) == folded(sheet)}
        if not chosen:
            raise ChoiceNeededError(
                f"{file} has no sheet {quoted(sheet)}, only {listed([*grids])}.",
                "bank_sheet",
                [*grids],
            )
        grids = chosen
    found = {}
    for name, grid in grids.items():
        full = (each for each in grid.headers() if each.is_full)
        if header := next((each for each in full if bare(each.headings[0]) != "scale"), None):
            found[name] = header
    banks = {name: each for name, each in found.items() if not _LEARNER & set(each.names)}
    if found and not banks:
        raise RldmError(
            f"{file} looks like results, not an item bank: it has a row for each learner. Are the "
            "two files swapped?"
        )
    banks = {
        name: each for name, each in banks.items() if each.find(headings.ITEMS) is not None
    } or banks
    if not banks:
        raise RldmError(
            f'{file}: no table was found. A bank needs a row of headings: "item", then a column '
            "for each concept."
        )
    if len(banks) > 1:
        raise ChoiceNeededError(
            f"{file} has a table on several sheets: {listed([quoted(name) for name in banks])}. "
            "Choose the one with the item bank.",
            "bank_sheet",
            [*banks],
        )
    return next(iter(banks.values()))


def _scale_above(header: Header) -> Scale | None:
    """A row above the headings may say "Scale: DOK", or list the bank's own levels."""
    for row in range(header.row):
        cells = ", ".join(filter(None, header.grid.row(row)))
        if stated := re.fullmatch(r"#?\s*scale\s*[:,=][\s,]*(.+)", cells, re.IGNORECASE):
            try:
                return scale_named(stated[1])
            except RldmError as error:
                raise RldmError(f"{header.grid.name}, row {row + 1}: {error}") from error
    return None


def _item_rows(header: Header, item_column: int) -> tuple[Ints, list[tuple[str, str]]]:
    grid, rows, aside = header.grid, [], []
    body = header.body
    limits.require_within(len(body) / limits.CONCEPTS, limits.ITEMS, "items", grid.name)
    filled = np.count_nonzero(grid.codes[body], axis=1).tolist()
    for row, cells, label in zip(
        body.tolist(), filled, grid.column(item_column, body), strict=True
    ):
        if label.lower().rstrip(":") in headings.SUMMARY_ROWS:
            aside.append((grid.row_label(row), f"{quoted(label)} is a summary, not an item"))
        elif cells == 1 and len(max(grid.row(row), key=len).split()) > 3:
            aside.append((grid.row_label(row), "a note, not an item"))
        else:
            rows.append(row)
    if not rows:
        raise RldmError(
            f"{grid.name}: there are no items below the headings of row {header.row + 1}."
        )
    return np.array(rows), aside


def _tags(
    header: Header,
    rows: Ints,
    columns: list[int],
    stated: Scale | None,
    aside: list[tuple[str, str]],
) -> _Tags:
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
        return _Tags(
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
    return _Tags("a table of items by concepts", names, *levels_in(concepts, stated))


def _names_concepts(header: Header, rows: Ints, column: int) -> bool:
    """A concept may itself be called "Skill": then its column holds levels, and not names."""
    return any(
        level_of(word, BLOOM) == NOT_A_LEVEL for word in set(header.grid.column(column, rows))
    )


def _concept_key(name: str) -> str:
    return folded(name).rstrip(".")


def _long(header: Header, rows: Ints, column: int, own: Ints, scale: Scale) -> _Tags:
    spelling: dict[str, str] = {}
    texts = header.grid.column(column, rows)
    alone = {_concept_key(text) for text in texts}

    def concepts_in(text: str) -> list[str]:
        """ "Cells, Energy" is two concepts if each also stands alone, and else one."""
        parts = [part.strip() for part in re.split("[,;]", text)]
        parts = parts if alone.issuperset(map(_concept_key, parts)) else [text]
        return [spelling.setdefault(_concept_key(part), part) for part in parts if part]

    named = list(map(concepts_in, texts))
    concepts = list(spelling.values())
    limits.require_within(len(concepts), limits.CONCEPTS, "concepts", header.grid.name)
    if lacking := [
        row for row, concept, level in zip(rows, named, own, strict=True) if level and not concept
    ]:
        raise RldmError(
            f"{header.grid.cell(lacking[0], column)}: this level has no concept. Name one."
        )
    levels = np.array([[concept in each for concept in concepts] for each in named]) * own[:, None]
    return _Tags(LONG, concepts, levels, scale)


def _one_hot(
    header: Header,
    positions: Ints,
    flags: Ints,
    pairs: list[tuple[str, str]],
    steps: list[int],
    scale: Scale,
) -> _Tags:
    concepts = list(dict.fromkeys(stem for stem, _ in pairs))
    belongs = np.array([stem for stem, _ in pairs])[:, None] == np.array(concepts)
    if len(twice := np.argwhere(flags @ belongs > 1)):
        row, concept = twice[0]
        position = positions[row, np.flatnonzero(flags[row] * belongs[:, concept])[1]]
        raise RldmError(
            f"{header.grid.cell(*divmod(int(position), header.grid.width))}: this item has two "
            f"levels for {quoted(concepts[concept])}. Keep the highest that it needs."
        )
    return _Tags("a column for each concept and level", concepts, flags * steps @ belongs, scale)


def _joined(
    header: Header, rows: Ints, item_column: int, items: list[Item], tags: _Tags
) -> tuple[list[Item], Ints]:
    """One row for each item. Only the long layout may name an item more than once."""
    grid = header.grid
    first: dict[str, int] = {}
    levels = tags.levels.copy()
    for at, item in enumerate(items):
        if not item.question:
            raise RldmError(
                f"{grid.cell(rows[at], item_column)}: this item has no id. Give it one."
            )
        if (known := first.setdefault(folded(item.id), at)) == at:
            continue
        where = f"{grid.cell(rows[at], item_column)}: {quoted(item.id)}"
        if tags.layout != LONG:
            raise RldmError(f"{where} is also in row {rows[known] + 1}. Give each item its own id.")
        if (clash := (levels[known] * levels[at] > 0) & (levels[known] != levels[at])).any():
            raise RldmError(
                f"{where} has two levels for {quoted(tags.concepts[clash.argmax()])}. Keep the "
                "highest that it needs."
            )
        levels[known] = np.maximum(levels[known], levels[at])
        items[known] = items[known].completed_by(item)
    kept = list(first.values())
    if len(bare_rows := np.flatnonzero(~levels[kept].any(axis=1))):
        at = kept[bare_rows[0]]
        raise RldmError(
            f"{grid.cell(rows[at], item_column)}: {quoted(items[at].id)} has no concept. Give it a "
            "level on at least one, or remove the row."
        )
    return [items[at] for at in kept], levels[kept]
