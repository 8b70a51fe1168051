"""How a course's learners' reports are made."""

from dataclasses import dataclass
from typing import Literal

from rldm.errors import RldmError

type Audience = Literal["learner", "family"]
type PageSize = Literal["a4", "letter"]


@dataclass(frozen=True)
class Handouts:
    audience: Audience = "learner"
    paper: PageSize = "a4"
    language: str = "en"  # for the learners who have none of their own
    withhold_answers: bool = False
    every_concept: bool = False  # where they would be rolled up to domains

    def __post_init__(self) -> None:
        if self.audience not in ("learner", "family") or self.paper not in ("a4", "letter"):
            raise RldmError('The audience is "learner" or "family"; the paper "a4" or "letter".')
