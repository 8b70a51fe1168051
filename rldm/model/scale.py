"""The scale of levels: Bloom's taxonomy, unless a bank names another."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from rldm.engine.bands import TOP_LEVEL
from rldm.errors import RldmError
from rldm.model.text import bare, repeated
from rldm.words import book, say
from rldm.words.languages import ENGLISH, Language, spoken


class Level(NamedTuple):
    name: str
    guide: str
    example: str
    can: str
    practise: str
    activity: str
    also: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scale:
    key: str  # what `scale_named` takes to give this scale again
    title: str
    levels: tuple[Level, ...]  # from level 1 up
    none: str = say("level.none")

    @property
    def is_binary(self) -> bool:
        return len(self.levels) == 1

    @property
    def top(self) -> int:
        """The highest level that a learner may have. "Shown" stands for any of the six."""
        return TOP_LEVEL if self.is_binary else len(self.levels)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """From level 0 up."""
        return (self.none, *(level.name for level in self.levels))

    def level(self, number: int) -> Level:
        return self.levels[min(number, len(self.levels)) - 1]

    def name(self, number: int) -> str:
        return self.names[min(number, len(self.levels))]

    @cached_property
    def spellings(self) -> dict[str, int]:
        """Each `bare` spelling of a level's name, with its number."""
        return {
            bare(spelling): number
            for number, level in enumerate(self.levels, start=1)
            for spelling in (level.name, *level.also)
        }


def as_spoken(scale: Scale) -> Scale:
    """With the words that a learner's report uses in its language."""
    return scale if spoken().code == ENGLISH else _translated(scale, spoken())


@lru_cache(maxsize=64)
def _translated(scale: Scale, language: Language) -> Scale:
    own, into = book("scales")["own"], language.catalogue.gettext

    def level(each: Level) -> Level:
        if scale.key in SCALES:
            return each._replace(
                name=into(each.name), can=into(each.can), practise=into(each.practise)
            )
        can, practise = (into(own[part]).format(name=each.name) for part in ("can", "practise"))
        return each._replace(can=can, practise=practise)

    return replace(scale, levels=tuple(map(level, scale.levels)), none=into(scale.none))


def _known(key: str) -> Scale:
    entry = book("scales")[key]
    levels = (Level(**each | {"also": tuple(each.get("also", ()))}) for each in entry["levels"])
    return Scale(key, entry["title"], tuple(levels))


SCALES = {key: _known(key) for key in ("bloom", "timss", "dok", "solo", "shown")}
BLOOM, SHOWN = SCALES["bloom"], SCALES["shown"]


def scale_named(name: str) -> Scale:
    """A known scale by its name, or a new one from its levels' names, lowest first."""
    for key, scale in SCALES.items():
        if bare(name) in map(bare, (key, scale.title, *book("scales")[key]["also"])):
            return scale
    names = [part.strip() for part in re.split(r"[,;]", name) if part.strip()]
    for scale in SCALES.values():
        if [scale.spellings.get(bare(each)) for each in names] == [*range(1, len(scale.names))]:
            return scale
    if not 2 <= len(names) <= TOP_LEVEL or repeated(map(bare, names)):
        raise RldmError(
            f'"{name}" is not a scale. Use Bloom, DOK, SOLO or TIMSS, or list two to six '
            'different levels from the lowest up, such as "Emerging, Secure, Extending".'
        )
    own = book("scales")["own"]
    levels = (
        Level(each, "", "", **{part: text.format(name=each) for part, text in own.items()})
        for each in names
    )
    return Scale(", ".join(names), ", ".join(names), tuple(levels))
