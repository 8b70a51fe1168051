"""An account of how files were read, for the user to check before any diagnosis."""

import datetime
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rldm.model.text import plain_text


class Match(NamedTuple):
    item: str
    by: str


class Column(NamedTuple):
    """A question in a file, and the item that it is taken for."""

    heading: str
    match: Match | None


@dataclass(frozen=True)
class FileAccount:
    name: str
    layout: str
    encoding: str = ""
    columns: Sequence[Column] = ()
    aside: Sequence[tuple[str, str]] = ()  # where, and why
    notes: Sequence[str] = ()
    about_learners: Sequence[tuple[str, str]] = ()  # a heading, and what it gave, if anything
    sheets: Sequence[str] = ()
    rounds: int = 0  # the times that the class sat it, if several
    dates: Sequence[datetime.date] = ()  # when it was sat; two, where day and month could swap
    groups: Sequence[str] = ()  # the headings that could be kept as groups

    def matching(self) -> list[tuple[str, str, str]]:
        """Each question's heading, its item, and what matched them."""
        return [
            (
                textwrap.shorten(plain_text(heading), 90, placeholder="…"),
                *(match or ("", "not matched")),
            )
            for heading, match in self.columns
        ]
