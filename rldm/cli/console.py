"""What the commands print."""

import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rldm.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a name must not steer the terminal
PATIENCE = 0.8  # seconds before progress is shown
LOG_EVERY = 5.0  # seconds, where there is no terminal to redraw


def tell(*lines: str) -> None:
    for line in lines:
        print(_CONTROL.sub("\ufffd", line), flush=True)


def warn(lines: Iterable[str], kind: str = "Note") -> None:
    for line in lines:
        print(f"{kind}: {_CONTROL.sub(chr(0xFFFD), line)}", file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Progress on standard error, once the work has proved long."""
    due, bar = time.monotonic() + PATIENCE, None

    def report(done: float, doing: str) -> None:
        nonlocal due, bar
        if time.monotonic() < due:
            return
        if not sys.stderr.isatty():
            print(f"{doing}: {done:.0%}", file=sys.stderr, flush=True)
            due = time.monotonic() + LOG_EVERY
            return
        if bar is None:
            from rich import console, progress

            bar = progress.Progress(console=console.Console(stderr=True), transient=True)
            bar.add_task(doing, total=1)
            bar.start()
        bar.update(bar.task_ids[0], completed=done, description=doing)

    try:
        yield report
    finally:
        if bar is not None:
            bar.stop()


def show(table: pd.DataFrame) -> None:
    tell(table.round(3).astype("string").fillna("").to_string(index=False, max_cols=30))
