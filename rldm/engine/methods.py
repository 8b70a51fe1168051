"""The methods. Each picks a population model, an item model and a rule for the level."""

from dataclasses import dataclass
from typing import Literal

from rldm.errors import RldmError


@dataclass(frozen=True)
class Method:
    name: str
    about: str
    population: Literal["factor", "uniform", "free"]
    items: Literal["shared", "likelihood", "saturated"]
    joint_map: bool = False  # the paper's rule for the level, in place of the band floor
    drops_constant_items: bool = False
    ignores_levels: bool = False

    @property
    def can_calibrate(self) -> bool:
        """Whether a slip and a guess say all there is to say of an item."""
        return self.items != "saturated"

    @property
    def can_sample(self) -> bool:
        return self.population != "free"


STANDARD = Method(
    "standard",
    "Made for one class: related concepts, and questions that lend each other strength.",
    "factor",
    "shared",
)
PAPER = Method(
    "paper",
    "RLDM-EKC as published: every profile equally likely, and maximum likelihood.",
    "uniform",
    "likelihood",
    joint_map=True,
    drops_constant_items=True,
)
PA_DINA = Method(
    "pa-dina",
    "A free share for each profile, as R's CDM and GDINA fit. Needs many learners.",
    "free",
    "likelihood",
)
DINA = Method(
    "dina",
    "As pa-dina without the levels: each concept is shown or not shown.",
    "free",
    "likelihood",
    ignores_levels=True,
)
PG_DINA = Method(
    "pg-dina",
    "As pa-dina, with a success rate for each pattern of met needs on an item.",
    "free",
    "saturated",
)
METHODS = {method.name: method for method in (STANDARD, PAPER, PA_DINA, DINA, PG_DINA)}


def method_named(name: str) -> Method:
    try:
        return METHODS[name.strip().lower()]
    except KeyError:
        raise RldmError(f'"{name}" is not a method. Use one of: {", ".join(METHODS)}.') from None
