"""Which of a bank's columns are concepts, and which name a concept or give a level."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rldm.engine.arrays import Ints
from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.numbers import number
from rldm.model.scale import BLOOM, SCALES, Scale
from rldm.model.text import bare, quoted
from rldm.readers import headings
from rldm.readers.bank.level_names import NOT_A_LEVEL, level_of, near_a_level
from rldm.readers.files.grid import Header, across
from rldm.words import listed

_NEVER_CONCEPTS = {
    "notes", "note", "comment", "comments", "type", "difficulty", "source", "total", "author",
    "week", "lesson", "unit", "page", "term", "year", "version", "order", "position", "row", "no",
}  # fmt: skip
# Each of these could be a concept too, so they are set aside only if every item has a number there.
_SELDOM_CONCEPTS = re.compile(
    r"(?:time|duration|min(?:ute)?s?|sec(?:ond)?s|chapter|section|part|paper|module|grade|quiz|test)"
    r"(?:no|number|min(?:ute)?s?|allowed|limit)?"
)
_OF_AN_ITEM = re.compile(r"\b(?:min(?:ute)?s?|sec(?:ond)?s|chapter|marks?|points|pts)\b", re.I)
_TOPICS = *headings.CONCEPTS, "unit", "chapter", "strand", "objective", "theme", "thema", "tema"
_LEVEL = re.compile(r"level|bloom|taxonom|cognitive|niveau|nivel|stufe|^dok")


@dataclass(frozen=True, eq=False)
class BankColumns:
    """The `columns` that hold neither an item's id nor one of its details."""

    header: Header
    rows: Ints
    columns: list[int]
    stated: Scale | None

    @cached_property
    def _words(self) -> dict[int, list[str]]:
        """The cells of each column that has a heading or any."""
        cells = {at: self.header.grid.column(at, self.rows) for at in self.columns}
        return {at: own for at, own in cells.items() if self.header.headings[at] or any(own)}

    @cached_property
    def prose(self) -> list[int]:
        """Those in which nothing is a level, and few words could be slips for one."""
        scales = [self.stated] if self.stated else SCALES.values()

        def is_prose(at: int) -> bool:
            words = set(self._words[at]) - {""}
            near = [word for word in words if any(near_a_level(word, each) for each in scales)]
            surely = (
                level_of(word, each) != NOT_A_LEVEL or word[0] in "+-0123456789"
                for word in near
                for each in scales
            )
            return (
                bool(words)
                and not any(surely)
                and (2 * len(near) <= len(words) or self.header.names[at] in _TOPICS)
            )

        return list(filter(is_prose, self._words))

    @property
    def may_tag(self) -> bool:
        return not all(map(self._is_other, self._words))

    def _is_dense(self, column: int) -> bool:
        return all(level_of(word, BLOOM) != 0 for word in set(self._words[column]))

    def _in_numbers(self, column: int) -> bool:
        return all(number(word) is not None for word in set(self._words[column]) - {""})

    @cached_property
    def _candidates(self) -> list[int]:
        """Those that may hold levels, judging by their headings and their cells."""
        found = [at for at in self._words if at not in self.prose and not self._is_other(at)]
        return [at for at in found if not self._describes_items(at, found)]

    def _is_other(self, column: int) -> bool:
        name, words = self.header.names[column], self._words[column]
        is_counter = not name or name in headings.COUNTERS
        if name in _NEVER_CONCEPTS or (is_counter and len(set(words)) == len(words) > 6):
            return True
        too_high = sum(level_of(word, BLOOM) == NOT_A_LEVEL for word in words)
        is_unlikely = bool(_SELDOM_CONCEPTS.fullmatch(name)) or too_high > max(1, len(words) / 3)
        return is_unlikely and self._is_dense(column) and self._in_numbers(column)

    def _describes_items(self, column: int, candidates: list[int]) -> bool:
        """Whether a column such as "Time (min)" is mostly filled, and no item's only concept."""
        if not _OF_AN_ITEM.search(self.header.headings[column]) or not self._in_numbers(column):
            return False
        needs = {at: [level_of(word, BLOOM) != 0 for word in self._words[at]] for at in candidates}
        own = needs.pop(column)
        return bool(needs and np.mean(own) > 0.7 and np.any([*needs.values()], axis=0).all())

    @cached_property
    def _rivals(self) -> list[int]:
        """The candidates that would be concepts, and so count against a column of topics."""
        has_topics = any(self.header.names[at] in _TOPICS for at in self.prose)
        return [at for at in self._candidates if not (has_topics and self._is_dense(at))]

    @cached_property
    def level(self) -> int | None:
        """The one column of levels, in a bank that names its concepts elsewhere."""
        if (known := self.header.find(headings.LEVELS)) is not None:
            return known
        dense = [at for at in self._candidates if self._is_dense(at)]
        alone = len(self._candidates) == 1
        for at in dense:
            others = {word for other in self._rivals if other != at for word in self._words[other]}
            beside_ticks = all(level_of(word, SCALES["shown"]) >= 0 for word in others)
            if (
                _LEVEL.search(self.header.names[at])
                and beside_ticks
                and (self._topics or not alone)
            ):
                return at
        topic = self.header.find(headings.CONCEPTS)
        if alone and dense and topic in self.prose:
            named = set(map(bare, self._words[topic]))
            return None if self.header.names[dense[0]] in named else dense[0]
        return None

    @cached_property
    def _topics(self) -> list[int]:
        """The columns that could name each item's concept, the likeliest first."""
        known = [self.header.names.index(name) for name in _TOPICS if name in self.header.names]
        repeating = [at for at in self.prose if len(set(self._words[at])) < len(self.rows)]
        return [at for at in known + repeating if at in self._words and any(self._words[at])]

    @cached_property
    def topic(self) -> int | None:
        """The column that names concepts, in a bank with a row for each item and concept."""
        others = [at for at in self._rivals if at != self.level]
        for at in self._topics:
            is_known = self.header.names[at] in headings.CONCEPTS
            # A concept may itself be called "Skill": then its column holds levels, and not names.
            names_them = any(level_of(word, BLOOM) == NOT_A_LEVEL for word in self._words[at])
            if self.level is not None and ((is_known and names_them) or not set(others) - {at}):
                return at if names_them or at not in others or not is_known else None
            if is_known and at in self.prose and not others:
                return at
        return None

    def concepts(self, chosen: Collection[str]) -> list[int]:
        """The columns of levels, in a bank with one for each concept; or those `chosen`."""
        grid, header = self.header.grid, self.header
        unknown = [at for at in self._words if header.names[at] not in _NEVER_CONCEPTS]
        grid.require_values(across(header, self.rows, unknown))
        if chosen:
            return self._chosen(chosen)
        found = [at for at in self._candidates if at != self.level]
        if any(not self._in_numbers(at) and not self._is_dense(at) for at in found):
            found = [at for at in found if not (self._in_numbers(at) and self._is_dense(at))]
        if nameless := [at for at in found if not header.headings[at]]:
            raise RldmError(
                f"{grid.cell(header.row, nameless[0])}: this concept has no name. Give it one."
            )
        if not found:
            raise RldmError(
                f"{grid.name}: no concept was found. Add a column of levels for each concept."
            )
        self._require_alike(found)
        return found

    def _chosen(self, chosen: Collection[str]) -> list[int]:
        if missing := [
            each for each in chosen if self.header.find([bare(each)]) not in self._words
        ]:
            raise ChoiceNeededError(
                f"{self.header.grid.name} has no column of levels {quoted(missing[0])}.",
                "concepts",
                [self.header.headings[at] for at in self._candidates],
            )
        return [at for at in self._words if self.header.names[at] in map(bare, chosen)]

    def _require_alike(self, concepts: list[int]) -> None:
        """Ask about a column that has a number for every item, where the concepts have not."""
        levels = np.array(
            [[level_of(word, BLOOM) for word in self._words[at]] for at in concepts]
        ).T
        if self.stated or not len(odd := np.flatnonzero(stands_out(levels))):
            return
        names = [self.header.headings[at] for at in concepts]
        raise ChoiceNeededError(
            f"{self.header.grid.name}: every item has a number under "
            f"{listed([quoted(names[at]) for at in odd])}, unlike the other concepts. It may be "
            "points, minutes or the like. Say which columns are concepts.",
            "concepts",
            names,
        )

    def unused(self, used: Collection[int | None]) -> list[tuple[str, str]]:
        """The other columns, as the account lists them."""
        header = self.header
        return [
            (f"{header.grid.column_label(at)}, {quoted(header.headings[at])}", "not a concept")
            for at in self._words
            if at not in used and header.headings[at] and header.names[at] != "row"
        ]


def stands_out(levels: Ints) -> np.typing.NDArray[np.bool_]:
    """(concepts,) those that every item needs, where the other concepts share the items out."""
    dense = (levels != 0).all(axis=0)
    others = np.count_nonzero(levels[:, ~dense], axis=1)
    shared_out = (~dense).sum() > 1 and others.all() and (others == 1).mean() >= 0.8
    return np.asarray(dense & bool(shared_out and len(levels) > 2 and levels.max() > 1))
