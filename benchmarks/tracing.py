"""Real courses: each quiz's held-out answers, predicted from the rest of it and the earlier ones.

Run as `python -m benchmarks.tracing`. Every method sees the same answers.
"""

import datetime
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_expit

import rldm
from benchmarks.common import DATA, table
from benchmarks.irt import irt_predictions
from rldm.engine.arrays import Floats

SEED = 2027
HELD_OUT = 0.2
SPLITS = 3
type Quizzes = dict[datetime.date, pd.DataFrame]


def course_of(name: str) -> tuple[pd.DataFrame, Quizzes]:
    """The blocks of `spatial_rotation` have an order and no dates, so they are put a week apart."""
    quizzes = {}
    for week, path in enumerate(sorted((DATA / name).glob("[qb]*_*.csv"))):
        when = path.stem.partition("_")[2]
        nominal = datetime.date(2026, 1, 5) + datetime.timedelta(weeks=week)
        date = nominal if when.isdecimal() else datetime.date.fromisoformat(when)
        quizzes[date] = pd.read_csv(path, index_col=0).rename(index=str)
    return pd.read_csv(DATA / name / "items.csv", index_col=0), quizzes


def knowledge_tracing(answers: Floats, uses: Floats) -> Floats:
    """Corbett and Anderson (1995), for each concept. An item of several takes their mean."""

    def run(x: Floats, own: Floats) -> tuple[float, Floats]:
        first, learn, guess, slip = expit(x) * [1, 1, 0.9, 0.5]
        knows, loglik = np.full(len(own), first), 0.0
        for column in own.T:
            if_knows = knows * np.where(column == 1, 1 - slip, slip)
            chance = if_knows + (1 - knows) * np.where(column == 1, guess, 1 - guess)
            after, seen = if_knows / chance, ~np.isnan(column)
            knows = np.where(seen, after + (1 - after) * learn, knows)
            loglik += np.log(chance[seen]).sum()
        return float(x @ x / 8 - loglik), knows * (1 - slip) + (1 - knows) * guess

    def fitted(own: Floats) -> Floats:
        def loss(x: Floats) -> float:
            return run(x, own)[0]

        return run(minimize(loss, [0.0, -2.0, -0.5, -1.0], method="L-BFGS-B").x, own)[1]

    chances = [fitted(answers[:, concept > 0]) for concept in uses.T]
    return np.array(chances).T @ (uses / uses.sum(axis=1, keepdims=True)).T


def regression(answers: Floats, uses: Floats, item: Floats, quiz: Floats) -> Floats:
    """Gervet and others' (2020): item, concept, and log counts of right and wrong answers.

    An answer's counts are of the learner's other answers up to and including its own quiz.
    """
    known = (quiz[:, None] <= quiz) & ~np.eye(len(quiz), dtype=bool)
    counts = []
    for given in (answers == 1) * 1.0, (answers == 0) * 1.0:
        counts.append(np.log1p(given @ known))
        counts += [np.log1p(given @ (known * own[:, None])) * own for own in uses.T]
    features, fixed = np.array(counts), np.column_stack([item, uses])
    seen, right = ~np.isnan(answers), np.nan_to_num(answers)

    def logits(x: Floats) -> Floats:
        return np.tensordot(x[: len(features)], features, 1) + fixed @ x[len(features) :]

    def loss(x: Floats) -> tuple[float, Floats]:
        own = logits(x)
        residual = seen * (expit(own) - right)
        score = np.append(np.tensordot(features, residual, 2), residual.sum(axis=0) @ fixed)
        return x @ x / 2 - log_expit(own * (2 * right - 1))[seen].sum(), x + score

    start = np.zeros(len(features) + fixed.shape[1])
    return expit(logits(minimize(loss, start, jac=True, method="L-BFGS-B").x))


def predictions(items: pd.DataFrame, quizzes: Quizzes) -> dict[str, Floats]:
    """Of the last quiz's cells."""
    last = quizzes[max(quizzes)]
    wide = pd.concat(quizzes.values(), axis=1)
    quiz = np.repeat(np.arange(len(quizzes)), [each.shape[1] for each in quizzes.values()])
    answers, uses = wide.to_numpy(float), (items.loc[wide.columns] > 0).to_numpy(float)
    item, rows = pd.get_dummies(wide.columns).to_numpy(float), wide.index.get_indexer(last.index)
    pooled = pd.concat(quizzes.values()).groupby(level=0).last()
    tables = {
        "the course": rldm.diagnose(items, quizzes, blanks="unanswered").predict(),
        "that quiz alone": rldm.diagnose(items, last, blanks="unanswered").predict(),
        "2PL, all as one test": pd.DataFrame(
            irt_predictions(pooled.to_numpy(float), True), pooled.index, pooled.columns
        ),
    }
    found = {name: each.reindex_like(last).to_numpy(float) for name, each in tables.items()}
    others = {
        "knowledge tracing": knowledge_tracing(answers, uses),
        "regression on counts": regression(answers, uses, item, quiz * 1.0),
    }
    return found | {name: each[rows][:, quiz == quiz[-1]] for name, each in others.items()}


def losses(name: str) -> Iterator[pd.DataFrame]:
    """For each quiz after the first and each split, every held-out answer's log loss."""
    (items, quizzes), rng = course_of(name), np.random.default_rng(SEED)
    for date in list(quizzes)[1:]:
        whole = quizzes[date]
        luck = rng.random(whole.shape) // HELD_OUT
        for hidden in ((luck == split) & whole.notna().to_numpy() for split in range(SPLITS)):
            so_far = {day: own for day, own in quizzes.items() if day < date} | {
                date: whole.mask(hidden)
            }
            found = pd.DataFrame(
                {way: each[hidden] for way, each in predictions(items, so_far).items()}
            )
            found.index = whole.index[hidden.nonzero()[0]]
            yield -found.sub(1 - whole.to_numpy()[hidden], axis=0).abs().apply(np.log)


def row(name: str) -> list[str]:
    """Each other method with its gap from the course, and that gap's standard error by learner."""
    every = pd.concat(losses(name))
    gaps = every.sub(every["the course"], axis=0)
    errors = np.sqrt(((gaps - gaps.mean()).groupby(level=0).sum() ** 2).sum()) / len(gaps)
    cells = (
        f"{loss:.3f}" + f" (±{error:.3f})" * bool(error)
        for loss, error in zip(every.mean(skipna=False), errors, strict=True)
    )
    return [f"`{name}`", f"{len(every):,}", *cells]


if __name__ == "__main__":
    ways = [
        "the course",
        "that quiz alone",
        "2PL, all as one test",
        "knowledge tracing",
        "regression on counts",
    ]
    table(["data", "answers", *ways], map(row, ["forget_se", "spatial_rotation"]))
