"""Plain scores, for a mark book."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.analysis.answers.chosen import Sitting, sittings
from rldm.engine.arrays import Floats
from rldm.memory import remembered
from rldm.model.course import Course


class Scores(NamedTuple):
    """(learners, parts) arrays. A blank earns nothing; a question that was not put is no part."""

    parts: list[str]  # "" for all the questions, and then each concept
    marks: Floats
    out_of: Floats
    right: Floats  # questions, a part mark counting in part
    answered: Floats


def _cells(course: Course, sitting: Sitting) -> Floats:
    """(4, its learners, its questions): the arrays of `Scores`, question by question."""
    responses, (shares, full, *_) = sitting.quiz.responses, sitting.marked
    counting = {item.question for item in course.bank.items if item.id not in course.left_out}
    full = np.nan_to_num(full) * [name in counting for name in responses.questions]
    left_blank = responses.blank & responses.present[:, None] & (not sitting.quiz.follow_up)
    right, answered = np.nan_to_num(shares) * (full > 0), ~np.isnan(shares) & (full > 0)
    return np.array([right * full, (answered | left_blank) * full, right, answered])


@remembered
def by_concept(course: Course) -> Scores:
    uses = course.bank.concepts_by_question
    used = {concept for name in course.asked for concept in uses.get(name, ())}
    parts = ["", *(concept for concept in course.bank.concepts if concept in used)]
    totals = np.zeros((4, len(course.roster), len(parts)))
    for own in sittings(course).values():
        questions = own.quiz.responses.questions
        among = [[not part or part in uses.get(name, ()) for part in parts] for name in questions]
        totals[:, own.rows] += _cells(course, own) @ np.reshape(among, (-1, len(parts))).astype(
            float
        )
    return Scores(parts, *totals.round(2))


def by_quiz(course: Course) -> dict[int, tuple[Floats, Floats]]:
    """(learners,) marks and full marks, or NaN if absent. A follow-up has no one total."""
    found = {}
    for at, own in sittings(course).items():
        totals = np.full((2, len(course.roster)), np.nan)
        totals[:, own.rows] = _cells(course, own)[:2].sum(axis=2).round(2)
        totals[:, totals[1] == 0] = np.nan
        if not own.quiz.follow_up and not np.isnan(totals).all():
            found[at] = totals[0], totals[1]
    return found


def scores_table(course: Course) -> pd.DataFrame:
    scores = by_concept(course)
    learners = np.repeat(np.array(course.roster.ids, dtype=object), len(scores.parts))
    table = pd.DataFrame({"learner": learners, "concept": scores.parts * len(course.roster)})
    figures = {
        name: getattr(scores, name).ravel() for name in ("right", "answered", "marks", "out_of")
    }
    return table.assign(**figures).convert_dtypes()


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
