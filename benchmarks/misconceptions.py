"""Invented classes with planted misconceptions: who is found, and who else is named.

Run as `python -m benchmarks.misconceptions`.
"""

import datetime
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

import rldm
from benchmarks.common import table
from benchmarks.courses import FIRST_DAY, SEED
from rldm.analysis.answers.misconceptions import Misconception, find_misconceptions
from rldm.engine.arrays import Bools
from rldm.simulation.courses import Term, draw_course

CLASSES = 100
KEY, LABELLED, OTHERS = "A", "B", ["C", "D"]


@dataclass(frozen=True)
class Belief:
    questions: int = 6  # that offer it, spread over the term
    holders: float = 0.25
    pull: float = 0.6  # the chance that a holder chooses it, whatever they know
    lure: float = 1 / 3  # its mean share of everyone else's wrong answers
    weak: float = 0.0  # how far the holders are the weaker learners, as a correlation
    harder: float = 0.0  # its questions, than the others, in standard deviations
    cured: float = 0.0  # the share of the holders who drop it at half time


class Planted(NamedTuple):
    found: Misconception
    holds: Bools  # at the end
    cured: Bools


def planted(belief: Belief, seed: list[int]) -> Planted:
    rng, term = np.random.default_rng(seed), Term()
    taught, items = draw_course(term, seed), term.quizzes * term.questions
    leaning = -belief.weak * taught.ability[0, :, 0]
    leaning += (1 - belief.weak**2) ** 0.5 * rng.normal(size=term.learners)
    held = leaning.argsort().argsort() >= (1 - belief.holders) * term.learners
    cured = held & (rng.random(term.learners) < belief.cured)
    offers = np.isin(np.arange(items), np.linspace(0, items - 1, belief.questions).round())
    lure = rng.beta(6 * belief.lure, 6 * (1 - belief.lure), items)
    names, quizzes = np.array([f"I{item:02}" for item in range(items)]), {}
    for week, (asked, right) in enumerate(zip(taught.asked, taught.answers, strict=True)):
        holds = held & ~(cured & (week >= term.quizzes / 2))
        lured, pulled, luck = rng.random((3, *right.shape))
        chance = taught.items.chance(taught.ability[week] - belief.harder, asked)
        right = np.where(offers[asked] & (right >= 0), luck < chance, right)
        wrong = np.where(lured < lure[asked], LABELLED, rng.choice(OTHERS, right.shape))
        given = np.where(right == 1, KEY, wrong)
        given[holds[:, None] & offers[asked] & (pulled < belief.pull)] = LABELLED
        frame = pd.DataFrame(given, [f"L{row:02}" for row in range(term.learners)], names[asked])
        quizzes[FIRST_DAY + datetime.timedelta(weeks=week)] = frame.rename_axis("learner").where(
            right >= 0
        )
    labels = np.where(offers, f"{LABELLED}: planted", "")
    bank = pd.DataFrame({"item": names, "key": KEY, "misconceptions": labels})
    (found,) = find_misconceptions(rldm.questions(quizzes, bank).course)
    return Planted(found, held & ~cured, cured)


def row(name: str, belief: Belief) -> list[str]:
    classes = [planted(belief, [SEED, number]) for number in range(CLASSES)]
    holds = np.concatenate([own.holds for own in classes])
    cured = np.concatenate([own.cured for own in classes])
    chose = np.concatenate([own.found.chose.sum(axis=1) for own in classes])
    offered = np.concatenate([own.found.offered.sum(axis=1) for own in classes])
    named, faded = (
        np.concatenate([getattr(own.found, which) for own in classes])
        for which in ("holds", "faded")
    )

    def shares(said: Bools, *among: Bools) -> str:
        return "; ".join(f"{said[own].mean():.0%}" if own.any() else "–" for own in among)

    ways = named, chose >= 2, (chose >= 2) & (2 * chose >= offered)
    return [
        name,
        *(shares(own, holds, ~holds & ~cured) for own in ways),
        shares(faded, cured, holds),
    ]


if __name__ == "__main__":
    usual = Belief()
    beliefs = {
        "on 6 questions": usual,
        "on 3": replace(usual, questions=3),
        "on 12": replace(usual, questions=12),
        "on 6, held by the weak": replace(usual, weak=0.7),
        "on 6, held loosely (35%)": replace(usual, pull=0.35),
        "on 6, held by 60%": replace(usual, holders=0.6),
        "on 6, a lure for all": replace(usual, lure=0.7),
        "on 6, a lure that nobody holds": replace(usual, lure=0.7, holders=0),
        "on 12 hard ones, a strong lure that nobody holds": replace(
            usual, questions=12, lure=0.9, holders=0, harder=1.5
        ),
        "on 12, half drop it": replace(usual, questions=12, cured=0.5),
    }
    table(
        ["holders found; others named", "rldm", "chose it twice", "and half the time", "faded"],
        (row(*each) for each in beliefs.items()),
    )
