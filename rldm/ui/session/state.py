"""The session's one course: keeping it saved, and remembering what was computed from it.

Everything is kept in the session's own state, so nothing is shared between users and all of it ends
with the session.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NoReturn

import streamlit as st

from rldm.analysis.teaching.course_view import CourseView
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.errors import ChoiceNeededError, RldmError
from rldm.memory import Memory
from rldm.model.course import Course
from rldm.model.diagnosing import diagnose
from rldm.model.diagnosis import Diagnosis
from rldm.server import hosting
from rldm.storage.fits import diagnose_saved
from rldm.storage.library import new_name
from rldm.storage.notes import carried_over, only_notes_differ
from rldm.storage.publishing import PUBLISHED
from rldm.storage.undo import Kept
from rldm.ui import widgets
from rldm.ui.session import jobs

KEPT_ASIDE = 3
ANSWERS, TAGGING = "Answers given", "Tag the questions"  # tabs of the Questions page


@dataclass
class Work:
    kept: Kept | None = None
    number: int = 0  # of the courses opened in this session
    name: str = field(default_factory=new_name)  # in the library
    revision: str | None = None  # as last saved or opened
    unsaved: RldmError | None = None  # why the last change is not on the disk
    memory: Memory = field(default_factory=Memory)
    focus: range | None = None  # as the sidebar has it
    changes: int = 0
    redrawn: int = 0

    @property
    def course(self) -> Course | None:
        return self.kept.course if self.kept else None


def work() -> Work:
    if "work" not in st.session_state:
        st.session_state["work"] = Work()
    return st.session_state["work"]


def current() -> Course | None:
    return work().course


def is_published() -> bool:
    """Whether staff gave the open course, and will replace it."""
    return work().name.startswith(PUBLISHED) and hosting.school() is not None


def key(name: str) -> str:
    """A key for a widget or a value that must not outlive this course."""
    return f"{work().number}/{name}"


def drawn_key(name: str) -> str:
    """A key for a widget that holds its own copy of some part of the course."""
    return key(f"{work().redrawn}/{name}")


def redraw() -> None:
    """After a change from outside them, the widgets with a `drawn_key` start again."""
    work().redrawn += 1


def start_afresh(kept: Kept | None = None, **saved_as: Any) -> None:
    """Forget every value, result and widget of the course that was open."""
    for stale in [name for name in st.session_state if str(name).startswith(key(""))]:
        del st.session_state[stale]
    st.session_state["work"] = Work(kept, work().number + 1, **saved_as)
    clear_uploads()


def upload_round() -> int:
    """For the keys of Start's upload boxes."""
    return st.session_state.get("uploads", 0)


def clear_uploads() -> None:
    st.session_state["uploads"] = upload_round() + 1


def open_for_uploads(name: str) -> None:
    """As `open_saved`, with the files that wait on Start left in their boxes."""
    round_ = upload_round()
    open_saved(name)
    st.session_state["uploads"] = round_


def set_aside() -> list[Course]:
    """Courses that were open and are on no disk, newest first, so that a click loses nothing."""
    return st.session_state.setdefault("set aside", [])


def _keep_if_only_copy() -> None:
    if (course := current()) and (work().unsaved or not hosting.library()):
        set_aside()[:] = [course, *set_aside()[: KEPT_ASIDE - 1]]


def open_new(course: Course, name: str | None = None) -> None:
    _keep_if_only_copy()
    start_afresh(name=name or new_name())
    update(course)


def open_saved(name: str) -> None:
    if library := hosting.library():
        kept, revision = library.open(name)
        if name != work().name:
            _keep_if_only_copy()
            hosting.recorder()("opened", name)
        start_afresh(kept, name=name, revision=revision)


def update(course: Course) -> None:
    """Replace the open course, in a step that can be undone."""
    if is_published() and (old := current()) and not only_notes_differ(old, course):
        st.toast(
            "Staff publish that course, so this change is in a copy of your own.", duration="long"
        )
        return open_new(course.retitled(f"{course.title} (my copy)"))
    kept = work().kept
    return keep(_caught_up(kept, course) if kept else Kept(replace(course, focus=None)))


def keep(kept: Kept) -> None:
    """If saving fails, the course stays open and every page says so."""
    now = work()
    now.kept, now.changes = kept, now.changes + 1
    if library := hosting.library():
        try:
            now.revision, now.unsaved = library.save(now.name, kept, now.revision), None
        except RldmError as error:
            now.unsaved = error.with_traceback(None)


def _caught_up(kept: Kept, course: Course) -> Kept:
    """A note goes on top of what staff or another tab have saved meanwhile, if none is lost."""
    now, library = work(), hosting.library()
    with suppress(RldmError):  # saving will say what is wrong
        if library and not now.unsaved and library.revision(now.name) not in (None, now.revision):
            newer, revision = library.open(now.name)
            if both := carried_over(kept.course, course, newer.course, is_published()):
                kept, course, now.revision = newer, both, revision
                redraw()
    return kept.changed(course)


def update_and_forget(course: Course) -> None:
    """For a removal: nothing computed before it is kept, and nothing can be undone."""
    start_afresh(name=work().name, revision=work().revision)
    update(course)


def names_hidden() -> bool:
    return bool(st.session_state.get("hide"))


def remember[Value](compute: Callable[..., Value], *arguments: object, **named: object) -> Value:
    """The result of this call, kept until `compute` is called with other arguments."""
    run = partial(jobs.run, partial(compute, *arguments, **named))
    return work().memory.recall(compute, (*arguments, *named, *named.values()), run)


def on_request[Value](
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


def focused() -> Course:
    """The open course, as of the date or the quiz that the sidebar has."""
    course, focus = require_course(), work().focus
    return work().memory.recall(
        focused, (course, focus), lambda: replace(course, focus=focus) if focus else course
    )


def diagnosis_of(course: Course) -> Diagnosis:
    """Kept for as long as the `fit_key` stays the same. A look back does not cost the whole's."""
    now, library = work(), hosting.library()
    compute = partial(jobs.run, diagnose, course)
    if library and now.revision and not now.unsaved and course is now.course:
        compute = partial(jobs.run, diagnose_saved, library, now.name, now.revision, course)
    return now.memory.recall((diagnose, course.focus is None), (course.fit_key,), compute)


def fitted() -> Course:
    """The course as of its last fit, so that work on the fit's inputs outlasts a comment."""
    course = focused()
    return work().memory.recall(fitted, (course.fit_key,), lambda: course)


def needs_ticks(error: RldmError | None) -> bool:
    return isinstance(error, ChoiceNeededError) and error.choice == "close_answers"


def show_problem(error: RldmError) -> None:
    """One about the open course's results, which may name a learner or a file."""
    if names_hidden():
        st.error("These results cannot be used yet. Turn off *Hide names* to see why.")
    else:
        widgets.problem(error)


def _empty(message: str, page: str, action: str, tab: str = "") -> NoReturn:
    st.info(message)
    if st.button(action, icon=":material/arrow_forward:"):
        widgets.show_page(page, tab)
    st.stop()


def require_course() -> Course:
    return current() or _empty(
        "No course is open yet.", "start", "Open a sample, or bring your own files"
    )


def require_answers() -> CourseView:
    course = focused()
    if not course.quizzes:
        _empty("This item bank has no results yet.", "start", "Add the results")
    if not course.counting:
        _empty("Every quiz is left out.", "start", "Let one count again")
    return remember(CourseView, course, names_hidden())


def has_tags() -> bool:
    """Whether any question in focus has one."""
    course = focused()
    asked = (name for quiz in course.counting.values() for name in quiz.responses.questions)
    return not course.bank_in_use.tagged_questions.isdisjoint(asked)


def require_view() -> TeacherView:
    course = require_answers().course
    if not has_tags():
        _empty(
            "For this, rldm needs to know which concept each question tests.",
            "questions",
            TAGGING,
            TAGGING,
        )
    try:
        diagnosis = diagnosis_of(course)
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
    return remember(TeacherView, course, diagnosis, names_hidden())
