"""Who keeps choosing the answers that the teacher has labelled with one misconception.

By chance, a learner picks such an answer about as often as classmates who never pick it elsewhere,
scaled by how often they are wrong on other questions; and at least as often as a blind wrong answer
would. Their count is set against the Poisson-binomial law of those chances.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from rldm.analysis.answers.chosen import Asked, sittings
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.memory import remembered
from rldm.model.course import Course

UNLIKELY = 0.05
UNLIKELY_SO_FAR = 0.02  # for a count that stops at the last choice, and so flatters it
FEWEST = 2  # choices; and later chances let pass, for it to have faded
PRIOR_ANSWERS = 4


class Misconception(NamedTuple):
    """Arrays run over (the course's learners, the questions that offered it, in order)."""

    label: str
    questions: list[Asked]
    quiz: Ints  # (questions,)
    offered: Bools
    chose: Bools
    holds: Bools  # (learners,)
    faded: Bools  # (learners,) held it, and have let it pass in every later quiz


def tail(chances: Floats, count: Ints) -> Floats:
    """(learners,) P(at least `count` successes), from (learners, trials) independent chances."""
    law = np.eye(1, chances.shape[1] + 1).repeat(len(chances), axis=0)
    for chance in chances.T[..., None]:
        law = law * (1 - chance) + np.roll(law, 1, axis=1) * chance
    return (law * (np.arange(law.shape[1]) >= count[:, None])).sum(axis=1)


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
    shares, chose, blind = np.full(shape, np.nan), np.zeros(shape, dtype=bool), np.zeros(shape[1])
    for at, asked in enumerate(questions):
        shares[asked.sitting.rows, at] = asked.shares
        own = [each for each in asked.options if each.misconception == label]
        for option in own:
            chose[option.rows, at] = True
        blind[at] = max(len(own), 1) / max(
            (asked.item.options or len(asked.options)) - 1, len(own), 1
        )
    offered = ~np.isnan(shares)
    chances = _chances(_error_rates(course, shares), blind, offered, chose)
    count, last = chose.sum(axis=1), (chose * quiz).max(axis=1, keepdims=True)
    later = offered & (quiz > last)
    once_held = tail(chances * ~later, count) <= UNLIKELY_SO_FAR
    is_held = tail(chances, count) <= UNLIKELY
    faded = (count >= FEWEST) & (once_held | is_held) & (later.sum(axis=1) >= FEWEST)
    return Misconception(
        label, questions, quiz, offered, chose, (count >= FEWEST) & is_held & ~faded, faded
    )


def _error_rates(course: Course, shares: Floats) -> Floats:
    """(learners,) on all but the questions of these `shares`, drawn towards the class's."""
    won, answered = -np.nansum(shares, axis=1), -(~np.isnan(shares)).sum(axis=1)
    for own in sittings(course).values():
        won[own.rows] += own.totals[0]
        answered[own.rows] += own.totals[1]
    usual = (answered.sum() - won.sum() + 1) / (answered.sum() + 2)
    return (answered - won + PRIOR_ANSWERS * usual) / (answered + PRIOR_ANSWERS)


def _chances(errors: Floats, blind: Floats, offered: Bools, chose: Bools) -> Floats:
    others = offered & (chose.sum(axis=1, keepdims=True) == chose)
    per_error = ((chose & others).sum(axis=0) + blind) / (errors @ others + 1)
    return offered * (errors[:, None] * np.maximum(per_error, blind)).clip(0, 0.9)
