"""Plain values in and out of JSON."""

import datetime
import json
from collections.abc import Iterable
from typing import Any


def _plain(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime.date) else value.item()


def as_json(value: object) -> bytes:
    return json.dumps(value, allow_nan=False, default=_plain).encode()


def checked(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind}, but got {type(value)}")
    return value


def texts(values: Iterable[Any]) -> tuple[str, ...]:
    return tuple(checked(value, str) for value in values)


def date_from(text: str | None) -> datetime.date | None:
    return None if text is None else datetime.date.fromisoformat(text)
