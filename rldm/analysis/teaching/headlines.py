"""The three or four things to know first about a cohort."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from rldm.analysis.teaching.check_again import stale_concepts
from rldm.analysis.teaching.claims import SURE, Verdict
from rldm.analysis.teaching.next_steps import Group, groups
from rldm.analysis.teaching.share import Share
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints


class Headline(NamedTuple):
    kind: Literal[
        "strong",
        "nearest",
        "only",
        "reteach",
        "no_reteach",
        "check",
        "no_check",
        "absent",
        "stale",
        "away",
    ]
    concept: int = 0
    share: Share = Share(0)  # at the concept's target
    start: Group | None = None  # with whom to start reteaching
    learners: Sequence[int] = ()
    concepts: Sequence[int] = ()


def find_headlines(view: TeacherView, rows: Ints) -> list[Headline]:
    found = [*_targets(view, rows), _to_check(view, rows)] if view.known[rows].any() else []
    absent = rows[~view.diagnosis.present[rows] & ~view.known[rows].any(axis=1)]
    stale, away = list(stale_concepts(view, rows)), _away(view, rows)
    found += [Headline("stale", concepts=stale)] * bool(stale)
    found += [Headline("away", learners=away.tolist())] * bool(len(away))
    return found + [Headline("absent", learners=absent.tolist())] * bool(len(absent))


def _away(view: TeacherView, rows: Ints) -> Ints:
    """Those with earlier answers who missed the last quiz."""
    return rows[view.diagnosis.present[rows] & ~view.diagnosis.answered_on[-1, rows].any(axis=1)]


def _targets(view: TeacherView, rows: Ints) -> list[Headline]:
    """The concepts with the largest and the smallest share at their targets."""
    shares = view.share_reached(rows)
    best, worst = int(np.nanargmax(shares)), int(np.nanargmin(shares))
    share = Share(shares[worst], _error(view, rows, worst))
    start = _largest_group_below(view, rows, worst) if share.value < SURE else None
    if best == worst:
        return [Headline("only", worst, share, start)]
    return [
        Headline("strong" if shares[best] >= 0.5 else "nearest", best, Share(shares[best])),
        Headline("reteach" if share.value < SURE else "no_reteach", worst, share, start),
    ]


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


def _largest_group_below(view: TeacherView, rows: Ints, concept: int) -> Group | None:
    if view.scale.is_binary:
        return None
    target = view.targets[concept]
    below = (each for each in groups(view, rows, concept) if each.level and each.level <= target)
    return max(below, key=lambda group: len(group.learners), default=None)
