"""Reading ratings: one file for all raters, or a sheet from each."""

import re
from collections.abc import Collection, Iterator
from itertools import count, product
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.ratings import GAP, UNNAMED, Ratings, Sheets, Unit, completed, spelling_key
from rldm.model.scale import Scale, scale_named
from rldm.model.text import folded, quoted
from rldm.readers import headings
from rldm.readers.bank.details import detail_columns
from rldm.readers.bank.level_names import read_levels, scale_of
from rldm.readers.bank.read import read_bank
from rldm.readers.choices import Choices
from rldm.readers.files.decode import read_grids
from rldm.readers.files.grid import Header, across
from rldm.readers.files.source import Input, Source, as_source
from rldm.readers.raters import rater_columns

_RATERS = "rater", "ratername", "coder", "judge", "reviewer"
_NO_NAME = re.compile(r"\(\d+\)|\bcopy(?: of)?\b|\brating[ _-]?sheet(?![a-z])", re.I)


class _Rating(NamedTuple):
    item: str
    concept: str
    rater: str
    level: int
    where: str


class SheetsRead(NamedTuple):
    sheets: Sheets
    scale: Scale
    from_names: list[str]  # the raters who are called after their files


def read_ratings(files: Input | list[Any], scale: Scale | str | None = None) -> Ratings:
    """A file without a column of raters is one rater's, named after the file."""
    files = files if isinstance(files, list) else [files]
    found = read_sheets(
        [as_source(each, "The ratings") for each in files],
        scale_named(scale) if isinstance(scale, str) else scale,
    )
    _require_one_spelling(found.sheets)
    return Ratings.of(completed(found.sheets), found.scale).compared()


def read_sheets(
    sources: list[Source], scale: Scale | None, others: Collection[str] = ()
) -> SheetsRead:
    """`others` are the raters whose sheets are in already."""
    spelling: dict[tuple[int, str], str] = {}
    sheets: dict[str, dict[Unit, int]] = {}
    from_names = _raters_of(sources, others)
    for source, own in zip(sources, from_names, strict=True):
        found, scale = _read(source, own, scale, len(sources) == 1 and not others)
        if all(rating.level == GAP for rating in found):
            raise RldmError(
                f'{source.name} has no ratings. Fill in its column "level", or leave it out.'
            )
        units: dict[Unit, set[str]] = {}
        for rating in found:
            item, concept, rater = (
                spelling.setdefault((part, folded(name).rstrip(".")), name)
                for part, name in enumerate(rating[:3])
            )
            sheet, unit = sheets.setdefault(rater, {}), (item, concept)
            if GAP not in (rating.level, sheet.get(unit, GAP)) and sheet[unit] != rating.level:
                raise RldmError(
                    f"{rating.where}: {rater} gave {quoted(item)} two levels on {quoted(concept)}. "
                    "Keep one."
                )
            sheet[unit] = max(rating.level, sheet.get(unit, GAP))
            units.setdefault(unit, set()).add(rater)
        _mark_gaps(sheets, units)
    assert scale is not None
    sheets = {rater: own for rater, own in sheets.items() if set(own.values()) != {GAP}}
    return SheetsRead(sheets, scale, [name for name in from_names if name in sheets])


def _mark_gaps(sheets: dict[str, dict[Unit, int]], units: dict[Unit, set[str]]) -> None:
    """In a file of several raters a missing row is a gap, unless one of three or more added it."""
    raters = set().union(*units.values())
    for unit, own in units.items():
        for rater in raters - own if len(own) > 1 or len(raters) < 3 else ():
            sheets[rater].setdefault(unit, GAP)


def _require_one_spelling(sheets: Sheets) -> None:
    for part in 0, 1:
        first: dict[str, tuple[str, str]] = {}
        for rater, own in sheets.items():
            names = dict.fromkeys(unit[part] for unit in own)
            for name in names:
                other, whose = first.setdefault(spelling_key(name), (name, rater))
                if other not in names:
                    raise RldmError(
                        f"{whose} has {quoted(other)}, and {rater} has {quoted(name)}. If they are "
                        "one, spell them alike; if not, name them more distinctly."
                    )


def _raters_of(sources: list[Source], others: Collection[str]) -> list[str]:
    """The files' names, less the form's own name and the words that they all start with."""
    stems = [_NO_NAME.sub("", PurePath(source.name).stem).strip(" _-") for source in sources]
    openings = [stem[: gap.end()] for stem in stems[:1] for gap in re.finditer("[ _-]", stem)]
    shared = [opening for opening in openings if all(stem.startswith(opening) for stem in stems)]
    short = [stem.removeprefix(max(shared, default="")) for stem in stems]
    names = short if len(stems) > 1 and all(name[:1].isalpha() for name in short) else stems
    names = [
        next(
            (own for own in others if re.search(rf"(?:^|[ _-]){re.escape(own)}$", name, re.I)), name
        )
        for name in names
    ]
    free = (name for number in count(1) if (name := f"Rater {number}") not in (*others, *names))
    names = [name if any(map(str.isalpha, name)) else next(free) for name in names]
    return [f"{name} {at + 1}" if names.count(name) > 1 else name for at, name in enumerate(names)]


def _read(
    source: Source, own: str, scale: Scale | None, alone: bool
) -> tuple[list[_Rating], Scale]:
    if (header := _header(source, alone)) is None:  # a rater may have filled in a bank
        bank, _ = read_bank(source, Choices(scale=scale.key if scale else None))
        tags = [
            _Rating(item, concept, own, level, source.name)
            for row, item in enumerate(bank.ids)
            for concept, level in bank.tags(row).items()
        ]
        return tags, bank.scale
    grid, rows = header.grid, header.body
    item, details = detail_columns(header)
    concept, rater, level = map(header.find, (headings.CONCEPTS, _RATERS, headings.LEVELS))
    taken = item, concept, rater, *details.values()
    others = [at for at in range(grid.width) if at not in taken and at != level]
    may_be_wide = level is None or (alone and rater is None)
    columns = rater_columns(header, rows, others, scale) if may_be_wide else []
    if len(columns) > 1:
        level = None  # beside the raters' columns, it is the settled one
    columns = columns if level is None else [level]
    if not columns:
        raise RldmError(
            f'{grid.name}: expected the columns "item", "concept", "rater" and "level".'
        )
    positions = across(header, rows, columns)
    grid.require_values(positions)
    scale = scale or scale_of(grid.words[np.unique(grid.at(positions))])
    levels = np.where(
        grid.parse(grid.at(positions), _is_gap, bool)[grid.at(positions)],
        GAP,
        read_levels(grid, positions, scale),
    )
    names = [own] if level is not None else [header.headings[at] for at in columns]
    return list(_ratings(header, (item, concept, rater), levels, names)), scale


def _header(source: Source, alone: bool) -> Header | None:
    """Of a sheet of ratings. A file that comes `alone` cannot be one rater's bank."""
    headers = [each for grid in read_grids(source).values() for each in grid.headers()]
    with_items = [each for each in headers if each.find(headings.ITEMS) is not None]
    for names in headings.CONCEPTS, _RATERS:
        if found := next((each for each in with_items if each.find(names) is not None), None):
            return found
    # Beside "level", other columns of levels would be the ticks of a Q-matrix.
    only_levels = (
        each
        for each in with_items
        if each.find(headings.LEVELS) is not None
        and len(set(each.names) - {"", "row", "text"}) == 2
    )
    return next(iter(with_items) if alone else only_levels, None)


def _is_gap(text: str) -> bool:
    return folded(text) in ("", "na", "n/a", "-", "–", ".")


def _ratings(
    header: Header, columns: tuple[int, int | None, int | None], levels: Ints, names: list[str]
) -> Iterator[_Rating]:
    grid, rows = header.grid, header.body
    item, concept, rater = columns
    unnamed = rater is None or len(names) > 1 or not grid.codes[rows, rater].any()
    needed = [each for each in ((item, concept) if unnamed else columns) if each is not None]
    for at, column in product(range(len(rows)), range(levels.shape[1])):
        cells = grid.row(rows[at])
        if lacking := [each for each in needed if not cells[each]]:
            if levels[at, column] == GAP:
                continue
            raise RldmError(
                f"{grid.cell(rows[at], lacking[0])}: this rating has no "
                f"{header.headings[lacking[0]]}. Fill it in."
            )
        who = names[column] if unnamed or rater is None else cells[rater]
        yield _Rating(
            cells[item],
            UNNAMED if concept is None else cells[concept],
            who,
            int(levels[at, column]),
            grid.cell(rows[at], item),
        )
