"""Invented courses: standings beside the mark book's averages, and claims of change.

Run as `python -m benchmarks.courses`.
"""

import datetime
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import softmax
from scipy.stats import spearmanr

import rldm
from benchmarks.common import table
from benchmarks.verdicts import calls
from rldm.analysis.change.growth import since
from rldm.engine.arrays import Floats
from rldm.model.diagnosis import Diagnosis
from rldm.simulation.courses import DIFFICULTY, Taught, Term, draw_abilities, draw_course

SEED = 2027
COURSES = 60
FIRST_DAY = datetime.date(2026, 9, 7)
NEWEST = 0.65  # the weight of the latest quiz in Canvas's decaying average


def as_files(taught: Taught) -> tuple[pd.DataFrame, dict[datetime.date, pd.DataFrame]]:
    items = pd.Index([f"I{row + 1:03}" for row in range(len(taught.required))], name="item")
    concepts = [f"Concept {column + 1:02}" for column in range(taught.required.shape[1])]
    learners = pd.Index([f"L{row:05}" for row in range(len(taught.answers[0]))], name="learner")
    quizzes = {
        FIRST_DAY + datetime.timedelta(weeks=week): pd.DataFrame(
            answers, learners, list(items[asked])
        ).where(answers >= 0)
        for week, (asked, answers) in enumerate(zip(taught.asked, taught.answers, strict=True))
    }
    return pd.DataFrame(taught.required, items, concepts), quizzes


def diagnosed(taught: Taught) -> rldm.Result:
    return rldm.diagnose(*as_files(taught))


def averages(taught: Taught) -> dict[str, Floats]:
    """(learners, concepts): percent correct, and 65% of the latest quiz with 35% of the rest."""
    uses = [(taught.required[asked] > 0) * 1.0 for asked in taught.asked]
    right, answered = (
        np.array([(own >= least) @ use for own, use in zip(taught.answers, uses, strict=True)])
        for least in (1, 0)
    )
    sat = answered > 0
    scores, is_latest = right / answered.clip(1), sat & (sat[::-1].cumsum(axis=0)[::-1] == 1)
    latest, others = (scores * is_latest).sum(axis=0), (sat & ~is_latest).sum(axis=0)
    rest = np.where(others, (scores * ~is_latest).sum(axis=0) / others.clip(1), latest)
    percent = right.sum(axis=0) / answered.sum(axis=0).clip(1)
    return {
        "percent correct": percent,
        "that, plus half the learner's mean": percent + percent.mean(axis=1, keepdims=True) / 2,
        "Canvas's 65/35": NEWEST * latest + (1 - NEWEST) * rest,
    }


def ceiling(taught: Taught, term: Term) -> Floats:
    """The posterior mean ability, given the true items and the true law of growth."""
    paths = draw_abilities(np.random.default_rng(0), term, 30_000)
    loglik = np.zeros((term.learners, paths.shape[1]))
    for ability, asked, answers in zip(paths, taught.asked, taught.answers, strict=True):
        chance = taught.items.chance(ability, asked).T.clip(0, 1 - 1e-9)
        loglik += (answers == 1) @ np.log(chance) + (answers == 0) @ np.log(1 - chance)
    return softmax(loglik, axis=1) @ paths[-1]


def ranking(found: Floats, true: Floats) -> float:
    pairs = zip(found.T, true.T, strict=True)
    return float(np.mean([spearmanr(own, truth).statistic for own, truth in pairs]))


def judged(diagnosis: Diagnosis, true: Floats) -> dict[str, float]:
    """A learner has a level whose typical question they are past. Every tested level is judged."""
    tested = diagnosis.assessed[:, :, None] & diagnosis.bands.is_floor & (np.arange(7) > 0)
    has, verdict = (true[:, :, None] > DIFFICULTY)[tested], calls(diagnosis)["verdict"].to_numpy()
    return {
        "Spearman": ranking(diagnosis.on_floors @ np.arange(7), true),
        "Brier": float(np.mean((diagnosis.reached[tested] - has) ** 2)),
        "verdicts": float(np.mean(verdict != 0)),
        "wrong": float(np.mean((verdict > 0)[verdict != 0] != has[verdict != 0])),
    }


def standings(name: str, term: Term) -> Iterator[list[str]]:
    found: dict[str, list[dict[str, float]]] = {}
    for number in range(COURSES):
        taught = draw_course(term, [SEED, number])
        (items, quizzes), true = as_files(taught), taught.ability[-1]
        results = {
            "the course": rldm.diagnose(items, quizzes),
            "all weeks as one test": rldm.diagnose(items, pd.concat(quizzes.values(), axis=1)),
            "the last quiz alone": rldm.diagnose(items, quizzes[max(quizzes)]),
        }
        for way, result in results.items():
            own = [int(concept.split()[1]) - 1 for concept in result.diagnosis.concepts]
            found.setdefault(way, []).append(judged(result.diagnosis, true[:, own]))
        for way, scores in (averages(taught) | {"the ceiling": ceiling(taught, term)}).items():
            found.setdefault(way, []).append({"Spearman": ranking(scores, true)})
    for way, rows in found.items():
        mean = pd.DataFrame(rows).mean()
        figures = [format(value, ".3f" if at < 2 else ".1%") for at, value in enumerate(mean)]
        yield [name, way, *figures, *[""] * (4 - len(figures))]


def change(name: str, term: Term) -> list[str]:
    named, cohort, rose, right, lines = [], [], [], [], []
    for number in range(2 * COURSES):
        taught = draw_course(term, [SEED, number, 1])
        result = diagnosed(taught)
        growth = since(view := result.view)
        levels = result.history.groupby(["learner", "concept"])["level"]
        lines += list((levels.last() > levels.first()).dropna())
        changes = (growth.for_cohort(view.by_name, at) for at in range(term.concepts))
        cohort.append(any(each and each.direction != "unclear" for each in changes))
        named.append(growth.moves.any())
        first, last = (
            (own[..., None] > DIFFICULTY[1:5]).sum(axis=2) for own in taught.ability[[0, -1]]
        )
        rose += list(growth.moves[last - first > 1] > 0)
        right += list((np.sign(growth.moves) == np.sign(last - first))[growth.moves != 0])
    return [
        name,
        *(f"{np.mean(each):.0%}" if each else "none" for each in (named, cohort, rose, right)),
        f"{np.mean(lines):.1%}",
    ]


if __name__ == "__main__":
    usual, still = Term(), Term(gain=0, step=0)
    worlds = {
        "usual": usual,
        "flatter items": replace(usual, slope=0.75),
        "sudden leaps": replace(usual, gain=0, step=0.05, jumps=0.1),
    }
    table(
        ["world", "by", "Spearman", "Brier", "verdicts", "of them wrong"],
        (row for own in worlds.items() for row in standings(*own)),
    )
    cases = {
        "no change": still,
        "no change, easier quizzes": replace(still, easier=0.25),
        "no change, 9 asked again": replace(still, again=9),
        "no change, easier quizzes, 9 asked again": replace(still, easier=0.25, again=9),
        "no change, two tests of 24, the second far easier": replace(
            still, quizzes=2, questions=24, easier=1
        ),
        "usual gain": usual,
        "usual gain, 3 asked again": replace(usual, again=3),
        "usual gain, 9 asked again": replace(usual, again=9),
        "sudden leaps, 9 asked again": replace(worlds["sudden leaps"], again=9),
        "a gain of 1 between two sittings of 24": replace(
            usual, quizzes=2, questions=24, again=24, gain=1, step=0.5
        ),
    }
    table(
        [
            "truth",
            "anyone named",
            "class said to move",
            "two-level gains named",
            "names right",
            "lines that rise",
        ],
        (change(*each) for each in cases.items()),
    )
