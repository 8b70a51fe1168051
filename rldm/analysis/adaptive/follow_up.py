"""Follow-up questions for the learners whose targets are still open, or long unchecked."""

import numpy as np

from rldm.analysis.adaptive.selection import ItemSelector
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.analysis.teaching.verdicts import Verdict
from rldm.engine.arrays import Ints
from rldm.model.bank import Item

MOST_LEARNERS = 200


def follow_up(
    view: TeacherView, rows: Ints, count: int = 3, together: bool = False
) -> dict[int, list[Item]]:
    """By learner's row, the questions that would settle most, of those not lately answered."""
    selector, unsettled = (
        ItemSelector.after(view.course, view.diagnosis),
        (view.verdict == Verdict.CHECK) | view.stale,
    )
    rows = rows[unsettled[rows].any(axis=1)][:MOST_LEARNERS]
    if not len(rows):
        return {}
    targets = np.zeros((len(rows), len(selector.bank.concepts)), dtype=np.intp)
    for at, concept in enumerate(view.concepts):
        if concept in selector.bank.concepts:
            targets[:, selector.bank.concepts.index(concept)] = (
                unsettled[rows, at] * view.targets[at]
            )
    picks = selector.choose(selector.shares_in(view.diagnosis, rows), count, targets, together)
    return {
        row: [selector.bank.items[at] for at in own]
        for row, own in zip(rows.tolist(), picks, strict=True)
        if own
    }
