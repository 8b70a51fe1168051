"""The methods. Each picks a model of the items and of the learners, and a rule for the level."""

from dataclasses import dataclass
from typing import Literal

from rldm.errors import RldmError


@dataclass(frozen=True)
class Method:
    name: str
    about: str
    model: Literal["ladder", "dina", "saturated"]
    free_shares: bool = False  # of the classes of profiles; else the ladder's factor, or uniform
    joint_map: bool = False  # the paper's rule for the level, in place of the band floor
    drops_constant_items: bool = False
    ignores_levels: bool = False

    @property
    def can_calibrate(self) -> bool:
        """Whether a calibration can hold its items."""
        return self.model != "saturated"

    @property
    def can_sample(self) -> bool:
        return not self.free_shares


STANDARD = Method(
    "standard",
    "Made for real answers: soft steps, and room for what one class cannot tell of a question.",
    "ladder",
)
PAPER = Method(
    "paper",
    "RLDM-EKC as published: every profile equally likely, and maximum likelihood.",
    "dina",
    joint_map=True,
    drops_constant_items=True,
)
PA_DINA = Method(
    "pa-dina",
    "A free share for each profile, as R's CDM and GDINA fit. Needs many learners.",
    "dina",
    free_shares=True,
)
DINA = Method(
    "dina",
    "As pa-dina without the levels: each concept is shown or not shown.",
    "dina",
    free_shares=True,
    ignores_levels=True,
)
PG_DINA = Method(
    "pg-dina",
    "As pa-dina, with a success rate for each pattern of met needs on an item.",
    "saturated",
    free_shares=True,
)
METHODS = {method.name: method for method in (STANDARD, PAPER, PA_DINA, DINA, PG_DINA)}


def method_named(name: str) -> Method:
    try:
        return METHODS[name.strip().lower()]
    except KeyError:
        raise RldmError(f'"{name}" is not a method. Use one of: {", ".join(METHODS)}.') from None
