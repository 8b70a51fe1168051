"""The paper's simulation (5.2), beside the best that any rule could do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.engine import cores, levels
from rldm.engine.bands import LEVELS, TOP_LEVEL
from rldm.errors import RldmError
from rldm.model.bank import Item, ItemBank
from rldm.model.course import Course
from rldm.model.diagnosing import diagnose
from rldm.model.diagnosis import Diagnosis
from rldm.model.responses import Responses, Roster, require_size
from rldm.progress import Progress, part_of, silent
from rldm.simulation import worlds
from rldm.simulation.ceiling import ceiling
from rldm.simulation.worlds import World

MEAN_LEVEL, LEVEL_VARIANCE = 2.0, 3.0
NOISE_SHAPE = 1, 2  # the Beta with the mean and spread of the true values in the paper's Table 3
ALMOST_NOBODY = 0.01  # of learners master the item
BINS = 10
LONG = 300_000  # learners × items × concepts


@dataclass(frozen=True)
class Protocol:
    """The defaults are the paper's."""

    learners: int = 20_000
    items: int = 20
    concepts: int = 5
    noise_low: float = 0.1
    noise_high: float = 0.4
    correlation: float = 0.0
    repetitions: int = 100
    seed: int = 0

    def __post_init__(self) -> None:
        require_size(self.learners, self.items, "The simulation")
        if (
            min(self.learners - 4, self.items - 1, self.concepts, self.repetitions, self.seed + 1)
            < 1
        ):
            raise RldmError(
                "A simulation needs 5 learners, 2 items, 1 concept and 1 repetition or more."
            )
        if not 0.005 <= self.noise_low <= self.noise_high <= 0.5:
            raise RldmError("Slip and guess need a range, from low to high, within 0.005 to 0.5.")
        if not 0 <= self.correlation <= 0.95:
            raise RldmError("The correlation between concepts lies from 0 to 0.95.")

    def world(self, repetition: int) -> World:
        """Required and true levels are both normal, rounded and kept in 0..6."""
        rng, spread = np.random.default_rng([self.seed, repetition]), np.sqrt(LEVEL_VARIANCE)
        required = np.zeros((self.items, self.concepts), dtype=np.int8)
        while (again := ~required.any(axis=1, keepdims=True) | ~required.any(axis=0)).any():
            required[again] = np.rint(rng.normal(MEAN_LEVEL, spread, again.sum())).clip(
                0, TOP_LEVEL
            )
        slip, guess = self.noise_low + (self.noise_high - self.noise_low) * rng.beta(
            *NOISE_SHAPE, (2, self.items)
        )
        thresholds = worlds.normal_thresholds(np.full(self.concepts, MEAN_LEVEL), spread)
        return worlds.draw_world(
            rng, required, self.learners, thresholds, self.correlation, slip, guess
        )


class Study(NamedTuple):
    summary: pd.DataFrame  # a row for each method, and one for the ceiling
    items: pd.DataFrame  # true against estimated slip and guess, in every repetition
    calibration: pd.DataFrame  # claims of having reached a level, by stated probability
    unmastered: float  # items in a repetition that almost nobody masters


def as_course(
    world: World, title: str = "Simulated class (invented)", with_truth: bool = True
) -> Course:
    learners, (items, concepts) = len(world.answers), world.required.shape
    ids = [f"invented-{number:0{len(str(learners))}}" for number in range(1, learners + 1)]
    questions = [f"Q{number:0{len(str(items))}}" for number in range(1, items + 1)]
    names = tuple(f"Concept {number}" for number in range(1, concepts + 1))
    bank = ItemBank(tuple(map(Item, questions)), names, world.required)
    cells = np.ndenumerate(world.levels) if with_truth else ()
    truth = {(ids[row], names[column]): int(level) for (row, column), level in cells}
    responses = Responses.scored(Roster.of(ids), questions, world.answers)
    return Course.of_test(bank, responses, title=title, truth=truth)


def _figures(world: World, diagnosis: Diagnosis) -> dict[str, float]:
    (low, high), true = diagnosis.interval, world.levels
    bands = diagnosis.bands.floor_of[np.arange(true.shape[1]), true]
    return {
        "pmr": (diagnosis.level == true).all(axis=1).mean(),
        "aamr": (diagnosis.level == true).mean(),
        "band_accuracy": (diagnosis.floor == bands).mean(),
        "coverage": ((low <= true) & (true <= high)).mean(),
    }


def _repeat(
    protocol: Protocol, repetition: int, methods: Sequence[str], progress: Progress = silent
) -> tuple[pd.DataFrame, ...]:
    world = protocol.world(repetition)
    test, (guess, master) = as_course(world, with_truth=False), world.rates
    masters = worlds.meets_needs(world.levels, world.required).mean(axis=0)
    rows, items, claims = [], [], []
    for at, method in enumerate(methods):
        course = Course(test.bank, test.quizzes, method=method, seed=protocol.seed)
        found = diagnose(course, part_of(progress, at / len(methods), (at + 1) / len(methods)))
        rows.append({"method": method} | _figures(world, found))
        columns = {
            "slip": 1 - master,
            "slip_estimate": found.rates.slip,
            "guess": guess,
            "guess_estimate": found.rates.guess,
        }
        items.append(
            pd.DataFrame(
                {
                    "repetition": repetition + 1,
                    "method": method,
                    "item": test.bank.ids,
                    "masters": masters,
                }
                | columns
            )
        )
        tested = found.bands.is_floor & (LEVELS > 0)
        stated, true = (
            levels.reached(found.on_floors)[:, tested].ravel(),
            (world.levels[:, :, None] >= LEVELS)[:, tested].ravel(),
        )
        place = (stated * BINS).astype(int).clip(0, BINS - 1)
        sums = {
            name: np.bincount(place, each, BINS)
            for name, each in (("claims", None), ("stated", stated), ("true", true))
        }
        claims.append(pd.DataFrame({"method": method, "bin": range(BINS)} | sums))
    pmr, aamr = ceiling(world)
    rows.append({"method": "ceiling", "pmr": pmr, "aamr": aamr})
    return pd.DataFrame(rows), pd.concat(items), pd.concat(claims)


def run_study(
    protocol: Protocol, methods: Sequence[str] = ("paper", "standard"), progress: Progress = silent
) -> Study:
    parts, count = [], protocol.repetitions

    def telling(at: int) -> tuple[pd.DataFrame, ...]:
        return _repeat(protocol, at, methods, part_of(progress, at / count, (at + 1) / count))

    # A long fit fills the cores by itself, and on this thread it can report and be stopped.
    is_long = protocol.learners * protocol.items * protocol.concepts > LONG or protocol.concepts > 6
    with cores.serial_blas():
        side_by_side = cores.each(lambda at: _repeat(protocol, at, methods), range(count))
        for part in map(telling, range(count)) if is_long else side_by_side:
            parts.append(part)
            progress(len(parts) / count, "Simulating")
    rows, items, claims = (pd.concat(each, ignore_index=True) for each in zip(*parts, strict=True))
    slip, guess = ((items[f"{rate}_estimate"] - items[rate]).abs() for rate in ("slip", "guess"))
    mastered = items["masters"] >= ALMOST_NOBODY
    errors = {
        "slip_mae": slip,
        "guess_mae": guess,
        "slip_mse": slip**2,
        "guess_mse": guess**2,
        "slip_mae_mastered": slip.where(mastered),
    }
    by_method = pd.DataFrame(errors).groupby(items["method"]).mean()
    summary = rows.groupby("method", sort=False).mean().join(by_method).reset_index()
    sums = claims.groupby(["method", "bin"], sort=False).sum().query("claims > 0")
    calibration = sums.assign(
        stated=sums["stated"] / sums["claims"], true=sums["true"] / sums["claims"]
    )
    return Study(
        summary,
        items,
        calibration.reset_index().drop(columns="bin"),
        float((~mastered).mean() * protocol.items),
    )
