"""Plain scores, for a mark book."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.analysis.answers.chosen import sittings
from rldm.engine.arrays import Floats
from rldm.memory import remembered
from rldm.model.course import Course


class Scores(NamedTuple):
    """(learners, parts) arrays."""

    parts: list[str]
    right: Floats
    out_of: Floats


@remembered
def by_concept(course: Course) -> Scores:
    """Questions right, of those answered. Part marks count in part. The first part, "", is all."""
    uses = course.bank.concepts_by_question
    parts = [
        "",
        *(
            each
            for each in course.bank.concepts
            if any(each in uses.get(q, ()) for q in course.asked)
        ),
    ]
    right, answered = np.zeros((2, len(course.roster), len(parts)))
    for own in sittings(course).values():
        among = np.array(
            [[not part or part in uses.get(q, ()) for part in parts] for q in own.questions],
            dtype=float,
        )
        right[own.rows] += np.nan_to_num(own.shares) @ among.reshape(-1, len(parts))
        answered[own.rows] += ~np.isnan(own.shares) @ among.reshape(-1, len(parts))
    return Scores(parts, right.round(2), answered)


def by_quiz(course: Course) -> dict[int, tuple[Floats, float]]:
    """Each learner's marks, NaN if absent, and the full marks. A follow-up has no one total."""
    found = {}
    for at, own in sittings(course).items():
        full, marks = np.array(list(own.full.values())), np.full(len(course.roster), np.nan)
        marks[own.rows] = np.where(own.totals[1], np.nan_to_num(own.shares) @ full, np.nan)
        if not own.quiz.follow_up:
            found[at] = marks.round(2), float(full.sum())
    return found


def scores_table(course: Course) -> pd.DataFrame:
    parts, right, answered = by_concept(course)
    learners = np.repeat(np.array(course.roster.ids, dtype=object), len(parts))
    columns = {"learner": learners, "concept": parts * len(course.roster)}
    counts = {"right": right.ravel(), "answered": answered.ravel()}
    return pd.DataFrame(columns | counts).convert_dtypes()


def options_table(course: Course) -> pd.DataFrame:
    """A question that was asked again has its answers added up."""
    rows = (
        (
            name,
            option.answer + f" ({option.version})" * bool(option.version),
            len(option.rows),
            option.right,
            option.misconception,
        )
        for own in sittings(course).values()
        for name, asked in own.questions.items()
        for option in asked.options
    )
    table = pd.DataFrame(rows, columns=["item", "answer", "learners", "right", "misconception"])
    merged = {"learners": "sum", "right": "last", "misconception": "last"}
    return (
        table.astype({"right": "Int8"})
        .groupby(["item", "answer"], sort=False)
        .agg(merged)
        .reset_index()
    )
