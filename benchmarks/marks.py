"""What following the marks does to the grid's verdicts, at the default target, on real answers.

python -m benchmarks.marks [SEED]
"""

import sys

import numpy as np
import pandas as pd

import rldm
from benchmarks.common import table
from benchmarks.real import Test, classes, split, tagged_sets
from benchmarks.verdicts import share
from rldm.analysis.teaching.verdicts import SURE, backed

SEED = 20278
CLASSES = 60
SIGNS = {"reached": 1, "check again": 0, "not yet": -1}


def grid(items: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """By learner and concept: the verdict as 1, 0 or -1, and that of the probabilities alone."""
    result = rldm.diagnose(items, answers[items.index])
    view, cells = result.view, result.verdicts.set_index(["learner", "concept"])
    right, wrong = (
        each[:, range(len(view.targets)), view.targets] for each in backed(view.diagnosis)
    )
    alone = 1 * (right & (view.reached >= SURE)) - (wrong & (view.reached <= 1 - SURE))
    answered = answers.notna().rename(index=str)
    papers = [str([*answered.loc[who, items.index[items[on] > 0]]]) for who, on in cells.index]
    cells = cells.assign(rldm=cells["verdict"].map(SIGNS), alone=alone.ravel(), paper=papers)
    return cells.dropna(subset="verdict")


def against_the_marks(cells: pd.DataFrame, verdict: str) -> int:
    """The cells that have a worse verdict than one with fewer marks on the same questions."""
    count = 0
    for _, alike in cells.groupby(["concept", "paper"]):
        marks, signs = alike["marks"].to_numpy(), alike[verdict].to_numpy()
        count += int(((marks[:, None] > marks) & (signs[:, None] < signs)).any(axis=1).sum())
    return count


def row(name: str, test: Test, seed: int) -> list[str]:
    """Each cell has rldm's figure, and that of the probabilities alone in brackets."""
    wholes, products, ways = [], [], ["rldm", "alone"]
    rng = np.random.default_rng(seed)
    for items, answers in classes(test, 28, CLASSES, seed):
        wholes.append(grid(items, answers))
        halves = split(items.sample(frac=1, random_state=rng))
        first, second = (grid(half, answers)[ways] for half in halves)
        products.append((first * second).dropna())
    cells, product = pd.concat(wholes), pd.concat(products)
    figures = [
        [
            f"{sum(against_the_marks(each, way) for each in wholes) / len(cells):.1%}",
            f"{(cells[way] != 0).mean():.0%}",
            share(product[way].to_numpy() < 0, product[way].to_numpy() != 0),
        ]
        for way in ways
    ]
    return [name, *(f"{ours} ({alone})" for ours, alone in zip(*figures, strict=True))]


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else SEED
    table(
        ["classes of 28", "against the marks", "cells with a verdict", "halves contradict"],
        (row(name, test, seed) for name, test in tagged_sets().items()),
    )
