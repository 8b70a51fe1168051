"""Work that may take long."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from rldm.progress import Progress

PATIENCE = 0.4  # seconds before a bar appears
REDRAW = 0.15


@contextmanager
def working() -> Iterator[Progress]:
    """Progress that shows as a bar once the work has proved long."""
    due, bar = time.monotonic() + PATIENCE, None

    def report(done: float, doing: str) -> None:
        nonlocal due, bar
        if time.monotonic() >= due:
            bar = (bar or st).progress(min(done, 1.0), f"{doing}…")
            due = time.monotonic() + REDRAW

    try:
        yield report
    finally:
        if bar is not None:
            bar.empty()
