"""Whether a class did worse on one concept than on its other questions of the same levels.

Questions differ in difficulty whatever their concept. So a concept stands out only if dealing the
concepts to the questions at random, within each level, would seldom set one as far apart.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.engine.arrays import Bools, Floats, Ints

DEALS = 1000
LEANING = 2  # the power of a learner's rank by which their answers weigh
QUIZ_EASE = 1 / 6  # the variance of a quiz's ease, over that of one question's


class Questions(NamedTuple):
    """Arrays that run over the questions which a class answered."""

    uses: Bools  # (questions, concepts)
    level: Ints
    occasion: Ints


class Comparison(NamedTuple):
    chance: Floats  # (concepts,) that each is the weaker; NaN if no other shares its levels
    lowest: int  # the concept that lies furthest below the others
    by_luck: float  # the chance that some concept would lie as far below


def _successes(shares: Floats) -> Floats:
    """(questions,) the share of the marks, with most weight on those who did best on the others.

    A hard question is still solved by the best. A concept that did not get across catches them too.
    """
    answered, marks = ~np.isnan(shares), np.nan_to_num(shares)
    plain = marks.sum(axis=0) / answered.sum(axis=0)
    excess = answered * (marks - plain)
    elsewhere = excess.sum(axis=1, keepdims=True) - excess
    elsewhere /= (answered.sum(axis=1, keepdims=True) - 1).clip(1)
    rank = pd.DataFrame(elsewhere.round(4)).rank(pct=True).to_numpy()
    weight = answered * rank**LEANING
    return (weight * marks).sum(axis=0) / weight.sum(axis=0)


def _like_with_like(values: Floats, questions: Questions) -> Floats:
    """(questions, columns) values less what the levels, and in part the quizzes' ease, explain."""
    of_quiz = questions.occasion[:, None] == np.unique(questions.occasion)
    sizes = of_quiz.sum(axis=0)
    removed = of_quiz * (1 - 1 / np.sqrt(1 + QUIZ_EASE * sizes)) / sizes
    of_level = 1.0 * (questions.level[:, None] == np.unique(questions.level))
    values, of_level = (each - removed @ (of_quiz.T @ each) for each in (values, of_level))
    return values - of_level @ np.linalg.lstsq(of_level, values)[0]


def _unit(columns: Floats) -> Floats:
    """With NaN for one in which nothing varies."""
    length = np.linalg.norm(columns, axis=0)
    return columns / np.where(length > 1e-6, length, np.nan)


def compare_concepts(shares: Floats, questions: Questions, sign: int = 1) -> Comparison | None:
    """A permutation test on one class's (learners, questions) shares of full marks, or NaN.

    With a `sign` of -1, it looks for the strongest. None where nothing can be compared.
    """
    values = np.column_stack([sign * _successes(shares), questions.uses])
    adjusted = _unit(_like_with_like(values, questions))
    success, concepts = np.nan_to_num(adjusted[:, 0]), adjusted[:, 1:]
    if np.isnan(concepts).all():
        return None
    order = np.argsort(questions.level, kind="stable")
    luck = np.random.default_rng(0).random((DEALS, len(order)))
    deals = np.argsort(questions.level[order] + luck, axis=1)
    dealt, seen = success[order][deals] @ concepts[order], success @ concepts
    chance = 0.5 + np.sign((dealt - seen).round(9)).sum(axis=0) / (DEALS + 1) / 2
    lowest = int(np.nanargmin(seen))
    by_luck = (np.nanmin(dealt, axis=1) <= seen[lowest] + 1e-9).mean()
    return Comparison(chance, lowest, by_luck)
