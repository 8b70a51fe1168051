"""Reading an item bank: wide, long, one-hot, or a Q-matrix with one level for each item."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from rldm import limits
from rldm.engine.arrays import Ints
from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import Item, ItemBank
from rldm.model.scale import BLOOM, SHOWN, Scale, scale_named
from rldm.model.text import bare, folded, quoted
from rldm.readers import headings
from rldm.readers.account import FileAccount
from rldm.readers.bank import tensor
from rldm.readers.bank.about import about_rows, described
from rldm.readers.bank.columns import BankColumns
from rldm.readers.bank.details import detail_columns, key_columns, read_items
from rldm.readers.bank.tags import LONG, Tags, concept_key, read_tags
from rldm.readers.choices import Choices
from rldm.readers.files.decode import read_grids
from rldm.readers.files.grid import Grid, Header
from rldm.readers.files.source import Source
from rldm.readers.row_names import with_row_names
from rldm.words import listed

_LEARNER = {"learner", "learnerid", "student", "studentid", "studentname", "pupil", "firstname"}


def read_bank(source: Source, choices: Choices) -> tuple[ItemBank, FileAccount]:
    stated = scale_named(choices.scale) if choices.scale else None
    if isinstance(source.content, bytes) and source.content.startswith(tensor.SIGNATURE):
        bank = tensor.read_tensor(source.name, source.content, stated or BLOOM)
        bank = replace(bank, scale=SHOWN) if not stated and bank.required.max() == 1 else bank
        return bank, FileAccount(
            source.name, _described("an array, in the order of the questions", bank)
        )
    grids = read_grids(source, choices.bank_encoding, "bank_encoding")
    grids = {name: with_row_names(grid) for name, grid in grids.items()}
    header = _header(source.name, grids, choices.bank_sheet)
    grid, stated = header.grid, stated or _scale_above(header)
    item_column, details = detail_columns(header)
    rows, aside = _item_rows(header, item_column)
    in_rows = about_rows(header, item_column)
    rows = rows[~np.isin(rows, [*in_rows.values()])]
    taken = {item_column, *details.values(), *key_columns(header)}
    ignored = set(map(bare, choices.ignore))
    others = [at for at in range(grid.width) if at not in taken]
    aside += [
        (quoted(header.headings[at]), "left out by your choice")
        for at in others
        if header.names[at] in ignored
    ]
    columns = BankColumns(
        header, rows, [at for at in others if header.names[at] not in ignored], stated
    )
    if columns.may_tag or details.keys().isdisjoint({"key", "misconceptions"}):
        tags = read_tags(columns, choices.concepts)
    else:
        tags = Tags(
            "a list of questions without tags",
            [],
            np.zeros((len(rows), 0), np.int8),
            stated or BLOOM,
        )
    about = described(header, rows, tags, in_rows)
    details = {detail: at for detail, at in details.items() if at not in about.columns}
    aside += columns.unused([*tags.columns, *about.columns])
    items = read_items(header, rows, item_column, details)
    items, required = _joined(header, rows, item_column, items, tags)
    limits.require_within(len(items), limits.in_force().items, "items", grid.name)
    used = required.max(axis=0) > 0
    concepts = [concept for concept, is_used in zip(tags.concepts, used, strict=True) if is_used]
    unused = [concept for concept in tags.concepts if concept not in concepts]
    notes = [f"No item uses the concept {listed(unused)}."] if unused else []
    notes += about.notes + [
        f"Are {quoted(one)} and {quoted(other)} one concept? They are read as two."
        for one, other in combinations(concepts, 2)
        if concept_key(one).rstrip("s") == concept_key(other).rstrip("s")
    ]
    plain = (
        not stated
        and tags.scale is BLOOM
        and required.max(initial=0) == 1
        and _only_numbers(header, rows, others)
        and columns.level is None
    )
    try:
        bank = ItemBank(
            tuple(items),
            tuple(concepts),
            required[:, used],
            SHOWN if plain else tags.scale,
            about.about,
        )
    except RldmError as error:
        raise type(error)(f"{grid.name}: {error}") from error
    layout = _described(tags.layout, bank)
    sheets = list(filter(None, grids))
    return bank, FileAccount(
        grid.name, layout, grid.encoding, aside=aside, notes=notes, sheets=sheets
    )


def _described(layout: str, bank: ItemBank) -> str:
    tags = f"; scale: {bank.scale.title}; concepts: {listed(bank.concepts, 12)}"
    if bank.has_domains(bank.concepts):
        tags += f"; domains: {listed([*bank.domains_of(bank.concepts)])}"
    tasks = "; with tasks for learners' reports" * bool(bank.tasks)
    return f"Item bank, as {layout}{tags * bool(bank.concepts)}{tasks}"


def _only_numbers(header: Header, rows: Ints, columns: Sequence[int]) -> bool:
    """A bank that says "Remember" is not a plain Q-matrix."""
    words = header.grid.words[np.unique(header.grid.codes[rows][:, columns])]
    named = any(bare(word) in BLOOM.spellings for word in words)
    return not named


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
    limits.require_within(
        len(body) / limits.in_force().concepts, limits.in_force().items, "items", grid.name
    )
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


def _joined(
    header: Header, rows: Ints, item_column: int, items: list[Item], tags: Tags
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
    if tags.concepts and len(bare_rows := np.flatnonzero(~levels[kept].any(axis=1))):
        at = kept[bare_rows[0]]
        raise RldmError(
            f"{grid.cell(rows[at], item_column)}: {quoted(items[at].id)} has no concept. Give it a "
            "level on at least one, or remove the row."
        )
    return [items[at] for at in kept], levels[kept]
