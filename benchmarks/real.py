"""`standard` on real answers: do a test's two halves agree, and are held-out answers predicted?

python -m benchmarks.real [SEED]
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

import rldm
from benchmarks.common import real_sets, table
from benchmarks.irt import irt_predictions
from benchmarks.verdicts import Calls, calls, share
from rldm.engine.arrays import Floats

SEED = 20275
CLASSES = {28: 60, 300: 8}  # by size
HELD_OUT = 0.15
SAME_BOOKLET = 0.8  # of one learner's items, that a classmate must have answered
type Test = tuple[pd.DataFrame, pd.DataFrame]  # the bank, and the answers


def classes(test: Test, size: int, count: int, seed: int) -> Iterator[Test]:
    """Random classes, each of learners who sat one booklet. A small booklet gives all it has."""
    (items, answers), rng = test, np.random.default_rng([seed, size])
    answered = answers.notna().to_numpy()
    while count:
        booklet = answered[rng.integers(len(answered))]
        sat = np.flatnonzero(answered[:, booklet].mean(axis=1) >= SAME_BOOKLET)
        if booklet.sum() > 5 and len(sat) >= min(size, 75):
            count -= 1
            own = answers.iloc[rng.permutation(sat)[:size], booklet]
            yield _used(items.loc[items.index.isin(own.columns)]), own


def _used(items: pd.DataFrame) -> pd.DataFrame:
    return items.loc[:, items.any()]


def tagged_sets() -> dict[str, Test]:
    return {name: test for name, test in real_sets().items() if "All" not in test[0]}


def split(items: pd.DataFrame) -> list[pd.DataFrame]:
    """Two banks: the items are sorted by their tags, and dealt alternately."""
    dealt = items.sort_values(items.columns.tolist(), kind="stable")
    return [_used(dealt.iloc[start::2]) for start in (0, 1)]


def halves(items: pd.DataFrame, answers: pd.DataFrame) -> tuple[Calls, Calls]:
    """Each half's calls on the concepts and levels that both test."""
    first, second = (
        calls(rldm.diagnose(half, answers[half.index]).diagnosis) for half in split(items)
    )
    both = first.index.intersection(second.index)
    return first.loc[both], second.loc[both]


def held_out(items: pd.DataFrame, answers: pd.DataFrame, rng: np.random.Generator) -> Floats:
    """(4, hidden answers): the log loss of standard, Rasch, 2PL and items' averages."""
    hidden = (rng.random(answers.shape) < HELD_OUT) & answers.notna().to_numpy()
    seen = answers.mask(hidden)
    chances = np.array(
        [
            rldm.diagnose(items, seen).predict()[seen.columns].to_numpy(),
            irt_predictions(seen.to_numpy(), own_slopes=False),
            irt_predictions(seen.to_numpy(), own_slopes=True),
            np.tile((seen.sum() + 1) / (seen.count() + 2), (len(seen), 1)),
        ]
    )[:, hidden].clip(0.001, 0.999)
    return -np.log(np.where(answers.to_numpy()[hidden] == 1, chances, 1 - chances))


def row(
    name: str, test: Test, size: int, count: int, seed: int, shuffled: bool = False
) -> list[str]:
    """If `shuffled`, items with the same tags are dealt anew for each class."""
    drawn, rng = list(classes(test, size, count, seed)), np.random.default_rng(seed)
    if shuffled:
        drawn = [(items.sample(frac=1, random_state=rng), answers) for items, answers in drawn]
    first, second = (pd.concat(each) for each in zip(*(halves(*it) for it in drawn), strict=True))
    products = first.to_numpy() * second.to_numpy()
    losses = np.hstack([held_out(*each, rng) for each in drawn]).mean(axis=1)
    return [
        name,
        *(share(each < 0, each != 0) for each in products.T),
        f"{(pd.concat([first, second])['verdict'] != 0).mean():.0%}",
        *(f"{loss:.3f}" for loss in losses),
    ]


if __name__ == "__main__":
    seed, sets = int(sys.argv[1]) if sys.argv[1:] else SEED, real_sets()
    headings = ["claims at 90% contradict", "verdicts contradict", "cells with a verdict"]
    headings += ["log loss: standard", "Rasch", "2PL", "items' averages"]
    for size, count in CLASSES.items():
        rows = (row(name, test, size, count, seed) for name, test in sets.items())
        table([f"classes of {size}", *headings], rows)
    untagged = {name: test for name, test in sets.items() if test[0].nunique().max() == 1}
    rows = (row(name, test, 28, CLASSES[28], seed, True) for name, test in untagged.items())
    table(["classes of 28, dealt at random", *headings], rows)
