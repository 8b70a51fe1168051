"""Groups for tomorrow: learners who share a next step on a concept."""

from typing import NamedTuple

import numpy as np

from rldm.analysis.teaching.claims import NONE, next_tested
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints


class Group(NamedTuple):
    level: int | None  # the next step; None at the top of the scale
    tested: bool  # false for those past the hardest question
    learners: Ints
    missed: list[tuple[int, int]]  # an item at that level, and how many of the group got it wrong


def next_levels(view: TeacherView, rows: Ints, concept: int) -> Ints:
    """The next tested level; else the next on the scale, which may be past its top."""
    level = view.secure[rows, concept]
    tested = next_tested(view.diagnosis.bands)[concept, level]
    return np.where(
        (tested < NONE) & (level < view.diagnosis.hardest[rows, concept]), tested, level + 1
    )


def groups(view: TeacherView, rows: Ints, concept: int) -> list[Group]:
    rows = rows[view.known[rows, concept]]
    diagnosis, scale, steps = view.diagnosis, view.scale, next_levels(view, rows, concept)
    found = []
    for level in np.unique(steps).tolist():
        learners = rows[steps == level]
        if level > len(scale.levels):
            found.append(Group(None, False, learners, []))
            continue
        items = np.flatnonzero(diagnosis.required[:, concept] == level)
        wrong = (diagnosis.answers[np.ix_(learners, items)] == 0).sum(axis=0)
        missed = [(int(items[at]), int(wrong[at])) for at in np.argsort(-wrong) if wrong[at]]
        found.append(Group(level, len(items) > 0, learners, missed))
    return found
