"""Can one class's diagnosis be trusted? The priors were tuned on other seeds than these."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

import rldm
from benchmarks.classrooms import SETTINGS, Setting, draw
from benchmarks.common import frames, table
from rldm.engine import levels
from rldm.engine.arrays import Bools, Floats
from rldm.engine.bands import LEVELS
from rldm.engine.fit import fit
from rldm.engine.fitted import Fit
from rldm.engine.methods import PA_DINA, PAPER
from rldm.engine.records import Problem
from rldm.simulation import worlds
from rldm.simulation.worlds import World

SEED = 20274
CLASSES = 60


def claims(world: World, on_floors: Floats, is_floor: Bools) -> tuple[Floats, Bools]:
    """The probability and the truth of "has reached t", for every tested level t."""
    tested = is_floor & (LEVELS > 0)
    return levels.reached(on_floors)[:, tested], (world.levels[:, :, None] >= LEVELS)[:, tested]


def brier(world: World, found: Fit) -> float:
    chance, truth = claims(world, found.on_floors(), found.bands.is_floor)
    return float(((chance - truth) ** 2).mean())


def one_cohort(world: World) -> dict[str, float]:
    result = rldm.diagnose(*frames(world), scale="Bloom")
    diagnosis, problem = result.diagnosis, Problem(world.required, world.answers)
    chance, truth = claims(world, diagnosis.on_floors, diagnosis.bands.is_floor)
    (low, high), assessed, sure = diagnosis.interval, diagnosis.assessed, abs(chance - 0.5) >= 0.4
    band = diagnosis.bands.floor_of[np.arange(world.required.shape[1]), world.levels]
    items, (guess, master) = result.items, world.rates
    return {
        "held": ((low <= world.levels) & (world.levels <= high))[assessed].mean(),
        "width": (high - low + 1)[assessed].mean(),
        "sure": sure.mean(),
        "wrong": (sure & ((chance > 0.5) != truth)).mean(),
        "brier": ((chance - truth) ** 2).mean(),
        "known": brier(world, fit(problem, known=world.truth)),
        "pa-dina": brier(world, fit(problem, PA_DINA)),
        "expected": float(np.mean(list(result.summary["expected_accuracy"].values()))),
        "right": (band == diagnosis.floor)[assessed].mean(),
        "rates": np.mean([
            (items["slip_low"] <= 1 - master) & (1 - master <= items["slip_high"]),
            (items["guess_low"] <= guess) & (guess <= items["guess_high"]),
        ]),
    }  # fmt: skip


def classrooms() -> None:
    means: dict[str, pd.Series] = {}

    def row(name: str, setting: Setting) -> list[str]:
        drawn = (draw(setting, [SEED, len(means), number]) for number in range(CLASSES))
        mean = means[name] = pd.DataFrame(map(one_cohort, drawn)).mean()
        return [
            name,
            f"{mean['held']:.1%}",
            f"{mean['width']:.1f}",
            f"{mean['sure']:.0%}",
            f"{mean['wrong'] / mean['sure']:.1%}",
            f"{mean['brier']:.3f}",
            f"{mean['brier'] / mean['known']:.2f}",
            f"{mean['brier'] / mean['pa-dina']:.2f}",
            f"{mean['expected']:.0%} / {mean['right']:.0%}",
            f"{mean['rates']:.0%}",
        ]

    headings = [
        "setting",
        "interval holds",
        "levels wide",
        "claims at 90%",
        "of those, wrong",
        "Brier",
    ]
    headings += ["÷ true parameters", "÷ pa-dina", "accuracy: expected / found", "slip, guess held"]
    table(headings, (row(*each) for each in SETTINGS.items()))
    holding = [name for name, each in SETTINGS.items() if each.learners == 28 and each.model_holds]
    pooled = pd.DataFrame(means)[holding].mean(axis=1)
    print(
        f"\nPooled at 28 learners where the model holds: Brier {pooled['brier']:.4f}, "
        f"{pooled['brier'] / pooled['known']:.3f} of that with the true parameters and "
        f"{pooled['brier'] / pooled['pa-dina']:.2f} of pa-dina's."
    )


def guessing(items: int) -> list[str]:
    """The share of cells given a level, in a class that guesses among 4 options, and among 2."""
    given: dict[int, list[float]] = {4: [], 2: []}
    for (options, found), number in product(given.items(), range(CLASSES // 2)):
        world = draw(Setting(items=items, mixed=number % 2 / 2), [SEED, options, number])
        luck = np.random.default_rng([SEED, number]).random(world.answers.shape) < 1 / options
        bank, answers = frames(world._replace(answers=luck.astype(np.int8)))
        found.append(
            (rldm.diagnose(bank.assign(options=options), answers).diagnosis.level > 0).mean()
        )
    return [str(items), *(f"{np.mean(each):.1%}" for each in given.values())]


def easy_and_hard(mean: float) -> list[str]:
    """The share at Apply, when the same learners sit a quiz on levels 1 to 3 and one on 3 to 5."""
    shares = []
    for number in range(CLASSES):
        world, rng = (
            draw(replace(Setting(), mean=mean), [SEED, number]),
            np.random.default_rng(number),
        )
        both = []
        for asked in (1, 2, 3), (3, 4, 5):
            required = worlds.draw_bank(rng, 24, 4, asked)
            required[:4] = 3 * np.eye(4, dtype=np.int8)  # so that both test Apply on every concept
            answers = worlds.draw_answers(
                rng, world.levels, required, *rng.uniform(0.1, 0.3, (2, 24))
            )
            both.append(levels.reached(fit(Problem(required, answers)).on_floors())[:, :, 3].mean())
        shares.append([(world.levels >= 3).mean(), *both])
    return [f"{mean:g}", *(f"{share:.1%}" for share in np.mean(shares, axis=0))]


def sampled(learners: int, items: int, concepts: int) -> list[str]:
    gaps = []
    for number in range(10):
        world = draw(
            replace(Setting(), learners=learners, items=items, concepts=concepts), [SEED, number]
        )
        problem = Problem(world.required, world.answers)
        exact, drawn = (fit(problem, PAPER, budget=budget) for budget in (10**6, 0))
        gaps.append(abs(exact.bands.spread(exact.on_floors() - drawn.on_floors())).mean())
    return [f"{learners:,} × {items} × {concepts}", f"{np.mean(gaps):.4f}"]


if __name__ == "__main__":
    classrooms()
    table(["items, on four concepts", "4 options", "2 options"], map(guessing, (4, 8, 24, 80)))
    table(
        ["mean level", "truly at Apply", "easy quiz", "hard quiz"],
        map(easy_and_hard, (2.0, 3.0, 4.0)),
    )
    sizes = (28, 24, 4), (28, 20, 8), (300, 24, 5), (2000, 24, 5)
    table(["sampled against exact", "paper"], (sampled(*size) for size in sizes))
