"""Which level of thinking each learner has shown, how sure that is, and what to teach next.

Names load on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rldm.errors import ChoiceNeededError as ChoiceNeededError
from rldm.errors import RldmError as RldmError
from rldm.errors import TooLargeError as TooLargeError

if TYPE_CHECKING:
    from rldm.analysis.bank.adjudication import adjudicated as adjudicated
    from rldm.analysis.bank.adjudication import disagreements as disagreements
    from rldm.analysis.bank.agreement import agreement as agreement
    from rldm.analysis.bank.planning import coverage as coverage
    from rldm.analysis.bank.planning import entangled as entangled
    from rldm.analysis.bank.planning import gates as gates
    from rldm.analysis.bank.planning import outlook as outlook
    from rldm.analysis.bank.validity import validity as validity
    from rldm.analysis.fit.model_fit import leave_out as leave_out
    from rldm.analysis.fit.model_fit import model_fit as model_fit
    from rldm.analysis.fit.sharpness import sharpness as sharpness
    from rldm.analysis.items.flags import flags as flags
    from rldm.analysis.items.tag_check import tag_check as tag_check
    from rldm.api import check as check
    from rldm.api import compare as compare
    from rldm.api import diagnose as diagnose
    from rldm.api import live_check as live_check
    from rldm.api import read_bank as read_bank
    from rldm.model.ratings import Decision as Decision
    from rldm.readers.ratings import read_ratings as read_ratings
    from rldm.result import Result as Result
    from rldm.simulation.study import Protocol as Protocol
    from rldm.simulation.study import run_study as run_study

_NAMES = {
    "analysis.bank.adjudication": "adjudicated disagreements",
    "analysis.bank.agreement": "agreement",
    "analysis.items.flags": "flags",
    "analysis.fit.model_fit": "leave_out model_fit",
    "analysis.bank.planning": "coverage entangled gates outlook",
    "simulation.study": "Protocol run_study",
    "analysis.fit.sharpness": "sharpness",
    "analysis.items.tag_check": "tag_check",
    "analysis.bank.validity": "validity",
    "api": "check compare diagnose live_check read_bank",
    "model.ratings": "Decision",
    "readers.ratings": "read_ratings",
    "result": "Result",
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rldm' has no attribute {name!r}")
    return getattr(import_module(f"rldm.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, "ChoiceNeededError", "RldmError", "TooLargeError"]
