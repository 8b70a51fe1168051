"""One learner's profile, as the radar and the ladder both draw it."""

from collections.abc import Sequence
from typing import NamedTuple

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.scale import Scale

RADAR_CONCEPTS = range(3, 11)  # with fewer or more, a radar misleads


class Spoke(NamedTuple):
    """The range stops at the hardest question answered: above it, the concept was not tested."""

    concept: str
    level: int
    low: int
    high: int
    hardest: int


def spoke(view: TeacherView, learner: int, concept: int) -> Spoke:
    """The range is the model's, around the teacher's level where there is one."""
    hardest = int(view.diagnosis.hardest[learner, concept])
    low, high = (min(int(end[learner, concept]), hardest) for end in view.diagnosis.interval)
    level = int(view.level[learner, concept])
    low, high = (level, level) if low < 0 else (low, high)
    return Spoke(view.concepts[concept], level, low, high, hardest)


def radar_spokes(view: TeacherView, learner: int) -> tuple[Spoke, ...]:
    """The assessed concepts; or none, where they do not suit a radar."""
    known = view.known[learner].nonzero()[0].tolist()
    suits = len(known) in RADAR_CONCEPTS
    return tuple(spoke(view, learner, concept) for concept in known) if suits else ()


def rings(spokes: Sequence[Spoke], scale: Scale) -> tuple[str, ...]:
    """Labels of the radar's levels, out to the first that no question tested, which has none."""
    outermost = max(max(each.hardest + 1, each.level) for each in spokes)
    named = ("", *scale.names[1 : outermost + 1])
    return (*named[:-1], "") if len(named) > outermost > 1 else named
