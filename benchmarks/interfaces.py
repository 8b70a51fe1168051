"""Every feature through each interface that offers it, for a class, a year group and a district."""

import compileall
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import rldm
from benchmarks.classrooms import six_level_test
from benchmarks.common import duration, frames, table, timed
from benchmarks.dashboard import Client, serving
from rldm.analysis.adaptive.follow_up import follow_up
from rldm.reports.table_files import workbook_bytes
from rldm.storage.library import Library
from rldm.storage.undo import Kept

SEED = 20271
CLICK = 0.3  # seconds, past which a click is listed by itself
SIZES = {"class": (30, 25, 4), "year group": (300, 40, 8), "district": (20_000, 60, 12)}
SPARE = 12  # items in the bank that the test did not use
PRINTED = 1000  # learners at most, in the reports
type Times = Iterator[tuple[str, float]]
TABS = {
    "class": ["Spread of levels", "Plan for tomorrow", "Check again", "Scores", "Progress"],
    "learner": ["Live check"],
    "questions": ["Tag the questions", "Misconceptions", "Slip and guess"],
    "reports": [],
    "item-bank": ["Coverage", "What can this test tell?"],
    "raters": [],
    "groups": [],
    "evidence": ["Fit", "Method and calibration"],
    "try-it": [],
    "guide": [],
}


def write_inputs(folder: Path, learners: int, items: int, concepts: int) -> None:
    bank, answers = frames(six_level_test(learners, items + SPARE, concepts, SEED))
    answers = answers.iloc[:, :items].assign(
        **{"class": [f"C{row // 30}" for row in range(learners)]}
    )
    bank.to_csv(folder / "bank.csv")
    answers.to_csv(folder / "results.csv")
    answers[:PRINTED].to_csv(folder / "printed.csv")
    (folder / "results.xlsx").write_bytes(workbook_bytes({"Results": answers.reset_index()}))
    tags = bank.melt(var_name="concept", value_name="level", ignore_index=False).query("level > 0")
    noise = np.random.default_rng(SEED).integers(-1, 2, (3, len(tags)))
    ratings = (
        tags.assign(rater=f"R{at}", level=(tags["level"] + each).clip(1, 6))
        for at, each in enumerate(noise)
    )
    pd.concat(ratings).to_csv(folder / "ratings.csv")


def api(folder: Path) -> Times:
    files = folder / "bank.csv", folder / "results.csv"
    seconds, result = timed(lambda: rldm.diagnose(*files))
    yield "Python: diagnose", seconds
    result.write(folder / "fit")
    Library(folder / "home").save("test", Kept(result.assessment), None)
    printed = rldm.diagnose(files[0], folder / "printed.csv")
    learner, view = result.diagnosis.learners[0], result.view
    jobs: dict[str, Callable[[], object]] = {
        "read CSV": lambda: rldm.check(*files).scored,
        "read xlsx": lambda: rldm.check(files[0], folder / "results.xlsx").scored,
        "score with a calibration": lambda: rldm.diagnose(*files, calibration=result.calibration),
        "all the tables, as files": lambda: replace(result).files(),
        "PDF reports (1,000 learners at most)": lambda: printed.write_reports(folder / "out"),
        "HTML reports (the same)": lambda: printed.write_reports(folder / "out", "html"),
        "workbook (the same)": lambda: printed.write_reports(folder / "out", "xlsx"),
        "next_items": lambda: result.next_items(learner),
        "follow-up questions for a class": lambda: follow_up(view, view.by_name[:30]),
        "tag check": lambda: rldm.tag_check(result.diagnosis),
        "save": lambda: result.save(folder / "test.rldm"),
    }
    for name, job in jobs.items():
        yield f"Python: {name}", timed(job, 0.5)[0]


def commands(folder: Path) -> Times:
    compileall.compile_dir(Path(rldm.__file__).parent, quiet=1)  # as pip does
    bare = [sys.executable, "-c", "import pandas, scipy.linalg, scipy.sparse, scipy.special"]
    yield "importing pandas and SciPy", timed(partial(subprocess.run, bare, check=True), 3)[0]
    for line in (
        "--help",
        "check bank.csv results.csv",
        "questions results.csv --out out",
        "diagnose bank.csv results.csv --out out",
        "reports bank.csv printed.csv --out out",
        "reports bank.csv printed.csv --out out --by-class",
        "compare bank.csv results.csv --out out",
        "agreement ratings.csv --out out",
    ):
        command = [sys.executable, "-m", "rldm", *line.split()]
        seconds, _ = timed(
            partial(subprocess.run, command, cwd=folder, capture_output=True, check=True), 3
        )
        yield f"`rldm {line.split()[0]}{' --by-class' * line.endswith('class')}`", seconds


def pages(folder: Path) -> Times:
    start = time.perf_counter()
    with serving(folder / "home") as server:
        first = Client(server.port)
        first.go("")
        yield "Page: Start, from launch", time.perf_counter() - start
        client = Client(server.port, "test=test")
        yield "Page: open and fit", client.go("class")
        client = Client(server.port, "test=test")
        yield "Page: reopen", client.go("class")
        for page, tabs in TABS.items():
            yield f"Page: {page}", client.go(page)
            if page == "learner":
                yield "Page: learner, next", client.click("Next")
                yield (
                    "Page: learner, save a comment",
                    client.set("A comment for the report", string_value="Good"),
                )
            for tab in tabs:
                yield f"Page: {page}, {tab}", client.tab(tab)
            if page == "learner":
                yield "Page: learner, start the check", client.click("Start the check")
        client.go("simulation")
        yield "Page: simulation, default run", client.click("Run the simulation")
        assert not client.errors


def report(corner: str, sizes: list[str], found: dict[str, list[float]]) -> None:
    """Quick clicks share a row, as the connection takes most of their time."""
    quick = [name for name, own in found.items() if name.startswith("Page") and max(own) < CLICK]
    slowest = np.max([found.pop(name) for name in quick], axis=0).tolist()
    found[f"Page: the slowest of {len(quick)} other clicks"] = slowest
    table([corner, *sizes], ([name, *map(duration, own)] for name, own in found.items()))


if __name__ == "__main__":
    found: dict[str, list[float]] = {}
    sizes = sys.argv[1:] or list(SIZES)
    for size in sizes:
        with tempfile.TemporaryDirectory() as name:
            write_inputs(Path(name), *SIZES[size])
            for interface in api, commands, pages:
                for feature, seconds in interface(Path(name)):
                    found.setdefault(feature, []).append(seconds)
    report("feature", sizes, found)
