"""The cards that several parts of a report are made of."""

from typing import NamedTuple

from rldm.analysis.teaching.course_view import Named
from rldm.engine.arrays import Ints
from rldm.words import listed

MOST_NAMES = 60  # on one card


class Card(NamedTuple):
    title: str
    names: str
    lines: list[str]


class Section(NamedTuple):
    title: str
    cards: list[Card]


def names_of(view: Named, rows: Ints) -> str:
    return listed([view.labels[row] for row in rows], MOST_NAMES)
