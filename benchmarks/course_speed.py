"""A course through each interface, for half a term, a year and a year group.

Run as `python -m benchmarks.course_speed`.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import rldm
from benchmarks.common import timed
from benchmarks.courses import SEED, as_files
from benchmarks.dashboard import Client, serving
from benchmarks.interfaces import Times, report
from rldm.simulation.courses import Term, draw_course

SIZES = {
    "28 × 6 × 3": Term(),
    "30 × 40 × 20": Term(learners=30, quizzes=40, concepts=20, gain=0.03, step=0.08),
    "2,000 × 12 × 6": Term(learners=2000, quizzes=12, concepts=6),
}


def measure(term: Term, folder: Path) -> Times:
    items, quizzes = as_files(draw_course(term, SEED))
    before, course, week = folder / "before.rldm", folder / "test.rldm", folder / "week.csv"
    quizzes.pop(date := max(quizzes)).to_csv(week)
    rldm.diagnose(items, quizzes).save(before)

    def adding(add: Callable[[], object]) -> float:
        return timed(lambda: (shutil.copy(before, course), add()))[0]

    command = [sys.executable, "-m", "rldm", "add", str(course), str(week), "--date", str(date)]
    yield "`rldm add`", adding(partial(subprocess.run, command, capture_output=True, check=True))
    yield (
        "Python: add a week, and save",
        adding(lambda: rldm.CourseFile(course).add(week, date=date)),
    )
    seconds, result = timed(lambda: rldm.diagnose(course), 6)
    yield "Python: reopen and fit", seconds
    yield "Python: history", timed(lambda: result.history, 1e-9)[0]
    with serving(folder) as server:
        Client(server.port).go("")
        client = Client(server.port, "test=test")
        yield "Page: open and fit", client.go("class")
        client = Client(server.port, "test=test")
        yield "Page: reopen", client.go("class")
        for tab in "Plan for tomorrow", "Check again", "Progress":
            yield f"Page: class, {tab}", client.tab(tab)
        yield "Page: learner", client.go("learner")
        yield "Page: learner, next", client.click("Next")
        yield (
            "Page: learner, save a comment",
            client.set("A comment for the report", string_value="Good"),
        )
        client.tab("Live check")
        yield "Page: learner, start a live check", client.click("Start the check")
        for page in "questions", "item-bank", "":
            yield f"Page: {page or 'start'}", client.go(page)
        assert not client.errors


if __name__ == "__main__":
    found: dict[str, list[float]] = {}
    for size in SIZES.values():
        with tempfile.TemporaryDirectory() as name:
            for feature, seconds in measure(size, Path(name)):
                found.setdefault(feature, []).append(seconds)
    report("learners × quizzes × concepts", [*SIZES], found)
