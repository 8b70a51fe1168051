"""The largest input that rldm accepts. docs/files.md lists the same figures."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rldm.errors import TooLargeError


class Limits(NamedTuple):
    learners: int = 200_000
    items: int = 1_000
    concepts: int = 60
    quizzes: int = 300
    tags: int = 5_000  # concepts needed, summed over items, that the standard method fits
    answers: int = 50_000_000
    groups: int = 3_000  # schools, classes and subgroups together
    raters: int = 50
    rated_cells: int = 20_000
    upload_megabytes: int = 50
    file_megabytes: int = 250
    unpacked_megabytes: int = 200
    sheet_cells: int = 8_000_000
    text_cells: int = 60_000_000
    lines: int = 12_000_000
    columns: int = 6_100


SAVED_BANKS = 10  # times the items and concepts, that a course may hold with quizzes left out
OWN_COMPUTER = Limits()
# One user's test must leave memory and time for everyone else's.
SHARED = Limits(
    learners=20_000,
    answers=1_200_000,
    upload_megabytes=10,
    unpacked_megabytes=60,
    sheet_cells=2_000_000,
    text_cells=5_000_000,
)

_APPLIED = [OWN_COMPUTER]


def in_force() -> Limits:
    return _APPLIED[-1]


@contextmanager
def applied(limits: Limits) -> Iterator[None]:
    """Put `limits` in force until the block ends, for every thread of the process."""
    _APPLIED.append(limits)
    try:
        yield
    finally:
        _APPLIED.pop()


def require_within(count: float, limit: int, what: str, where: str) -> None:
    """Refuse `count` things of the kind `what` when that is more than `limit`."""
    if count > limit:
        raise TooLargeError(
            f"{where}: {count:,.0f} {what} is more than the limit of {limit:,}. "
            "Split it into smaller parts."
        )
