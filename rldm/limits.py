"""The largest input that rldm accepts. docs/files.md lists the same figures."""

from rldm.errors import TooLargeError

LEARNERS = 200_000
ITEMS = 1_000
CONCEPTS = 60
TAGS = 5_000  # concepts needed, summed over items, that the standard method fits
ANSWERS = 50_000_000
RATERS = 50
RATED_CELLS = 20_000
UPLOAD_MEGABYTES = 50
FILE_MEGABYTES = 250
UNPACKED_MEGABYTES = 200
SHEET_CELLS = 8_000_000
TEXT_CELLS = 60_000_000
LINES = 12_000_000
COLUMNS = 6_100
SHARED = {
    "LEARNERS": 20_000,
    "ANSWERS": 1_200_000,
    "UPLOAD_MEGABYTES": 10,
    "UNPACKED_MEGABYTES": 60,
    "SHEET_CELLS": 2_000_000,
    "TEXT_CELLS": 5_000_000,
}


def require_within(count: float, limit: int, what: str, where: str) -> None:
    """Refuse `count` things of the kind `what` when that is more than `limit`."""
    if count > limit:
        raise TooLargeError(
            f"{where}: {count:,.0f} {what} is more than the limit of {limit:,}. "
            "Split it into smaller parts."
        )


def tighten_for_sharing() -> None:
    """On a shared server, one user's test must leave room for everyone else's."""
    globals().update(SHARED)
