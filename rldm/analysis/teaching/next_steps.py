"""What comes next: groups for tomorrow on one concept, and one learner's priorities."""

from typing import Literal, NamedTuple

import numpy as np

from rldm.analysis.change.growth import since
from rldm.analysis.teaching.claims import NONE, next_tested
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.analysis.teaching.verdicts import Verdict
from rldm.engine.arrays import Bools, Floats, Ints

SMALLEST_GROUP = 3
MOST_PRIORITIES = 3
FAIR_CHANCE = 1 / 3  # on a missed question, for it to be worth going over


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


def to_work_on(view: TeacherView, learner: int) -> list[int]:
    """The concepts that are not yet reached, in the bank's order; or else those still open.

    An open one on which the learner has surely slipped back is always among them.
    """
    verdict = view.verdict[learner]
    is_open = verdict == Verdict.CHECK
    if not (not_yet := verdict == Verdict.NOT_YET).any():
        return np.flatnonzero(is_open).tolist()
    return np.flatnonzero(not_yet | is_open & (since(view).moves[learner] < 0)).tolist()


def _within_reach(view: TeacherView, learner: int) -> Floats:
    """(askings,) the learner's chance on each that they missed; 0 unless it is worth going over."""
    diagnosis = view.diagnosis
    askings, (right, answered) = diagnosis.evidence, diagnosis.totals
    chance = diagnosis.rough_chances(learner)
    is_fair = diagnosis.counted & ((chance >= FAIR_CHANCE) | (2 * right >= answered))
    # A question that they have since got right is not one to go over.
    is_fair &= diagnosis.answers[learner] == 0
    return np.where(is_fair, chance, 0)[askings.item] * (askings.answers[learner] == 0)


def priorities(view: TeacherView, learner: int) -> list[Priority]:
    """A few of the concepts to work on; or one to go further on, if all are reached.

    One test cannot rank a learner's concepts, so they stand in the bank's order. Of many, those
    come that have the missed questions nearest to the learner's reach.
    """
    diagnosis, chances = view.diagnosis, _within_reach(view, learner)
    open_, item = to_work_on(view, learner), diagnosis.askings.item
    concepts = open_ or np.flatnonzero(view.known[learner]).tolist()
    steps = {at: int(next_levels(view, np.array([learner]), at)[0]) for at in concepts}
    # A level that the teacher has vouched for is not argued with.
    lowest = [steps[at] if view.judged[learner, at] else 1 for at in concepts]
    reach = (diagnosis.asked[:, concepts] >= lowest).T * chances
    chosen = np.argsort(-reach.max(axis=1), kind="stable")[: MOST_PRIORITIES if open_ else 1]
    found = []
    for at in sorted(chosen.tolist()):
        missed = None
        if reach[at].any():
            missed = len(item) - 1 - int(reach[at, ::-1].argmax())  # the latest, if asked twice
            reach[:, item == item[missed]] = 0
        found.append(Priority(concepts[at], steps[concepts[at]], missed))
    return found
