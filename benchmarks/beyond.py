"""Beyond the paper: partial credit, and the adaptive check."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import rldm
from benchmarks.common import duration, table, timed
from benchmarks.staff import bank_of
from rldm.analysis.adaptive import live_check
from rldm.analysis.adaptive.selection import ItemSelector
from rldm.engine import levels
from rldm.engine.arrays import EMPTY, Floats
from rldm.engine.fit import fit
from rldm.engine.methods import STANDARD
from rldm.engine.records import Problem
from rldm.model.calibration import Calibration
from rldm.simulation import worlds
from rldm.simulation.study import LEVEL_VARIANCE, MEAN_LEVEL, NOISE_SHAPE
from rldm.simulation.worlds import World

SEED = 20270
CLASSES = 100
STEPS = 3


def stepped_test(seed: int, learners: int) -> tuple[World, pd.DataFrame, pd.DataFrame]:
    """Twelve questions on three concepts, each of three marks at rising levels."""
    rng = np.random.default_rng([SEED, seed])
    asked = np.concatenate(
        [np.sort(rng.choice(np.arange(1, 6), STEPS, replace=False)) for _ in range(12)]
    )
    required = np.eye(3, dtype=np.int8)[np.arange(36) // STEPS % 3] * asked[:, None].astype(np.int8)
    thresholds = worlds.normal_thresholds(np.full(3, 3.0), 1.6)
    slip, guess = rng.uniform(0.05, 0.2, (2, 36))
    world = worlds.draw_world(rng, required, learners, thresholds, 0.6, slip, guess)
    questions = [f"Q{number:02}" for number in range(12)]
    bank = pd.DataFrame(
        required, pd.Index(np.repeat(questions, STEPS), name="item"), ["A", "B", "C"]
    )
    marks = world.answers.reshape(learners, 12, STEPS).cumprod(axis=2).sum(axis=2)
    return (
        world,
        bank.assign(step=[1, 2, 3] * 12, points=STEPS),
        pd.DataFrame(marks, columns=questions),
    )


def partial_credit() -> list[list[str]]:
    found: dict[str, list[list[float]]] = {"all or nothing": [], "steps": []}
    for seed in range(CLASSES):
        world, bank, marks = stepped_test(seed, 28)
        for name, items in (
            ("all or nothing", bank[bank["step"] == STEPS].drop(columns="step")),
            ("steps", bank),
        ):
            diagnosis, true = rldm.diagnose(items, marks).diagnosis, world.levels.clip(max=5)
            (low, high), apart = diagnosis.interval, abs(diagnosis.level - true)
            found[name].append([(apart == 0).mean(), apart.mean(), (high - low + 1).mean()])
    means = {name: np.mean(each, axis=0) for name, each in found.items()}
    return [
        [name, f"{right:.0%}", f"{apart:.2f}", f"{width:.1f}"]
        for name, (right, apart, width) in means.items()
    ]


def sequential_dina() -> list[list[str]]:
    _, bank, marks = stepped_test(0, 2000)
    ours = rldm.diagnose(bank, marks, "pa-dina").summary["loglik"]
    with tempfile.TemporaryDirectory() as folder:
        bank.drop(columns="points").to_csv(Path(folder, "bank.csv"))
        marks.to_csv(Path(folder, "marks.csv"), index=False)
        command = [
            os.environ.get("RSCRIPT_GDINA", "Rscript"),
            str(Path(__file__).with_name("sequential.R")),
        ]
        try:
            theirs = subprocess.check_output(command, cwd=folder, text=True).split()[-1]
        except OSError, subprocess.CalledProcessError:
            theirs = "did not run"
    return [["rldm, pa-dina with steps", f"{ours:.3f}"], ["GDINA, sequential DINA", theirs]]


def adaptive_world(learners: int, seed: int, shape: tuple[int, int] = NOISE_SHAPE) -> World:
    """The paper's learners and noise, and 20 items for each concept and level."""
    required = np.kron(np.eye(5, dtype=np.int8), np.arange(1, 7, dtype=np.int8).repeat(20)[:, None])
    slip, guess = 0.1 + 0.3 * np.random.default_rng(SEED).beta(*shape, (2, len(required)))
    thresholds = worlds.normal_thresholds(np.full(5, MEAN_LEVEL), np.sqrt(LEVEL_VARIANCE))
    return worlds.draw_world(
        np.random.default_rng([SEED, seed]), required, learners, thresholds, 0, slip, guess
    )


def examine(selector: ItemSelector, world: World, sure: float, length: int) -> Floats:
    """Every learner's live check at once: the answers that each was asked for."""
    shares, going = np.full(world.answers.shape, np.nan, np.float32), np.arange(len(world.answers))
    for _ in range(length):
        items = live_check.best_next(selector, shares[going])
        on = (live_check.sureness(selector.score(shares[going])) < sure) & (items >= 0)
        going, items = going[on], items[on]
        shares[going, items] = world.answers[going, items]
        if not len(going):
            break
    return shares


def outcome(name: str, selector: ItemSelector, shares: Floats, world: World) -> list[str]:
    hardest = levels.highest(levels.answers_at(shares == 1, world.required))
    right = np.minimum(selector.score(shares).levels(), hardest) == world.levels
    return [
        name,
        f"{(shares >= 0).sum(axis=1).mean():.1f}",
        f"{right.all(axis=1).mean():.1%}",
        f"{right.mean():.1%}",
    ]


def adaptive() -> list[list[str]]:
    world, sample = adaptive_world(1000, 1), adaptive_world(3000, 2)
    bank, rng = bank_of(world.required), np.random.default_rng(SEED)
    booklets = np.where(rng.random(sample.answers.shape) < 1 / 6, sample.answers, EMPTY)
    estimated = fit(Problem(world.required, booklets)).parameters
    known, learnt = (
        ItemSelector.of(bank, Calibration(STANDARD, bank, each, 0))
        for each in (world.truth, estimated)
    )
    order = rng.random(world.answers.shape).argsort(axis=1)
    runs = {
        "chosen, 40 each": (known, examine(known, world, 1, 40)),
        "chosen, 60 each": (known, examine(known, world, 1, 60)),
        "chosen, until 85% sure (at most 90)": (
            known,
            examine(known, world, live_check.SURE, live_check.LENGTH),
        ),
        "the same, calibrated on 3,000 learners × 100 items": (
            learnt,
            examine(learnt, world, live_check.SURE, live_check.LENGTH),
        ),
    }
    runs |= {
        f"random, {count} each": (known, np.where(order < count, world.answers, np.nan))
        for count in (60, 200, 250, 300)
    }
    rows = [outcome(name, *run, world) for name, run in runs.items()]
    for name, shape in ("flat", (1, 1)), ("bell-shaped", (2, 2)):
        other = adaptive_world(1000, 1, shape)
        selector = ItemSelector.of(bank, Calibration(STANDARD, bank, other.truth, 0))
        rows.append(
            outcome(
                f"chosen, until 85% sure, with {name} noise",
                selector,
                examine(selector, other, live_check.SURE, live_check.LENGTH),
                other,
            )
        )
    check = live_check.LiveCheck.begin(known)
    print(
        f"\nChoosing a question takes {duration(timed(lambda: check.answer(True).next_item)[0])}."
    )
    return rows


if __name__ == "__main__":
    table(["scoring", "right level", "levels off", "levels wide"], partial_credit())
    table(["2,000 learners, 12 questions of 3 marks", "log-likelihood"], sequential_dina())
    table(["questions", "mean number", "PMR", "AAMR"], adaptive())
