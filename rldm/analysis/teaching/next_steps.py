"""What comes next: groups for tomorrow on one concept, and one learner's priorities."""

from typing import Literal, NamedTuple

import numpy as np

from rldm.analysis.teaching.claims import NONE, Verdict, next_tested
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Bools, Ints

SMALLEST_GROUP = 3
MOST_PRIORITIES = 3


class Group(NamedTuple):
    kind: Literal["start_lower", "teach", "check", "go_on"]
    level: int  # at which it works; past the scale's top for those who have reached that
    learners: Ints
    missed: list[tuple[int, int]]  # an item at that level, and how many of the group got it wrong


class Priority(NamedTuple):
    concept: int
    level: int  # the next step
    missed: int | None  # an asking that the learner got wrong


def next_levels(view: TeacherView, rows: Ints, concept: int) -> Ints:
    """The tested level above the secure one; else the next on the scale, perhaps past its top."""
    level = view.secure[rows, concept]
    tested = next_tested(view.diagnosis.bands)[concept, level]
    return np.where(tested < NONE, tested, level + 1)


def groups(view: TeacherView, rows: Ints, concept: int) -> list[Group]:
    """At most four, by the verdict on the target. Those far below it are a group, if enough."""
    verdict, steps = view.verdict[rows, concept], next_levels(view, rows, concept)
    target, not_yet = int(view.targets[concept]), verdict == Verdict.NOT_YET
    lower = not_yet & (steps < np.max(steps, initial=0, where=not_yet))
    lower &= min(lower.sum(), (not_yet & ~lower).sum()) >= SMALLEST_GROUP
    parts: dict[Literal["start_lower", "teach", "check", "go_on"], Bools] = {
        "start_lower": lower,
        "teach": not_yet & ~lower,
        "check": verdict == Verdict.CHECK,
        "go_on": verdict == Verdict.REACHED,
    }
    found = []
    for kind, among in parts.items():
        if among.any():
            level = target if kind == "check" else int(np.bincount(steps[among]).argmax())
            if kind == "go_on":  # they work alone, so few may be sent past their own next step
                level = min(level, int(np.sort(steps[among])[among.sum() // 4]))
            items = np.flatnonzero(view.diagnosis.required[:, concept] == level)
            wrong = (view.diagnosis.answers[np.ix_(rows[among], items)] == 0).sum(axis=0)
            missed = [(int(items[at]), int(wrong[at])) for at in np.argsort(-wrong) if wrong[at]]
            found.append(Group(kind, level, rows[among], missed))
    return found


def priorities(view: TeacherView, learner: int) -> list[Priority]:
    """The concepts furthest from their targets; or one to go further on, if all are reached."""
    verdict, askings = view.verdict[learner], view.diagnosis.evidence
    known = np.flatnonzero(view.known[learner])
    order = known[np.lexsort((view.reached[learner, known], verdict[known] != Verdict.NOT_YET))]
    open_ = order[verdict[order] != Verdict.REACHED]
    # A question that they have since got right is not one to go over.
    wrong = (askings.answers[learner] == 0) & (view.diagnosis.answers[learner, askings.item] == 0)
    found = []
    for concept in (open_[:MOST_PRIORITIES] if len(open_) else order[:1]).tolist():
        level = int(next_levels(view, np.array([learner]), concept)[0])
        needs = view.diagnosis.asked[:, concept].astype(int)
        # A level that the teacher has vouched for is not argued with.
        among = np.flatnonzero(wrong & (needs >= (level if view.judged[learner, concept] else 1)))
        missed = min(
            among[::-1].tolist(), key=lambda at: abs(needs[at] - level + 0.25), default=None
        )
        found.append(Priority(concept, level, missed))
        if missed is not None:
            wrong &= askings.item != askings.item[missed]
    return found
