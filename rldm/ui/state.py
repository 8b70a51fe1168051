"""The session's one assessment, and all that is remembered about it.

Everything is kept in the session's own state, so nothing is shared between users and all of it ends
with the session.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeVar

import streamlit as st

from rldm.analysis.classroom import Classroom
from rldm.errors import RldmError
from rldm.model.assessment import Assessment
from rldm.model.diagnosis import Diagnosis, diagnose
from rldm.progress import Progress
from rldm.ui import jobs, widgets

Value = TypeVar("Value")


@dataclass
class Work:
    assessment: Assessment | None = None
    number: int = 0  # of the assessments opened in this session
    memory: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)


def _work() -> Work:
    work: Work = st.session_state.setdefault("work", Work())
    return work


def current() -> Assessment | None:
    return _work().assessment


def key(name: str) -> str:
    """A key for a widget or a value that must not outlive this assessment."""
    return f"{_work().number}/{name}"


def open_assessment(assessment: Assessment | None) -> None:
    for stale in [name for name in st.session_state if str(name).startswith(key(""))]:
        del st.session_state[stale]
    st.session_state["work"] = Work(assessment, _work().number + 1)


def update(assessment: Assessment) -> None:
    _work().assessment = assessment


def names_hidden() -> bool:
    return bool(st.session_state.get("hide names"))


def remember(name: str, depends_on: Hashable, compute: Callable[[Progress], Value]) -> Value:
    """The last value of each name is kept while `depends_on` stays the same."""
    memory = _work().memory
    if name not in memory or memory[name][0] != depends_on:
        memory.pop(name, None)
        with jobs.working() as progress:
            memory[name] = depends_on, compute(progress)
    value: Value = memory[name][1]
    return value


def forget(name: str) -> None:
    _work().memory.pop(name, None)


def diagnosis_of(assessment: Assessment) -> Diagnosis:
    return remember(
        "diagnosis", assessment.fit_key, lambda progress: diagnose(assessment, progress)
    )


def about_fit(room: Classroom, compute: Callable[[Diagnosis], Value]) -> Value:
    """What a named function of the diagnosis gives, computed once for each fit."""
    return remember(compute.__name__, room.assessment.fit_key, lambda _: compute(room.diagnosis))


def _empty(message: str, page: str, action: str) -> NoReturn:
    st.info(message)
    st.page_link(widgets.page_file(page), label=action, icon=":material/arrow_forward:")
    st.stop()


def require_assessment() -> Assessment:
    return current() or _empty(
        "No test is open yet.", "start", "Open a sample, or bring your results"
    )


def require_room() -> Classroom:
    assessment = require_assessment()
    if assessment.responses is None:
        _empty("This item bank has no results yet.", "start", "Add the results")
    if not assessment.bank.tagged.any():
        _empty("rldm needs to know what each question tests.", "bank", "Tag the questions")
    try:
        diagnosis = diagnosis_of(assessment)
    except RldmError as error:
        widgets.problem(error)
        st.page_link(widgets.page_file("bank"), label="Edit the item bank", icon=":material/edit:")
        st.page_link(
            widgets.page_file("evidence"), label="Change the method", icon=":material/tune:"
        )
        st.stop()
    hidden = names_hidden()
    return remember(
        "room", (assessment, hidden), lambda _: Classroom(assessment, diagnosis, hidden)
    )
