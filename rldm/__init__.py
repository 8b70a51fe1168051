"""Which level of thinking each learner has shown, how sure that is, and what to teach next.

Names load on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rldm.errors import ChoiceNeededError, RldmError, TooLargeError

if TYPE_CHECKING:
    from rldm.api import Result, check, diagnose, read_bank

_HOMES = {
    "Result": "rldm.api",
    "check": "rldm.api",
    "diagnose": "rldm.api",
    "read_bank": "rldm.api",
}
__all__ = [
    "ChoiceNeededError",
    "Result",
    "RldmError",
    "TooLargeError",
    "check",
    "diagnose",
    "read_bank",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rldm' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
