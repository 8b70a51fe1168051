"""Concepts' domains and descriptions: in columns beside each item's concept, or in rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Ints
from rldm.model.bank import About
from rldm.model.text import as_label, bare, quoted
from rldm.readers.bank.tags import LONG, Tags
from rldm.readers.files.grid import Header

_NAMES = {
    "domain": ("domain", "contentdomain", "strand", "reportingcategory"),
    "description": (
        "conceptdescription",
        "standarddescription",
        "standardtext",
        "skilldescription",
        "description",
    ),
}


class Described(NamedTuple):
    about: dict[str, About]
    columns: list[int]  # those that gave it
    notes: list[str]


def about_rows(header: Header, item_column: int) -> dict[str, int]:
    """In a table of items by concepts, the rows whose "item" is a domain or a description."""
    labels = map(bare, header.grid.column(item_column, header.body))
    rows = dict(zip(labels, header.body.tolist(), strict=True))
    return {part: rows[name] for part, names in _NAMES.items() for name in names if name in rows}


def described(header: Header, rows: Ints, tags: Tags, in_rows: Mapping[str, int]) -> Described:
    found: dict[str, dict[str, str]] = defaultdict(dict)
    columns, notes = [], []
    for part, row in in_rows.items():
        for heading, text in zip(header.headings, header.grid.row(row), strict=True):
            found[" ".join(heading.split())][part] = text
    for part, names in _NAMES.items() if tags.layout == LONG else ():
        if (at := header.find(names)) is None or at in tags.columns:
            continue
        texts = _by_concept(header.grid.column(at, rows), tags)
        mixed = [concept for concept, own in texts.items() if len(own) > 1]
        filled = [*filter(None, header.grid.column(at, rows))]
        is_wording = header.names[at] == "description" and len(set(filled)) == len(filled)
        if is_wording or 2 * len(mixed) > len(texts):
            continue  # it is about the items, as a cognitive domain is
        columns.append(at)
        notes += [
            f"{quoted(concept)} has more than one {part}. {quoted(texts[concept][0])} is used."
            for concept in mixed[:3]
        ]
        for concept, own in texts.items():
            found[concept][part] = own[0]
    spelling: dict[str, str] = {}
    about = {concept: About(**found[concept]) for concept in tags.concepts}
    about = {
        concept: own._replace(domain=spelling.setdefault(as_label(own.domain), own.domain))
        for concept, own in about.items()
        if any(own)
    }
    return Described(about, columns, notes)


def _by_concept(texts: Sequence[str], tags: Tags) -> dict[str, list[str]]:
    """The distinct texts of the rows that name one concept alone."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for text, levels in zip(texts, tags.levels, strict=True):
        if text and np.count_nonzero(levels) == 1:
            found[tags.concepts[levels.argmax()]].setdefault(as_label(text), " ".join(text.split()))
    return {concept: [*own.values()] for concept, own in found.items()}
