"""Choosing a class, a learner, a concept or a quiz."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.model.course import Course
from rldm.sentences.course import quiz_name
from rldm.ui import widgets
from rldm.ui.session import state

LISTED_LEARNERS = 3000  # in one drop-down list


def cohort(view: TeacherView) -> Ints:
    """The rows of the class that is chosen, or of everyone."""
    if len(view.cohorts) > 1:
        everyone = "All classes"
        key = state.key("cohort")
        st.selectbox(
            "Class",
            [everyone, *view.cohorts],
            key=key,
            persist_state="session",
            width=240,
            label_visibility="collapsed",
        )
    return view.cohorts.get(cohort_name(view), view.by_name)


def cohort_name(view: TeacherView) -> str:
    """The chosen class, or nothing where several are shown."""
    chosen = st.session_state.get(state.key("cohort"), "")
    return chosen if chosen in view.cohorts else view.roster.cohorts[0] * (len(view.cohorts) == 1)


def show_learner(view: TeacherView, row: int) -> None:
    st.session_state[state.key("learner")] = view.roster.ids[row]
    st.switch_page(widgets.page_file("learner"))


def learner(view: TeacherView, rows: Ints) -> int:
    """One of `rows`, with buttons for the one before and the one after."""
    remembered = state.key("learner")
    at = int(np.argmax(rows == view.roster.row.get(st.session_state.get(remembered, ""), -1)))
    start = max(0, at - LISTED_LEARNERS // 2)
    listed, box = (
        rows[start : start + LISTED_LEARNERS].tolist(),
        state.key(f"learner box {view.hide_names}"),
    )

    def choose(row: int | None = None) -> None:
        st.session_state[remembered] = view.roster.ids[
            st.session_state[box] if row is None else row
        ]

    st.session_state[box] = int(rows[at])
    st.selectbox(
        "Learner",
        listed,
        format_func=view.labels.__getitem__,
        key=box,
        on_change=choose,
        label_visibility="collapsed",
        width=340,
    )
    for label, icon, to in ("Previous", "arrow_back", at - 1), ("Next", "arrow_forward", at + 1):
        inside = 0 <= to < len(rows)
        st.button(
            label,
            icon=f":material/{icon}:",
            disabled=not inside,
            on_click=choose,
            args=[int(rows[to * inside])],
        )
    return int(rows[at])


def concept(view: TeacherView, name: str) -> int:
    chosen = st.selectbox("Concept", view.concepts, key=state.key(f"{name} concept"), width=340)
    return view.concepts.index(chosen)


def quiz(course: Course, among: Sequence[int], label: str) -> int:
    """The position of one of these quizzes; the first by default."""
    if len(among) == 1:
        return among[0]
    names = {at: quiz_name(course, at, state.names_hidden()) for at in among}
    return st.selectbox(label, among, 0, names.__getitem__, width=420)
