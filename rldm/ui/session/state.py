"""The session's one course: keeping it saved, and remembering what was computed from it.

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
from rldm.model.course import Course
from rldm.model.diagnosis import Diagnosis, diagnose
from rldm.server import hosting
from rldm.storage.library import new_name
from rldm.ui import widgets
from rldm.ui.session import jobs

Value = TypeVar("Value")
KEPT_ASIDE = 3


@dataclass
class Work:
    course: Course | None = None
    number: int = 0  # of the courses opened in this session
    name: str = field(default_factory=new_name)  # in the library
    revision: str | None = None  # as last saved or opened
    unsaved: RldmError | None = None  # why the last change is not on the disk
    memory: Memory = field(default_factory=Memory)


def work() -> Work:
    if "work" not in st.session_state:
        st.session_state["work"] = Work()
    return st.session_state["work"]


def current() -> Course | None:
    return work().course


def key(name: str) -> str:
    """A key for a widget or a value that must not outlive this course."""
    return f"{work().number}/{name}"


def start_afresh(course: Course | None = None, **saved_as: Any) -> None:
    """Forget every value, result and widget of the course that was open."""
    for stale in [name for name in st.session_state if str(name).startswith(key(""))]:
        del st.session_state[stale]
    st.session_state["work"] = Work(course, work().number + 1, **saved_as)


def set_aside() -> list[Course]:
    """Tests that were open here and are on no disk, newest first, so that a click loses nothing."""
    return st.session_state.setdefault("set aside", [])


def _keep_if_only_copy() -> None:
    if (course := current()) and (work().unsaved or not hosting.library()):
        set_aside()[:] = [course, *set_aside()[: KEPT_ASIDE - 1]]


def open_new(course: Course) -> None:
    _keep_if_only_copy()
    start_afresh()
    update(course)


def open_saved(name: str) -> None:
    if library := hosting.library():
        course, revision = library.open(name)
        if name != work().name:
            _keep_if_only_copy()
        start_afresh(course, name=name, revision=revision)


def update(course: Course) -> None:
    """Replace the open test and save it. If saving fails, it stays open and every page says so."""
    now = work()
    now.course = course
    if library := hosting.library():
        try:
            now.revision, now.unsaved = library.save(now.name, course, now.revision), None
        except RldmError as error:
            now.unsaved = error.with_traceback(None)


def update_and_forget(course: Course) -> None:
    """For a removal: nothing computed before it is kept, and it cannot be undone."""
    start_afresh(name=work().name, revision=work().revision)
    update(course)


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


def diagnosis_of(course: Course, slot: int = 0) -> Diagnosis:
    """A test's diagnosis, kept in `slot` for as long as its `fit_key` stays the same."""
    compute = partial(jobs.run, diagnose, course)
    return work().memory.recall((diagnose, slot), (course.fit_key,), compute)


def fitted() -> Course:
    """The open test as of its last fit, so that work on the fit's inputs outlasts a comment."""
    test = require_course()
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


def require_course() -> Course:
    return current() or _empty(
        "No test is open yet.", "start", "Open a sample, or bring your own files"
    )


def require_view() -> TeacherView:
    course = require_course()
    if course.responses is None:
        _empty("This item bank has no results yet.", "start", "Add the results")
    if not course.bank.tagged.any():
        _empty("rldm needs to know what each question tests.", "bank", "Tag the questions")
    try:
        tests = enumerate((course, *course.earlier_alike))
        diagnoses = [diagnosis_of(test, slot) for slot, test in tests]
    except RldmError as error:
        if needs_ticks(error):
            _empty("Some answers are close to their keys.", "bank", "Tick the right ones")
        show_problem(error)
        st.page_link(widgets.page_file("bank"), label="Edit the item bank", icon=":material/edit:")
        if course.calibration or course.method != "standard":
            st.button(
                "Use the standard method, without a calibration",
                on_click=update,
                args=[course.with_standard_method()],
            )
        st.stop()
    return remember(TeacherView.of, course, diagnoses, names_hidden())
