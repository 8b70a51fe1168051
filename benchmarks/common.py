"""What the benchmarks share: timing, tables, and the public data sets."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from rldm.engine.simulate import World

Value = TypeVar("Value")
# A folder for each data set, with items.csv and responses.csv. They are not part of the project.
DATA = Path(os.environ.get("RLDM_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))


def timed(work: Callable[[], Value], seconds: float = 1.5) -> tuple[float, Value]:
    """The median time of as many runs as fit into `seconds`, and the last result."""
    times: list[float] = []
    while sum(times) < seconds and len(times) < 31:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return float(np.median(times)), result


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def table(headings: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Print Markdown, a row as soon as it is known."""
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def data_set(name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    items, responses = (
        pd.read_csv(DATA / name / f"{part}.csv", index_col=0) for part in ("items", "responses")
    )
    return items, responses


def data_sets() -> list[str]:
    return sorted(path.parent.name for path in DATA.glob("*/responses.csv"))


def frames(world: World) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A simulated test as a user would hold it."""
    items = pd.Index([f"Q{row + 1:03}" for row in range(len(world.required))], name="item")
    concepts = [f"Concept {column + 1:02}" for column in range(world.required.shape[1])]
    learners = pd.Index([f"L{row:06}" for row in range(len(world.answers))], name="learner")
    answers = pd.DataFrame(world.answers, learners, list(items))
    answers = answers.where(answers >= 0) if world.answers.min() < 0 else answers
    return pd.DataFrame(world.required, items, concepts), answers
