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
    from rldm.analysis.bank.coverage import coverage as coverage
    from rldm.analysis.bank.coverage import gates as gates
    from rldm.analysis.fit.sharpness import sharpness as sharpness
    from rldm.analysis.items.leave_out import leave_out as leave_out
    from rldm.api import check as check
    from rldm.api import compare as compare
    from rldm.api import diagnose as diagnose
    from rldm.api import live_check as live_check
    from rldm.api import questions as questions
    from rldm.api import read_bank as read_bank
    from rldm.course_file import CourseFile as CourseFile
    from rldm.model.ratings import Decision as Decision
    from rldm.readers.ratings import read_ratings as read_ratings
    from rldm.reports.group_tables import fairness as fairness
    from rldm.result import Result as Result
    from rldm.sentences.bank import entangled as entangled
    from rldm.sentences.bank import outlook as outlook
    from rldm.sentences.bank import validity as validity
    from rldm.sentences.fit import added_value as added_value
    from rldm.sentences.fit import model_fit as model_fit
    from rldm.sentences.items import flags as flags
    from rldm.sentences.items import tag_check as tag_check
    from rldm.sentences.raters import agreement as agreement
    from rldm.sentences.raters import disagreements as disagreements
    from rldm.simulation.study import Protocol as Protocol
    from rldm.simulation.study import run_study as run_study

_NAMES = {
    "analysis.bank.adjudication": "adjudicated",
    "analysis.bank.coverage": "coverage gates",
    "analysis.fit.sharpness": "sharpness",
    "analysis.items.leave_out": "leave_out",
    "api": "check compare diagnose live_check questions read_bank",
    "course_file": "CourseFile",
    "model.ratings": "Decision",
    "readers.ratings": "read_ratings",
    "reports.group_tables": "fairness",
    "result": "Result",
    "sentences.bank": "entangled outlook validity",
    "sentences.raters": "agreement disagreements",
    "sentences.fit": "added_value model_fit",
    "sentences.items": "flags tag_check",
    "simulation.study": "Protocol run_study",
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rldm' has no attribute {name!r}")
    return getattr(import_module(f"rldm.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, "ChoiceNeededError", "RldmError", "TooLargeError"]
