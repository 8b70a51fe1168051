"""Invented courses: weekly quizzes, answered by three-parameter logistic items."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from rldm.engine.arrays import EMPTY, Floats, Ints
from rldm.simulation import worlds

DIFFICULTY = np.array([np.nan, -1.0, -0.3, 0.4, 1.1, 1.8, 2.5])  # of a typical item at each level


@dataclass(frozen=True)
class Term:
    """Gains, steps and difficulties are in standard deviations of the first week's abilities."""

    learners: int = 28
    quizzes: int = 6
    questions: int = 10  # new ones in each quiz
    concepts: int = 3
    gain: float = 0.15  # of everyone, each week
    step: float = 0.2  # the standard deviation of a learner's own, each week
    absent: float = 0.06
    correlation: float = 0.6
    scatter: float = 0.5  # of the difficulties of the items with one tag
    slope: float = 1.0  # the median of the items' discriminations
    easier: float = 0.0  # each week's new questions, than those of the week before
    again: int = 0  # of the first quiz's questions, which the last asks too
    jumps: float = 0.0  # the chance, each week and concept, that a learner gains 1.5 at once


class Items(NamedTuple):
    """(items,) arrays."""

    concept: Ints
    difficulty: Floats
    slope: Floats
    guess: Floats

    def chance(self, ability: Floats, items: Ints) -> Floats:
        """(learners, items), from (learners, concepts) abilities."""
        difficulty, slope, guess = (each[items] for each in self[1:])
        return guess + (1 - guess) * expit(
            1.7 * slope * (ability[:, self.concept[items]] - difficulty)
        )


class Taught(NamedTuple):
    required: Ints  # (items, concepts)
    asked: list[Ints]  # each quiz's items
    ability: Floats  # (quizzes, learners, concepts)
    answers: list[Ints]  # for each quiz, (learners, its items)
    items: Items


def draw_bank(rng: np.random.Generator, term: Term) -> Ints:
    """The concepts take turns, on levels from Remember to Analyze."""
    items = np.arange(term.quizzes * term.questions)
    required = np.zeros((len(items), term.concepts), dtype=np.int8)
    required[items, items % term.concepts] = rng.integers(1, 5, len(items))
    return required


def draw_abilities(rng: np.random.Generator, term: Term, learners: int) -> Floats:
    shape = term.quizzes, learners, term.concepts
    steps = rng.normal(term.gain, term.step, shape) + 1.5 * (rng.random(shape) < term.jumps)
    steps[0] = worlds.correlated_standing(rng, learners, term.concepts, term.correlation)
    return steps.cumsum(axis=0)


def draw_course(term: Term, seed: int | list[int], required: Ints | None = None) -> Taught:
    """`required` gives the tags of single-concept items, quiz by quiz."""
    rng = np.random.default_rng(seed)
    required = draw_bank(rng, term) if required is None else required
    quiz = np.arange(len(required)) // term.questions
    difficulty = rng.normal(DIFFICULTY[required.max(axis=1)] - term.easier * quiz, term.scatter)
    slope, guess = (
        rng.lognormal(np.log(term.slope), 0.25, len(quiz)),
        rng.uniform(0.1, 0.3, len(quiz)),
    )
    items = Items(required.argmax(axis=1), difficulty, slope, guess)
    ability = draw_abilities(rng, term, term.learners)
    asked: list[Ints] = [np.flatnonzero(quiz == each) for each in range(term.quizzes)]
    asked[-1] = np.append(asked[0][: term.again], asked[-1])
    answers: list[Ints] = []
    for own, questions in zip(ability, asked, strict=True):
        chance = items.chance(own, questions)
        away = rng.random((term.learners, 1)) < term.absent
        answers.append(np.where(away, EMPTY, rng.random(chance.shape) < chance).astype(np.int8))
    return Taught(required, asked, ability, answers, items)
