"""What the benchmarks share: timing, tables, and the public data sets."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from rldm.simulation.worlds import World

# A folder for each data set, with items.csv and responses.csv. They are not part of the project.
DATA = Path(os.environ.get("RLDM_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
SIMULATED = {"pgdina"}


def timed[Value](work: Callable[[], Value], seconds: float = 1.5) -> tuple[float, Value]:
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


def real_sets() -> dict[str, tuple[pd.DataFrame, pd.DataFrame]]:
    """Every set of real answers, as one test.

    A course's quizzes are joined, and a test without tags is taken to be on one concept.
    """
    found = {name: data_set(name) for name in data_sets() if name not in SIMULATED}
    for folder in sorted(DATA.glob("*/")):
        tables = {
            path.stem: pd.read_csv(path, index_col=0) for path in sorted(folder.glob("*.csv"))
        }
        if dated := [each for name, each in tables.items() if name.startswith(("quiz", "block"))]:
            found[folder.name] = tables["items"], pd.concat(dated).groupby(level=0).first()
        elif "scored" in tables or "key" in tables:
            # The last column of a scored table is the learner's group.
            answers = (
                tables["scored"].iloc[:, :-1]
                if "scored" in tables
                else tables["options"].eq(tables["key"]["key"]).astype(int)
            )
            found[folder.name] = pd.DataFrame({"All": 1}, answers.columns.rename("item")), answers
    return found


def frames(world: World) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A simulated test as a user would hold it."""
    items = pd.Index([f"Q{row + 1:03}" for row in range(len(world.required))], name="item")
    concepts = [f"Concept {column + 1:02}" for column in range(world.required.shape[1])]
    learners = pd.Index([f"L{row:06}" for row in range(len(world.answers))], name="learner")
    answers = pd.DataFrame(world.answers, learners, list(items))
    answers = answers.where(answers >= 0) if world.answers.min() < 0 else answers
    return pd.DataFrame(world.required, items, concepts), answers
