"""Reading ratings: one file for all raters, or a sheet from each."""

import re
from collections.abc import Iterator
from os.path import commonprefix
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from rldm import limits
from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.ratings import GAP, UNNAMED, Ratings, Unit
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
_UNTAGGED = -2  # an empty cell of a bank: "not needed", wherever another rater gave a level


class _Rating(NamedTuple):
    item: str
    concept: str
    rater: str
    level: int
    where: str


def read_ratings(files: Input | list[Any], scale: Scale | str | None = None) -> Ratings:
    """A file without a column of raters is one rater's, named after the file."""
    scale = scale_named(scale) if isinstance(scale, str) else scale
    files = files if isinstance(files, list) else [files]
    spelling: dict[tuple[int, str], str] = {}
    levels: dict[tuple[Unit, str], int] = {}
    unneeded = {}
    sources = [as_source(each, "The ratings") for each in files]
    for source, own in zip(sources, _raters_of(sources), strict=True):
        found, scale = _read(source, own, scale, len(sources) == 1)
        for rating in found:
            item, concept, rater = (
                spelling.setdefault((part, folded(name).rstrip(".")), name)
                for part, name in enumerate(rating[:3])
            )
            if rating.level == _UNTAGGED:
                unneeded[(item, concept), rater] = 0
            elif levels.setdefault(((item, concept), rater), rating.level) != rating.level:
                raise RldmError(
                    f"{rating.where}: {rater} gave {quoted(item)} two levels on {quoted(concept)}. "
                    "Keep one."
                )
    if scale is None or not levels:
        raise RldmError('There are no ratings. Fill in the column "level" of the rating sheet.')
    units = {unit: at for at, unit in enumerate(dict.fromkeys(unit for unit, _ in levels))}
    levels |= {(unit, rater): 0 for unit, rater in unneeded if unit in units}
    raters = sorted({rater for _, rater in levels})
    limits.require_within(len(raters), limits.in_force().raters, "raters", "The ratings")
    limits.require_within(
        len(units), limits.in_force().rated_cells, "items and concepts", "The ratings"
    )
    matrix = np.full((len(units), len(raters)), GAP, dtype=np.int8)
    for (unit, rater), level in levels.items():
        matrix[units[unit], raters.index(rater)] = level
    return Ratings(tuple(units), tuple(raters), matrix, scale)


def _raters_of(sources: list[Source]) -> list[str]:
    """The files' names, less the words that they all start with, as in "rating sheet - Ines"."""
    stems = [PurePath(source.name).stem for source in sources]
    shared = re.match(r"(?:.*[ _-])?", commonprefix(stems))  # noqa: RUF071 - not paths
    short = [stem[shared.end() if shared else 0 :] for stem in stems]
    names = short if len(stems) > 1 and all(name[:1].isalpha() for name in short) else stems
    return [f"{name} {at + 1}" if names.count(name) > 1 else name for at, name in enumerate(names)]


def _read(
    source: Source, own: str, scale: Scale | None, alone: bool
) -> tuple[list[_Rating], Scale]:
    if (header := _header(source, alone)) is None:  # a rater may have filled in a bank
        bank, _ = read_bank(source, Choices(scale=scale.key if scale else None))
        cells = np.ndindex(bank.required.shape)
        tags = [
            _Rating(
                bank.ids[row],
                bank.concepts[at],
                own,
                int(bank.required[row, at]) or _UNTAGGED,
                source.name,
            )
            for row, at in cells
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
    for at, column in np.argwhere(levels != GAP).tolist():
        cells = grid.row(rows[at])
        for needed in (item, concept) if unnamed else columns:
            if needed is not None and not cells[needed]:
                raise RldmError(
                    f"{grid.cell(rows[at], needed)}: this rating has no "
                    f"{header.headings[needed]}. Fill it in."
                )
        who = names[column] if unnamed or rater is None else cells[rater]
        yield _Rating(
            cells[item],
            UNNAMED if concept is None else cells[concept],
            who,
            levels[at, column],
            grid.cell(rows[at], item),
        )
