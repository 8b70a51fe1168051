"""Work that may take long: its progress bar, and its turn among the other users' work."""

import inspect
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import BoundedSemaphore, RLock

import streamlit as st

from rldm.progress import Progress
from rldm.server import internals

PATIENCE = 0.4  # seconds before a bar appears
REDRAW = 0.15
HEAVY = 1.5  # seconds, after which a job needs a turn to go on
TURN = 5.0  # seconds, after which it lets those who wait go first
TURNS = BoundedSemaphore(1)  # a fit uses every core
PAGE_WAIT = 2.0  # seconds, after which a page goes ahead without its turn
_PAGES = RLock()


@contextmanager
def one_page_at_a_time() -> Iterator[None]:
    """Side by side, pages take far longer: after each NumPy call, one waits for the interpreter."""
    _PAGES.acquire(timeout=PAGE_WAIT)
    try:
        yield
    finally:
        _let_other_pages_run()


def _let_other_pages_run() -> None:
    with suppress(RuntimeError):  # this thread does not have the turn
        _PAGES.release()


@contextmanager
def working() -> Iterator[Progress]:
    """Progress that shows as a bar once the work has proved long. Short work never waits."""
    started, drawn, turn_from, bar = time.monotonic(), 0.0, None, None
    on_page = internals.is_page_thread()

    def draw(done: float, doing: str) -> None:
        nonlocal drawn, bar
        if on_page:
            bar, drawn = (bar or st).progress(min(done, 1.0), f"{doing}…"), time.monotonic()

    def report(done: float, doing: str) -> None:
        nonlocal turn_from
        now = time.monotonic()
        if now > started + PATIENCE:
            _let_other_pages_run()
        if turn_from is not None and now > turn_from + TURN:
            TURNS.release()
            turn_from = None
            time.sleep(0.01)
        if turn_from is None and now > started + HEAVY:
            while not TURNS.acquire(timeout=0.5):
                draw(done, "Waiting for someone else's work to finish")
            turn_from = time.monotonic()
        if now > started + PATIENCE and now > drawn + REDRAW:
            draw(done, doing)

    try:
        yield report
    finally:
        if turn_from is not None:
            TURNS.release()
        if bar is not None:
            bar.empty()


def run[Value](compute: Callable[..., Value], *arguments: object) -> Value:
    """`compute(*arguments)`, with a progress bar if it takes `progress`."""
    if "progress" not in inspect.signature(compute).parameters:
        return compute(*arguments)
    with working() as progress:
        return compute(*arguments, progress=progress)
