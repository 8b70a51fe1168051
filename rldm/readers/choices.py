"""The choices that settle how a file is read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from rldm.errors import RldmError
from rldm.readers.files.source import Input

ALL_SHEETS = "all"


@dataclass(frozen=True)
class Choices:
    encoding: str | None = None  # of the results, where they are text; detected by default
    sheet: str | None = None  # of the results, or ALL_SHEETS for a class on each
    bank_encoding: str | None = None
    bank_sheet: str | None = None
    scale: str | None = None
    learner_column: str | None = None
    class_column: str | None = None
    class_from_file: bool = False
    class_list: Input | None = None
    classes: Literal["apart", "same"] | None = None  # those of one name in several schools
    group: Collection[str] = ()  # headings of the results or the class list, to keep
    attempt: Literal["first", "last", "best"] | None = None
    cells: Literal["marks", "answers"] | None = None  # what a plain table holds
    match: Mapping[str, str] = field(default_factory=dict)  # heading to item id
    ignore: Collection[str] = ()  # headings
    by_position: bool = False
    skip_unmatched: bool = False
    ignore_totals: bool = False  # where the file's own disagree with its questions
    accept: Mapping[str, str | Collection[str]] = field(default_factory=dict)  # answers, by item
    questions: Literal["new", "same"] | None = None  # those that share numbers with an earlier quiz
    round: int | None = None  # from 1, of a file in which a class sat one form several times
    concepts: Collection[str] = ()  # the bank's headings that are concepts, where that is in doubt

    def __post_init__(self) -> None:
        if self.attempt not in (None, "first", "last", "best"):
            raise RldmError(f'The attempt is "first", "last" or "best", not "{self.attempt}".')
        if self.cells not in (None, "marks", "answers"):
            raise RldmError(f'The cells hold "marks" or "answers", not "{self.cells}".')
        if self.classes not in (None, "apart", "same"):
            raise RldmError(f'The classes are "apart" or the "same", not "{self.classes}".')
        if self.questions not in (None, "new", "same"):
            raise RldmError(f'The questions are "new" or the "same", not "{self.questions}".')
        for name in "ignore", "concepts", "group":
            if isinstance(one := getattr(self, name), str):
                object.__setattr__(self, name, (one,))

    def made(self) -> list[str]:
        """The choices that differ from the defaults, in words."""
        chosen = {name.replace("_", " "): value for name, value in vars(self).items()}
        chosen["class list"] = self.class_list is not None
        return [
            name if value is True else f"{name}: {value}" for name, value in chosen.items() if value
        ]
