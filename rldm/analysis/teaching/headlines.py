"""The three or four things to know first about a cohort."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from rldm.analysis.answers.scripts import scripts_of
from rldm.analysis.focus.findings import Standout, classes_behind, find_focus, find_strongest
from rldm.analysis.items.flags import Fault, find_flags
from rldm.analysis.teaching.check_again import stale_concepts
from rldm.analysis.teaching.next_steps import SMALLEST_GROUP, Group, groups
from rldm.analysis.teaching.share import Share
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.analysis.teaching.verdicts import SURE, Verdict
from rldm.engine.arrays import Ints

MOST = 2 / 3  # at the target, past which one or two learners behind call for no reteaching
MOST_QUESTIONS = 3
MOST_CLASSES = 3
COMMON = 5  # a question or a quiz with under a fifth of the most answers speaks for no class
WELL = 2 / 3  # of the marks, from which a long question comes after those that went worse


class Loss(NamedTuple):
    """A question on which a class lost marks."""

    item: int
    marks: float  # won, on average
    full: float


class Headline(NamedTuple):
    kind: Literal[
        "reteach",
        "behind",
        "class_behind",
        "strong",
        "lost",
        "none_stands_out",
        "not_compared",
        "no_reteach",
        "only",
        "check",
        "no_check",
        "absent",
        "stale",
        "away",
    ]
    concept: int = 0
    standout: Standout | None = None
    share: Share = Share(0)  # at the concept's target
    start: Group | None = None  # with whom to start reteaching
    learners: Sequence[int] = ()
    concepts: Sequence[int] = ()
    losses: Sequence[Loss] = ()
    cohort: str = ""


def find_headlines(view: TeacherView, rows: Ints) -> list[Headline]:
    found = [*_to_teach(view, rows), _to_check(view, rows)] if view.known[rows].any() else []
    absent = rows[~view.diagnosis.present[rows] & ~view.known[rows].any(axis=1)]
    stale, away = list(stale_concepts(view, rows)), _away(view, rows)
    found += [Headline("stale", concepts=stale)] * bool(stale)
    found += [Headline("away", learners=away.tolist())] * bool(len(away))
    return found + [Headline("absent", learners=absent.tolist())] * bool(len(absent))


def _away(view: TeacherView, rows: Ints) -> Ints:
    """Those with earlier answers who missed the last quiz that their class sat."""
    sat, cohort = view.diagnosis.answered_on[:, rows].any(axis=2), view.cohort_of[rows]
    last_sat = np.zeros(len(view.cohorts), dtype=np.intp)
    for occasion, present in enumerate(sat):
        last_sat[cohort[present]] = occasion
    return rows[view.diagnosis.present[rows] & ~sat[last_sat[cohort], np.arange(len(rows))]]


def greatest_losses(view: TeacherView, rows: Ints) -> list[Loss]:
    """The soundly keyed questions of their last quiz on which these learners lost most marks."""
    scripts = scripts_of(view.diagnosis)
    answers, won = scripts.answered[rows].sum(axis=0), np.nansum(scripts.shares[rows], axis=0)
    counts = scripts.for_all & (answers > 0)
    # A warm-up, or a quiz that only one of many classes sat, gives way to the one before it.
    given = np.bincount(scripts.occasion, answers * counts)
    fullest = np.flatnonzero(COMMON * given >= given.max())[-1]
    counts &= scripts.occasion == fullest
    # Classes that sat one paper as two quizzes have a column each for a question.
    items, place = np.unique(scripts.question[counts], return_inverse=True)
    answers, won, full = (
        np.bincount(place, each[counts])
        for each in (answers, won * scripts.full, answers * scripts.full)
    )
    doubted = [flag.item for flag in find_flags(view.diagnosis) if flag.fault is Fault.WRONG_KEY]
    is_sound = ~np.isin(np.array(view.diagnosis.bank.ids)[items], doubted)
    is_common = COMMON * answers >= answers.max(initial=0)
    lost = ((full - won) / answers).round(4) * is_sound * is_common
    return [
        Loss(int(items[at]), float(won[at] / answers[at]), float(full[at] / answers[at]))
        for at in np.lexsort((-lost, won >= WELL * full))
        if lost[at] > 0
    ][:MOST_QUESTIONS]


class Plan(NamedTuple):
    """The concept that a plan for tomorrow opens on."""

    concept: int
    question: int | None = None  # the item that chose it, where no concept stands out


def first_plan(view: TeacherView, rows: Ints) -> Plan:
    if weakest := find_focus(view, rows).weakest:
        return Plan(weakest.concept)
    assessed = view.known[rows].any(axis=0)
    if assessed.sum() > 1 and (losses := greatest_losses(view, rows)):
        return Plan(int(view.diagnosis.required[losses[0].item].argmax()), losses[0].item)
    return Plan(int(assessed.argmax()))


def _needs_teaching(view: TeacherView, rows: Ints, concept: int) -> bool:
    behind = np.count_nonzero(view.verdict[rows, concept] == Verdict.NOT_YET)
    return bool(view.share_reached(rows)[concept] < (SURE if behind >= SMALLEST_GROUP else MOST))


def _to_teach(view: TeacherView, rows: Ints) -> list[Headline]:
    """The concept that stands out; or else the questions that cost most."""
    concepts = np.flatnonzero(view.known[rows].any(axis=0)).tolist()
    losses = greatest_losses(view, rows)
    lost = [Headline("lost", losses=losses)] * bool(losses)
    if len(concepts) == 1:
        return [*lost, _only_concept(view, rows, concepts[0])]
    found: list[Headline] = []
    if np.ptp(view.cohort_of[rows]):
        behind = list(classes_behind(view).items())[:MOST_CLASSES]
        found = [Headline("class_behind", its.concept, its, cohort=name) for name, its in behind]
    if not (weakest := find_focus(view, rows).weakest):
        found += [*lost, _nothing_named(view, rows, concepts)]
    elif _needs_teaching(view, rows, weakest.concept):
        start = _group_to_teach(view, rows, weakest.concept)
        found.insert(0, Headline("reteach", weakest.concept, weakest, start=start))
    else:
        found.insert(0, Headline("behind", weakest.concept, weakest))
    if strongest := find_strongest(view, rows, weakest):
        found.append(Headline("strong", strongest.concept, strongest))
    return found


def _nothing_named(view: TeacherView, rows: Ints, concepts: list[int]) -> Headline:
    if not any(_needs_teaching(view, rows, concept) for concept in concepts):
        return Headline("no_reteach")
    is_compared = any(np.isfinite(finding.chance).any() for finding in find_focus(view, rows))
    return Headline("none_stands_out" if is_compared else "not_compared")


def _only_concept(view: TeacherView, rows: Ints, concept: int) -> Headline:
    share = Share(view.share_reached(rows)[concept], _error(view, rows, concept))
    start = _group_to_teach(view, rows, concept) if _needs_teaching(view, rows, concept) else None
    return Headline("only", concept, share=share, start=start)


def _to_check(view: TeacherView, rows: Ints) -> Headline:
    """The concept with the most open verdicts."""
    unsettled = view.verdict[rows] == Verdict.CHECK
    concept = int(unsettled.sum(axis=0).argmax())
    learners = rows[unsettled[:, concept]].tolist()
    return Headline("check" if learners else "no_check", concept, learners=learners)


def _error(view: TeacherView, rows: Ints, concept: int) -> float:
    """The standard deviation of the share at the target. A teacher's own levels add none."""
    known = rows[view.known[rows, concept]]
    if not len(open_ := known[~view.judged[known, concept]]):
        return 0.0
    share = Share.of(view.diagnosis, open_, concept, view.targets[concept])
    return share.error * len(open_) / len(known)


def _group_to_teach(view: TeacherView, rows: Ints, concept: int) -> Group | None:
    below = (each for each in groups(view, rows, concept) if each.kind in ("start_lower", "teach"))
    return (
        None
        if view.scale.is_binary
        else max(below, key=lambda own: len(own.learners), default=None)
    )
