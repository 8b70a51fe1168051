"""Reading levels as people write them: 3, L3, Apply, "3 - applying"."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.numbers import number
from rldm.model.scale import BLOOM, SCALES, Scale
from rldm.model.text import bare, folded, quoted
from rldm.readers.files.grid import Grid

_UNUSED = {"", "-", "–", "—", ".", "na", "n/a", "none", "no", "false", "not used", "not needed"}
_TICKED = {"x", "✓", "✔", "yes", "y", "true"}
_NUMBERED = re.compile(r"(?:l|c|b|level|bloom)?\s*(\d)(?:\s*[-–:.=)]?\s*\(?([^\W\d][^()]*)\)?)?")
NOT_A_LEVEL = -1


def level_of(text: str, scale: Scale) -> int:
    """The level that `text` names on `scale`, or NOT_A_LEVEL."""
    if len(text) == 1 and "0" <= text <= str(len(scale.levels)):
        return int(text)
    word = folded(text)
    if word in _UNUSED:
        return 0
    level = number(word)
    if level is None:
        level = scale.spellings.get(bare(word))
    if level is None and (numbered := _NUMBERED.fullmatch(word)):
        level = int(numbered[1])
        if numbered[2] and scale.spellings.get(bare(numbered[2])) != level:
            return NOT_A_LEVEL
    if level is None and scale.is_binary and word in _TICKED:
        return 1
    return (
        int(level) if level is not None and level in range(len(scale.levels) + 1) else NOT_A_LEVEL
    )


def scale_of(words: Iterable[str]) -> Scale:
    """The known scale that names most of these words. A tie goes to Bloom's."""
    distinct = set(words)

    def named(scale: Scale) -> int:
        return sum(level_of(word, scale) != NOT_A_LEVEL for word in distinct)

    if named(BLOOM) == len(distinct):
        return BLOOM
    return max(SCALES.values(), key=named)


def _closest(text: str, scale: Scale) -> int | None:
    close = get_close_matches(bare(text), scale.spellings, n=1, cutoff=0.75)
    return scale.spellings[close[0]] if close else None


def near_a_level(text: str, scale: Scale) -> bool:
    """Whether `text` is a level, or could be a slip for one."""
    return (
        level_of(text, scale) != NOT_A_LEVEL
        or text.lstrip("+-")[:1].isdigit()
        or bool(_closest(text, scale))
    )


def read_levels(grid: Grid, positions: Ints, scale: Scale) -> Ints:
    codes = grid.at(positions)
    levels = grid.parse(codes, lambda text: level_of(text, scale), int)[codes]
    if not (levels == NOT_A_LEVEL).any():
        return levels
    row, column = divmod(int(positions[levels == NOT_A_LEVEL][0]), grid.width)
    text = grid.words[grid.codes[row, column]]
    parts = re.split(r"\s*(?:[,;/&+]|\band\b|\bor\b|\s)\s*", text)
    if len(parts) > 1 and all(level_of(part, scale) > 0 for part in parts):
        raise RldmError(
            f"{grid.cell(row, column)}: {quoted(text)} gives two levels for one item and concept. "
            "Keep the highest that the question needs."
        )
    meant = _closest(text, scale)
    hint = f' Did you mean "{scale.name(meant)}"?' if meant else ""
    raise RldmError(
        f"{grid.cell(row, column)}: {quoted(text)} is not a level. Use 0 to {len(scale.levels)} "
        f"or a level's name.{hint}"
    )
