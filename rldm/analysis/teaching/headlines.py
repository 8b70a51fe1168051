"""The three or four things to know first about a cohort."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from rldm.analysis.teaching.check_again import stale_concepts
from rldm.analysis.teaching.claims import SURE, Verdict
from rldm.analysis.teaching.next_steps import SMALLEST_GROUP, Group, groups
from rldm.analysis.teaching.share import Share
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints

MOST = 2 / 3  # at the target, past which one or two learners behind call for no reteaching
APART = 0.1  # of two shares, for one concept to be called the stronger


class Headline(NamedTuple):
    kind: Literal[
        "strong",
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
    level: int = 0  # where it is not the target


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


def neediest_concept(view: TeacherView, rows: Ints) -> int:
    """The one with the smallest share at its target."""
    return int(np.nan_to_num(view.share_reached(rows), nan=2).argmin())


def _targets(view: TeacherView, rows: Ints) -> list[Headline]:
    """The neediest concept; and the strongest, if all were tested at one level, at that level."""
    shares, worst = view.share_reached(rows), neediest_concept(view, rows)
    share = Share(shares[worst], _error(view, rows, worst))
    behind = np.count_nonzero(view.verdict[rows, worst] == Verdict.NOT_YET)
    needs_teaching = share.value < (SURE if behind >= SMALLEST_GROUP else MOST)
    start = _group_to_teach(view, rows, worst) if needs_teaching else None
    if len(concepts := np.flatnonzero(~np.isnan(shares)).tolist()) == 1:
        return [Headline("only", worst, share, start)]
    found = [Headline("reteach" if needs_teaching else "no_reteach", worst, share, start)]
    if common := set.intersection(*(set(view.tested(at)) for at in concepts)):
        level = min(sorted(common), key=lambda each: abs(each - view.targets[worst]))
        alike = view.share_reached(rows, level)
        if (best := int(np.nanargmax(alike))) != worst and alike[best] >= max(
            0.5, alike[worst] + APART
        ):
            found.insert(0, Headline("strong", best, Share(alike[best]), level=level))
    return found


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
