"""`standard` in a world unlike its model: 3PL items whose difficulty loosely follows their tags.

python -m benchmarks.unlike [SEED]

A level is reached by those whose ability is above the mean difficulty of its questions.
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

import rldm
from benchmarks.common import table
from benchmarks.verdicts import Calls, calls, share
from rldm.simulation import worlds

SEED = 20276
CLASSES = 100
CONCEPTS = 3
OPTIONS = 5


class Quiz(NamedTuple):
    items: pd.DataFrame
    answers: pd.DataFrame
    reached: pd.Series[float]  # 1 or -1, by learner, concept and level


def three_pl(
    rng: np.random.Generator, tag_correlation: float, levels: tuple[int, ...], learners: int = 28
) -> Quiz:
    """Eight questions on each concept, spread evenly over `levels`."""
    level = np.tile(np.repeat(levels, 8 // len(levels)), CONCEPTS)
    concept = np.arange(len(level)) // 8
    difficulty = tag_correlation * (level - level.mean()) / (level.std() or 1)
    difficulty += np.sqrt(1 - tag_correlation**2) * rng.standard_normal(len(level))
    ability = worlds.correlated_standing(rng, learners, CONCEPTS, 0.6) + rng.normal(0, 0.5)
    slope = 1.7 * rng.lognormal(0, 0.3, len(level))
    floor = rng.beta(5, 5 * (OPTIONS - 1), len(level))
    chance = floor + (1 - floor) * expit(slope * (ability[:, concept] - difficulty))
    ids, names = [f"Q{at:02}" for at in range(len(level))], [f"C{at}" for at in range(CONCEPTS)]
    who = [f"L{at:03}" for at in range(learners)]
    typical = difficulty.reshape(CONCEPTS, len(levels), -1).mean(axis=2)
    return Quiz(
        pd.DataFrame(np.eye(CONCEPTS, dtype=int)[concept] * level[:, None], ids, names),
        pd.DataFrame((rng.random(chance.shape) < chance).astype(int), who, ids),
        pd.Series(
            np.where(ability[:, :, None] > typical, 1, -1).ravel(),
            pd.MultiIndex.from_product([who, names, levels]),
        ),
    )


def _calls(items: pd.DataFrame, answers: pd.DataFrame) -> Calls:
    return calls(rldm.diagnose(items, answers, scale="Bloom").diagnosis)


def row(
    correlation: float, levels: tuple[int, ...], options: bool, learners: int, seed: int
) -> list[str]:
    judged, reversed_ = [], 0
    for number in range(CLASSES * 28 // learners):
        quiz = three_pl(np.random.default_rng([seed, number]), correlation, levels, learners)
        items = quiz.items.assign(options=OPTIONS) if options else quiz.items
        found, without = _calls(items, quiz.answers), _calls(items, quiz.answers.iloc[:-1])
        judged.append(found.mul(quiz.reached, axis=0))
        reversed_ += (found["verdict"] * without["verdict"] < 0).sum()
    claims, verdicts = pd.concat(judged).to_numpy().T
    return [
        f"{learners}; {correlation}; {', '.join(map(str, levels))}",
        "given" if options else "",
        share(claims < 0, claims != 0),
        share(verdicts < 0, verdicts != 0),
        f"{(verdicts != 0).mean():.0%}",
        str(reversed_),
    ]


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else SEED
    ladder = 1, 2, 3, 4
    kinds = [(0.5, ladder, 28), (0.7, ladder, 28), (0.9, ladder, 28), (0.7, (3,), 28)]
    table(
        [
            "learners; tags' correlation with difficulty; levels",
            "options",
            "claims at 90% wrong",
            "verdicts wrong",
            "cells with a verdict",
            "verdicts reversed by dropping a classmate",
        ],
        (
            row(correlation, levels, options, learners, seed)
            for correlation, levels, learners in [*kinds, (0.7, ladder, 300)]
            for options in (False, True)
        ),
    )
