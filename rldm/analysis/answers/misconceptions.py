"""Who keeps choosing the answers that the teacher has labelled with one misconception.

By chance, a learner picks such an answer as often as classmates who do as well on the other
questions: a logistic regression on the question and that score. Their count is set against the
Poisson-binomial law of those chances. Those who stand out are left out of a second regression, so
that the holders do not set the standard.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from rldm.analysis.answers.chosen import Asked, sittings
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.memory import remembered
from rldm.model.course import Course

UNLIKELY = 0.05
UNLIKELY_SO_FAR = 0.02  # for a count that stops at the last choice, and so flatters it
FEWEST, LEAST_SHARE = 2, 1 / 3  # choices, and their share of the chances
LET_PASS = 3  # later chances, for it to have faded
PRIOR_ANSWERS = 4
USUAL_LOGIT, USUAL_SLOPE = -1.5, 0.7


class Misconception(NamedTuple):
    """Arrays run over (the course's learners, the questions that offered it, in order)."""

    label: str
    questions: list[Asked]
    quiz: Ints  # (questions,)
    offered: Bools
    chose: Bools
    holds: Bools  # (learners,)
    faded: Bools  # (learners,) held it, and have let it pass in every later quiz


def mid_p(chances: Floats, count: Ints) -> Floats:
    """(learners,) P(X > count) + P(X = count) / 2, from (learners, trials) independent chances."""
    law = np.eye(1, chances.shape[1] + 1).repeat(len(chances), axis=0)
    for chance in chances.T[..., None]:
        law = law * (1 - chance) + np.roll(law, 1, axis=1) * chance
    return (law * np.heaviside(np.arange(law.shape[1]) - count[:, None], 0.5)).sum(axis=1)


@remembered
def find_misconceptions(course: Course) -> list[Misconception]:
    """The most widely held first."""
    offering = defaultdict(list)
    for at, own in sittings(course).items():
        for asked in own.questions.values():
            if asked.has_answers and asked.item.misconceptions:
                for label in dict.fromkeys(asked.item.misconception_of.values()):
                    offering[label].append((at, asked))
    found = (
        _tested(course, label, *map(list, zip(*own, strict=True)))
        for label, own in offering.items()
    )
    return sorted(found, key=lambda each: (-each.holds.sum(), -each.chose.sum()))


def _tested(
    course: Course, label: str, quizzes: list[int], questions: list[Asked]
) -> Misconception:
    shape, quiz = (len(course.roster), len(questions)), np.array(quizzes)
    shares, (offered, chose) = np.full(shape, np.nan), np.zeros((2, *shape), dtype=bool)
    for at, asked in enumerate(questions):
        shares[asked.sitting.rows, at] = asked.shares
        for option in asked.options:
            offered[option.rows, at] = option.right is not None
            chose[option.rows, at] = option.misconception == label and option.right is not None
    weakness = logit(_error_rates(course, shares))
    chances = offered * _chances(weakness, offered, chose)
    usual = mid_p(chances, chose.sum(axis=1)) > UNLIKELY
    chances = offered * _chances(weakness, offered & usual[:, None], chose)
    count, last = chose.sum(axis=1), (chose * quiz).max(axis=1, keepdims=True)
    later = offered & (quiz > last)

    def stands_out(among: Bools, unlikely: float) -> Bools:
        is_often = count >= np.maximum(FEWEST, LEAST_SHARE * among.sum(axis=1))
        return is_often & (mid_p(chances * among, count) <= unlikely)

    is_held = stands_out(offered, UNLIKELY)
    once_held = is_held | stands_out(offered & ~later, UNLIKELY_SO_FAR)
    faded = once_held & (later.sum(axis=1) >= LET_PASS)
    return Misconception(label, questions, quiz, offered, chose, is_held & ~faded, faded)


def _error_rates(course: Course, shares: Floats) -> Floats:
    """(learners,) on all but the questions of these `shares`, drawn towards the class's."""
    won, answered = -np.nansum(shares, axis=1), -(~np.isnan(shares)).sum(axis=1)
    for own in sittings(course).values():
        won[own.rows] += own.totals[0]
        answered[own.rows] += own.totals[1]
    usual = (answered.sum() - won.sum() + 1) / (answered.sum() + 2)
    return (answered - won + PRIOR_ANSWERS * usual) / (answered + PRIOR_ANSWERS)


def _chances(weakness: Floats, among: Bools, chose: Bools) -> Floats:
    """(learners, questions) from the cells `among`, with unit normal priors about the usual."""
    from scipy.optimize import minimize  # slow to load, and seldom needed

    centred = weakness - weakness.mean()

    def logits(x: Floats) -> Floats:
        return USUAL_LOGIT + 2 * x[0] + (USUAL_SLOPE + x[1] / 2) * centred[:, None] + x[2:]

    def loss(x: Floats) -> tuple[float, Floats]:
        own = logits(x)
        residual = among * (expit(own) - chose)
        gradient = 2 * residual.sum(), residual.sum(axis=1) @ centred / 2, *residual.sum(axis=0)
        return (among * (np.logaddexp(0, own) - chose * own)).sum() + x @ x / 2, gradient + x

    return expit(
        logits(minimize(loss, np.zeros(2 + chose.shape[1]), jac=True, method="L-BFGS-B").x)
    )
