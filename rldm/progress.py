"""How long work tells its caller where it is."""

from collections.abc import Callable

type Progress = Callable[[float, str], None]
"""Called with the share of the work done, from 0 to 1, and what is being done."""


def silent(done: float, doing: str) -> None:
    """Report progress to nobody."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Progress for one stage, which takes the whole from `start` to `end`."""
    return lambda done, doing: progress(start + (end - start) * done, doing)
