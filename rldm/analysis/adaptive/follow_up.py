"""Follow-up questions for the learners whose targets are still open."""

import numpy as np

from rldm.analysis.adaptive.selection import Examiner
from rldm.analysis.teaching.claims import Verdict
from rldm.analysis.teaching.teacher_view import Classroom
from rldm.engine.arrays import Ints
from rldm.model.bank import Item

MOST_LEARNERS = 200


def follow_up(
    room: Classroom, rows: Ints, count: int = 3, together: bool = False
) -> dict[int, list[Item]]:
    """By learner's row, the bank's unanswered questions that would settle most."""
    examiner, unsettled = (
        Examiner.after(room.assessment, room.diagnosis),
        room.verdict == Verdict.CHECK,
    )
    rows = rows[unsettled[rows].any(axis=1)][:MOST_LEARNERS]
    if not len(rows):
        return {}
    targets = np.zeros((len(rows), len(examiner.bank.concepts)), dtype=np.intp)
    for at, concept in enumerate(room.concepts):
        if concept in examiner.bank.concepts:
            targets[:, examiner.bank.concepts.index(concept)] = (
                unsettled[rows, at] * room.targets[at]
            )
    picks = examiner.choose(examiner.shares_in(room.diagnosis, rows), count, targets, together)
    return {
        row: [examiner.bank.items[at] for at in own]
        for row, own in zip(rows.tolist(), picks, strict=True)
        if own
    }
