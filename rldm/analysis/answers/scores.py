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


def _marks(course: Course, sitting: Sitting) -> tuple[Floats, Floats]:
    """(its learners, its questions) marks won, and those that could be."""
    responses, (shares, full, *_) = sitting.quiz.responses, sitting.marked
    counting = {item.question for item in course.bank.items if item.id not in course.left_out}
    full = np.nan_to_num(full) * [name in counting for name in responses.questions]
    left_blank = responses.blank & responses.present[:, None] & (not sitting.quiz.follow_up)
    return np.nan_to_num(shares) * full, (~np.isnan(shares) | left_blank) * full


@remembered
def by_concept(course: Course) -> Scores:
    uses = course.bank.concepts_by_question
    used = {concept for name in course.asked for concept in uses.get(name, ())}
    parts = ["", *(concept for concept in course.bank.concepts if concept in used)]
    totals = np.zeros((2, len(course.roster), len(parts)))
    for own in sittings(course).values():
        questions = own.quiz.responses.questions
        among = [[not part or part in uses.get(name, ()) for part in parts] for name in questions]
        totals[:, own.rows] += _marks(course, own) @ np.reshape(among, (-1, len(parts))).astype(
            float
        )
    return Scores(parts, *totals.round(2))


def by_quiz(course: Course) -> dict[int, tuple[Floats, Floats]]:
    """(learners,) marks and full marks, or NaN if absent. A follow-up has no one total."""
    found = {}
    for at, own in sittings(course).items():
        totals = np.full((2, len(course.roster)), np.nan)
        totals[:, own.rows] = np.sum(_marks(course, own), axis=2).round(2)
        totals[:, totals[1] == 0] = np.nan
        if not own.quiz.follow_up and not np.isnan(totals).all():
            found[at] = totals[0], totals[1]
    return found


def scores_table(course: Course) -> pd.DataFrame:
    parts, marks, out_of = by_concept(course)
    learners = np.repeat(np.array(course.roster.ids, dtype=object), len(parts))
    columns = {"learner": learners, "concept": parts * len(course.roster)}
    return pd.DataFrame(
        columns | {"marks": marks.ravel(), "out_of": out_of.ravel()}
    ).convert_dtypes()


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
