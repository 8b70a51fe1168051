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


def radar_spokes(view: TeacherView, learner: int, concepts: Sequence[int]) -> tuple[Spoke, ...]:
    """Those of these concepts that were assessed; or none, where they do not suit a radar."""
    known = [at for at in concepts if view.known[learner, at]]
    suits = len(known) in RADAR_CONCEPTS
    return tuple(spoke(view, learner, concept) for concept in known) if suits else ()


def outermost(spokes: Sequence[Spoke]) -> int:
    """The radar's last ring: the highest level that any question tested, or the teacher set."""
    return max(max(each.hardest, each.level, 1) for each in spokes)


def rings(spokes: Sequence[Spoke], scale: Scale) -> tuple[str, ...]:
    """Their names stand beside the radar, as inside it any place could be on the learner's line."""
    return scale.names[: outermost(spokes) + 1]
