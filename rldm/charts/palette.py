"""One ordered palette for every page, chart and report.

It runs from light to dark, so it keeps its order for colour-blind readers and in black and white.
"""

from typing import NamedTuple

from rldm.model.scale import Scale


class Colour(NamedTuple):
    fill: str
    ink: str


_DARK, _LIGHT = "#14202b", "#ffffff"
_LEVELS = (
    Colour("#fdf2c8", _DARK),
    Colour("#d6eeb9", _DARK),
    Colour("#97d6bd", _DARK),
    Colour("#55b8c7", _DARK),
    Colour("#1b74aa", _LIGHT),
    Colour("#234e9b", _LIGHT),
    Colour("#18235c", _LIGHT),
)
NOT_ASSESSED = Colour("#f3f4f6", "#565f6b")
# In the order of Verdict.
VERDICTS = NOT_ASSESSED, _LEVELS[4], Colour("#fbd3a5", _DARK), Colour("#e6e0f4", _DARK)

ACCENT = "#1b74aa"
BAND = "#55b8c7"
UNTESTED = "#8b95a1"
SLIP, GUESS = "#c8571b", "#2b86c0"


def level_colour(scale: Scale, level: int) -> Colour:
    if level < 0:
        return NOT_ASSESSED
    return _LEVELS[4 * min(level, 1) if scale.is_binary else level]
