"""The session's one assessment: keeping it saved, and remembering what was computed from it.

Everything is kept in the session's own state, so nothing is shared between users and all of it ends
with the session.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn, TypeVar

import streamlit as st

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.errors import ChoiceNeededError, RldmError
from rldm.memory import Memory
from rldm.model.assessment import Assessment
from rldm.model.diagnosis import Diagnosis, diagnose
from rldm.server import hosting
from rldm.storage.library import new_name
from rldm.ui import widgets
from rldm.ui.session import jobs

Value = TypeVar("Value")
KEPT_ASIDE = 3


@dataclass
class Work:
    assessment: Assessment | None = None
    number: int = 0  # of the assessments opened in this session
    name: str = field(default_factory=new_name)  # in the library
    revision: str | None = None  # as last saved or opened
    unsaved: RldmError | None = None  # why the last change is not on the disk
    memory: Memory = field(default_factory=Memory)


def work() -> Work:
    if "work" not in st.session_state:
        st.session_state["work"] = Work()
    return st.session_state["work"]


def current() -> Assessment | None:
    return work().assessment


def key(name: str) -> str:
    """A key for a widget or a value that must not outlive this assessment."""
    return f"{work().number}/{name}"


def start_afresh(assessment: Assessment | None = None, **saved_as: Any) -> None:
    """Forget every value, result and widget of the assessment that was open."""
    for stale in [name for name in st.session_state if str(name).startswith(key(""))]:
        del st.session_state[stale]
    st.session_state["work"] = Work(assessment, work().number + 1, **saved_as)


def set_aside() -> list[Assessment]:
    """Tests that were open here and are on no disk, newest first, so that a click loses nothing."""
    return st.session_state.setdefault("set aside", [])


def _keep_if_only_copy() -> None:
    if (assessment := current()) and (work().unsaved or not hosting.library()):
        set_aside()[:] = [assessment, *set_aside()[: KEPT_ASIDE - 1]]


def open_new(assessment: Assessment) -> None:
    _keep_if_only_copy()
    start_afresh()
    update(assessment)


def open_saved(name: str) -> None:
    if library := hosting.library():
        assessment, revision = library.open(name)
        if name != work().name:
            _keep_if_only_copy()
        start_afresh(assessment, name=name, revision=revision)


def update(assessment: Assessment) -> None:
    """Replace the open test and save it. If saving fails, it stays open and every page says so."""
    now = work()
    now.assessment = assessment
    if library := hosting.library():
        try:
            now.revision, now.unsaved = library.save(now.name, assessment, now.revision), None
        except RldmError as error:
            now.unsaved = error.with_traceback(None)


def update_and_forget(assessment: Assessment) -> None:
    """For a removal: nothing computed before it is kept, and it cannot be undone."""
    start_afresh(name=work().name, revision=work().revision)
    update(assessment)


def names_hidden() -> bool:
    return bool(st.session_state.get("hide"))


def remember(compute: Callable[..., Value], *arguments: object, **named: object) -> Value:
    """The result of this call, kept until `compute` is called with other arguments."""
    run = partial(jobs.run, partial(compute, *arguments, **named))
    return work().memory.recall(compute, (*arguments, *named, *named.values()), run)


def on_request(
    label: str,
    compute: Callable[..., Value],
    *arguments: object,
    slot: str = "",
    **style: Any,
) -> Value | None:
    """As `remember`, for long work that waits for a click on its button.

    Large results share a `slot`, so that only the last of them is held.
    """
    memory, slot, button = work().memory, slot or label, st.empty()
    reads = compute, *arguments
    style.setdefault("type", "primary")
    if not memory.has(slot, reads) and not button.button(label, **style):
        return None
    button.empty()
    return memory.recall(slot, reads, partial(jobs.run, compute, *arguments))


def forget(compute: Callable[..., object]) -> None:
    work().memory.forget(compute)


def diagnosis_of(assessment: Assessment, slot: int = 0) -> Diagnosis:
    """A test's diagnosis, kept in `slot` for as long as its `fit_key` stays the same."""
    compute = partial(jobs.run, diagnose, assessment)
    return work().memory.recall((diagnose, slot), (assessment.fit_key,), compute)


def fitted() -> Assessment:
    """The open test as of its last fit, so that work on the fit's inputs outlasts a comment."""
    test = require_assessment()
    return work().memory.recall(fitted, (test.fit_key,), lambda: test)


def needs_ticks(error: RldmError | None) -> bool:
    return isinstance(error, ChoiceNeededError) and error.choice == "close_answers"


def show_problem(error: RldmError) -> None:
    """One about the open test's results, which may name a learner or a file."""
    if names_hidden():
        st.error("These results cannot be used yet. Turn off *Hide names* to see why.")
    else:
        widgets.problem(error)


def _empty(message: str, page: str, action: str) -> NoReturn:
    st.info(message)
    st.page_link(widgets.page_file(page), label=action, icon=":material/arrow_forward:")
    st.stop()


def require_assessment() -> Assessment:
    return current() or _empty(
        "No test is open yet.", "start", "Open a sample, or bring your own files"
    )


def require_view() -> TeacherView:
    assessment = require_assessment()
    if assessment.responses is None:
        _empty("This item bank has no results yet.", "start", "Add the results")
    if not assessment.bank.tagged.any():
        _empty("rldm needs to know what each question tests.", "bank", "Tag the questions")
    try:
        tests = enumerate((assessment, *assessment.earlier_alike))
        diagnoses = [diagnosis_of(test, slot) for slot, test in tests]
    except RldmError as error:
        if needs_ticks(error):
            _empty("Some answers are close to their keys.", "bank", "Tick the right ones")
        show_problem(error)
        st.page_link(widgets.page_file("bank"), label="Edit the item bank", icon=":material/edit:")
        if assessment.calibration or assessment.method != "standard":
            st.button(
                "Use the standard method, without a calibration",
                on_click=update,
                args=[assessment.with_standard_method()],
            )
        st.stop()
    return remember(TeacherView.of, assessment, diagnoses, names_hidden())
