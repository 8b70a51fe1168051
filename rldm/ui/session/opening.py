"""Opening a sample or a course, and going to the page that it needs next."""

import streamlit as st

from rldm.model.course import Course
from rldm.samples import SAMPLES
from rldm.server import hosting
from rldm.ui import widgets
from rldm.ui.session import state

SAMPLE = "sample-"  # before a sample's key, as its name in the library


def is_own_course() -> bool:
    return state.current() is not None and not state.work().name.startswith(SAMPLE)


def needs_tags(course: Course, before: Course) -> bool:
    """Whether a course that has tags has gained a question without any since `before`."""
    tagged = course.bank.tagged_questions
    return bool(tagged and before.quizzes) and not course.asked - before.asked <= tagged


def show_next_page(course: Course) -> None:
    if course.quizzes:
        widgets.show_page("cohort" if course.bank.tagged.any() else "questions")
    widgets.show_page("raters" if course.ratings and not len(course.bank) else "bank")


def open_course(course: Course) -> None:
    state.open_new(course)
    show_next_page(course)


def _open_sample(key: str) -> None:
    """As it was left. Deleting it gives a fresh one."""
    name, library = SAMPLE + key, hosting.library()
    if library and library.revision(name) is not None:
        state.open_saved(name)
    elif state.work().name != name or library:
        state.open_new(SAMPLES[key].open(), name)
    show_next_page(state.require_course())


def samples(primary: bool = True) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = None
        if st.button(
            "Open the sample class",
            type="primary" if primary else "secondary",
            icon=":material/play_arrow:",
        ):
            chosen = "class"
        with st.popover("More samples"):
            for key, sample in SAMPLES.items():
                if key != "class":
                    chosen = key if st.button(sample.title, width="stretch") else chosen
                    st.caption(sample.about)
        st.caption("Every learner in the samples is invented.", width="content")
    if chosen:
        _open_sample(chosen)
