"""A class in three or four plain sentences."""

import numpy as np

from rldm.analysis.teaching.claims import SURE, Verdict
from rldm.analysis.teaching.next_steps import groups
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.engine.levels import Z
from rldm.words import listed, say


def headlines(view: TeacherView, rows: Ints) -> list[str]:
    def about(key: str, concept: int, **fields: object) -> str:
        name, target = view.concepts[concept], view.target_name(concept)
        if key in ("only", "reteach"):
            fields["range"] = _range(view, rows, concept, shares[concept])
        return say(f"headline.{key}", concept=name, share=shares[concept], target=target, **fields)

    def names(learners: Ints) -> str:
        return listed([view.labels[row] for row in learners], most=4)

    shares, lines = view.share_reached(rows), []
    if not np.isnan(shares).all():
        best, worst = int(np.nanargmax(shares)), int(np.nanargmin(shares))
        if best != worst:
            lines.append(about("strong" if shares[best] >= 0.5 else "nearest", best))
        if shares[worst] >= SURE:
            lines.append(about("only", worst) if best == worst else say("headline.no_reteach"))
        else:
            lines.append(
                about("only" if best == worst else "reteach", worst) + _start(view, rows, worst)
            )
        unsettled = view.verdict[rows] == Verdict.CHECK
        concept = int(unsettled.sum(axis=0).argmax())
        if len(learners := rows[unsettled[:, concept]]):
            key = "check_binary" if view.scale.is_binary else "check"
            lines.append(about(key, concept, count=len(learners), names=names(learners)))
        else:
            lines.append(say("headline.no_check"))
    if len(absent := rows[~view.diagnosis.present[rows] & ~view.known[rows].any(axis=1)]):
        lines.append(say("headline.absent", count=len(absent), names=names(absent)))
    return lines


def _range(view: TeacherView, rows: Ints, concept: int, share: float) -> str:
    """Around a share at the target. A teacher's own levels carry no doubt."""
    known = rows[view.known[rows, concept]]
    if not len(open_ := known[~view.judged[known, concept]]):
        return ""
    variance = view.diagnosis.share_variance(open_, concept, view.targets[concept])
    margin = Z * np.sqrt(variance) * len(open_) / len(known)
    return say("headline.range", low=max(0, share - margin), high=min(1, share + margin))


def _start(view: TeacherView, rows: Ints, concept: int) -> str:
    below = [
        each for each in groups(view, rows, concept) if (each.level or 9) <= view.targets[concept]
    ]
    if not below or view.scale.is_binary:
        return ""
    largest = max(below, key=lambda group: len(group.learners))
    return say(
        "headline.start", level=view.scale.name(largest.level or 1), count=len(largest.learners)
    )
