"""Is a concept named only when it is weaker? Real answers, beside two plain regressions.

python -m benchmarks.focus [SEED]
"""

import sys
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy.special import expit, logit, stdtr

import rldm
from benchmarks.common import table
from benchmarks.real import Test, classes, tagged_sets
from rldm.engine.arrays import Bools, Floats
from rldm.model.assumed import assumed

SEED = 20277
CLASSES = 200
SIZE = 28
HARDER = 1.2  # log odds, in the world where a concept is harder for everyone alike
type Naming = Callable[[pd.DataFrame, pd.DataFrame], str | None]


def _lower_tail(outcome: Floats, other: Floats, flag: Bools) -> float:
    """The one-sided p of the flag's coefficient, by least squares."""
    kept = ~np.isnan(outcome + other)
    columns = [np.ones(len(flag)), *[other] * bool(np.ptp(other[kept]) if kept.any() else 0), flag]
    design = np.column_stack(columns)[kept]
    if len(design) <= len(columns) or np.linalg.matrix_rank(design) < len(columns):
        return 1.0
    inverse, freedom = np.linalg.inv(design.T @ design), len(design) - len(columns)
    slopes = inverse @ design.T @ outcome[kept]
    variance = ((outcome[kept] - design @ slopes) ** 2).sum() / freedom
    return float(stdtr(freedom, slopes[-1] / np.sqrt(variance * inverse[-1, -1] + 1e-12)))


def _lowest(p: dict[str, float], level: float) -> str | None:
    concept = min(p, key=p.__getitem__)
    return concept if p[concept] < level / len(p) else None


def plain_alone(items: pd.DataFrame, answers: pd.DataFrame) -> str | None:
    """Each question's log odds, on its level and on whether it is of the concept."""
    odds = logit((answers.sum() + 0.5) / (answers.count() + 1))[items.index].to_numpy()
    level = items.max(axis=1).to_numpy(float)
    p = {name: _lower_tail(odds, level, items[name].to_numpy() > 0) for name in items.columns}
    return _lowest(p, 0.2)


def _first_class(answers: pd.DataFrame) -> Bools:
    return np.arange(len(answers)) < len(answers) / 3


def plain_among(items: pd.DataFrame, answers: pd.DataFrame) -> str | None:
    """Each learner's score on the concept, on that on the rest and on being of the first class."""
    p = {}
    for concept in items.columns:
        parts = items.index[items[concept] > 0], items.index[items[concept] == 0]
        score, rest = (answers[part].mean(axis=1).to_numpy(float) for part in parts)
        p[concept] = _lower_tail(score, rest, _first_class(answers))
    return _lowest(p, 0.1)


def _named(items: pd.DataFrame, answers: pd.DataFrame, query: str) -> str | None:
    """The focus reads marks and no fit, so assumed parameters give the same far sooner."""
    result = rldm.diagnose(items, answers, calibration=assumed(rldm.read_bank(items)))
    return next(iter(result.focus.query(f"named and {query}")["concept"]), None)


def rldm_alone(items: pd.DataFrame, answers: pd.DataFrame) -> str | None:
    return _named(items, answers, "beside == 'concepts'")


def rldm_among(items: pd.DataFrame, answers: pd.DataFrame) -> str | None:
    cohorts = [f"Set {1 + 3 * row // len(answers)}" for row in range(len(answers))]
    listed = pd.concat([pd.Series(cohorts, answers.index, name="class"), answers], axis=1)
    return _named(items, listed, "beside == 'classes' and `class` == 'Set 1'")


def dealt(items: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """With the concepts dealt to the questions at random, within each level."""
    level, tags = items.max(axis=1).to_numpy(), items.to_numpy().copy()
    for each in np.unique(level):
        tags[level == each] = rng.permutation(tags[level == each])
    return pd.DataFrame(tags, items.index, items.columns)


def weakened(
    test: Test, concept: str, who: Bools, loss: Floats | float, rng: np.random.Generator
) -> pd.DataFrame:
    """The answers, less this share of these learners' right ones on the concept."""
    items, answers = test
    cells = who[:, None] & answers.columns.isin(items.index[items[concept] > 0])
    return answers.mask(cells & (answers == 1) & (rng.random(answers.shape) < loss), 0)


def _loss_if_harder(answers: pd.DataFrame) -> Floats:
    """The share of right answers that go when every log odds falls alike. The best lose few."""
    total = answers.mean(axis=1).to_numpy()
    odds = logit(answers.mean().to_numpy().clip(0.02, 0.98))
    odds = odds + (total[:, None] - total.mean()) / total.std()
    return 1 - expit(odds - HARDER) / expit(odds)


def _cases(test: Test, among: bool, seed: int) -> Iterator[tuple[pd.DataFrame, str, list[Test]]]:
    """For each class: its bank, a concept, and its answers as they are and in other worlds."""
    rng = np.random.default_rng([seed, among])
    for items, answers in classes(test, SIZE * (3 if among else 1), CLASSES, seed):
        items = items if among else dealt(items, rng)
        who = _first_class(answers) if among else np.ones(len(answers), dtype=bool)
        concept = str(rng.choice(items.columns))
        losses = 1 / 3 if among else 1 / 2, _loss_if_harder(answers)
        worlds = [answers, *(weakened((items, answers), concept, who, x, rng) for x in losses)]
        if among:  # the first class becomes a bottom set
            total = answers.mean(axis=1)
            worlds.append(answers.iloc[np.argsort(rng.normal(total, 0.7 * total.std()))])
        yield items, concept, [(items, each) for each in worlds]


def row(name: str, test: Test, among: bool, seed: int) -> list[str]:
    """Each cell has rldm's figure, and the regression's in brackets."""
    ways: list[Naming] = [rldm_among, plain_among] if among else [rldm_alone, plain_alone]
    outcomes = []
    for _, concept, worlds in _cases(test, among, seed):
        for way in ways:
            null, taken, harder, *bottom = (way(*world) for world in worlds)
            named = [null, taken == concept, taken not in (concept, None), harder == concept]
            outcomes.append([bool(each) for each in named + bottom])
    ours, plain = np.mean(outcomes[::2], axis=0), np.mean(outcomes[1::2], axis=0)
    return [name, *(f"{one:.0%} ({other:.0%})" for one, other in zip(ours, plain, strict=True))]


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else SEED
    sets = {name: test for name, test in tagged_sets().items() if test[0].shape[1] > 1}
    headings = ["none differs: any named", "answers taken: it is named", "a wrong one is"]
    headings.append("made harder: it is named")
    table(["one class", *headings], (row(*each, False, seed) for each in sets.items()))
    headings.append("a bottom set: any named")
    table(["one of three", *headings], (row(*each, True, seed) for each in sets.items()))
