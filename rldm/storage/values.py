"""Plain values in and out of JSON."""

import json
from typing import Any


def as_json(value: object) -> bytes:
    return json.dumps(value, allow_nan=False, default=lambda number: number.item()).encode()


def checked(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind}, but got {type(value)}")
    return value
