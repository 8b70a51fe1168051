"""Where input comes from: a path, uploaded bytes, or a DataFrame."""

import os
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from rldm import limits
from rldm.errors import RldmError


class Source(NamedTuple):
    name: str  # for messages
    content: bytes | pd.DataFrame


type Input = str | os.PathLike[str] | pd.DataFrame | Source


def as_source(given: Input, table_name: str = "The table") -> Source:
    if isinstance(given, Source):
        return given
    if isinstance(given, pd.DataFrame):
        return Source(table_name, given)
    if not isinstance(given, str | os.PathLike):
        raise RldmError(
            f"{table_name}: expected a path or a DataFrame, not {type(given).__name__}."
        )
    return Source(Path(given).name, read_bytes(Path(given)))


def read_bytes(path: Path) -> bytes:
    try:
        megabytes = path.stat().st_size / 1e6
        limits.require_within(megabytes, limits.in_force().file_megabytes, "megabytes", path.name)
        return path.read_bytes()
    except OSError as error:
        raise RldmError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
