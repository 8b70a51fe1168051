"""The one way in which results are remembered.

A result is kept for as long as its function's arguments stay the same, so a remembered function
reads nothing else. A memory belongs to one session or to one value, and ends with it: users share
none.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate

import numpy as np


def _comparable(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """Arrays by their content. Anything else compares as it does: frozen values by identity."""
    return tuple(
        (each.dtype, each.shape, each.tobytes()) if isinstance(each, np.ndarray) else each
        for each in arguments
    )


class Memory:
    """The last result in each slot, with the arguments that gave it."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[tuple[Any, ...], Any]] = {}

    def __reduce__(self) -> tuple[type[Memory], tuple[()]]:
        """A value is pickled without what it remembers."""
        return Memory, ()

    def has(self, slot: Hashable, arguments: tuple[Any, ...]) -> bool:
        return slot in self._kept and self._kept[slot][0] == _comparable(arguments)

    def recall[Value](
        self, slot: Hashable, arguments: tuple[Any, ...], compute: Callable[[], Value]
    ) -> Value:
        if not self.has(slot, arguments):
            self.forget(slot)  # first, so that two large results are never held at once
            self._kept[slot] = _comparable(arguments), compute()
        return self._kept[slot][1]

    def forget(self, slot: Hashable) -> None:
        self._kept.pop(slot, None)


def remembered[Owner, **Rest, Value](
    function: Callable[Concatenate[Owner, Rest], Value],
) -> Callable[Concatenate[Owner, Rest], Value]:
    """Keep the last result in the first argument, a frozen value. Callers must not change it."""

    @wraps(function)
    def recalling(owner: Owner, /, *rest: Rest.args, **named: Rest.kwargs) -> Value:
        memory: Memory = owner.__dict__.setdefault("_memory", Memory())
        arguments = *rest, *named, *named.values()
        return memory.recall(function, arguments, lambda: function(owner, *rest, **named))

    return recalling
