"""Choosing a class, a learner, a concept or a quiz."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from rldm.analysis.teaching.by_domain import by_domain, domains_in
from rldm.analysis.teaching.course_view import Named
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.model.course import Course
from rldm.model.responses import Roster
from rldm.sentences.course import quiz_name
from rldm.sentences.learner import described
from rldm.ui import address, widgets
from rldm.ui.session import state

LISTED_LEARNERS = 3000  # in one drop-down list
EVERYONE = "All classes"


def _cohort_token(view: Named, name: str) -> str:
    """The same whether names are hidden or not."""
    rows = view.cohorts.get(name)
    return "" if rows is None else address.token(view.course.roster.cohorts[rows[0]])


def cohort(view: Named) -> Ints:
    """The rows of the class that is chosen, or of everyone."""
    if len(view.cohorts) > 1:
        key = state.key(f"cohort {view.hide_names}")
        widgets.hold(key, cohort_name(view) or EVERYONE)
        st.selectbox(
            "Class",
            [EVERYONE, *view.cohorts],
            key=key,
            on_change=lambda: address.put("class", _cohort_token(view, st.session_state[key])),
            width=240,
            label_visibility="collapsed",
        )
    return view.cohorts.get(cohort_name(view), view.by_name)


def cohort_name(view: Named) -> str:
    """The chosen class, or nothing where several are shown."""
    if len(view.cohorts) == 1:
        return view.roster.cohorts[0]
    wanted = address.get("class")
    return next(
        (name for name in view.cohorts if wanted and _cohort_token(view, name) == wanted), ""
    )


def _choose_learner(view: Named, row: int) -> None:
    address.put("learner", address.token(view.roster.ids[row]))


def show_learner(view: Named, row: int) -> None:
    _choose_learner(view, row)
    widgets.show_page("learner")


def _rows_by_token(roster: Roster, _: str) -> dict[str, int]:
    return {address.token(id_): row for id_, row in roster.row.items()}


def learner(view: Named, rows: Ints) -> int:
    """One of `rows`, with buttons for the one before and the one after."""
    by_token = state.remember(_rows_by_token, view.course.roster, address.get("test"))
    at = int(np.argmax(rows == by_token.get(address.get("learner"), -1)))
    start, box = max(0, at - LISTED_LEARNERS // 2), state.key(f"learner box {view.hide_names}")
    st.session_state[box] = int(rows[at])
    st.selectbox(
        "Learner",
        rows[start : start + LISTED_LEARNERS].tolist(),
        format_func=view.labels.__getitem__,
        key=box,
        on_change=lambda: _choose_learner(view, st.session_state[box]),
        label_visibility="collapsed",
        width=340,
    )
    for label, icon, to in ("Previous", "arrow_back", at - 1), ("Next", "arrow_forward", at + 1):
        inside = 0 <= to < len(rows)
        st.button(
            label,
            icon=f":material/{icon}:",
            disabled=not inside,
            on_click=_choose_learner,
            args=[view, int(rows[to * inside])],
        )
    return int(rows[at])


def concept(view: TeacherView, name: str, first: int = 0) -> int:
    key = state.key(f"{name} concept {first}")
    names = {each: described(view, each) for each in view.concepts}
    return view.concepts.index(
        st.selectbox("Concept", names, first, names.__getitem__, key, width=420)
    )


def domain(view: TeacherView) -> tuple[TeacherView, Sequence[int]]:
    """The view to show, and which of its concepts: the domains, those of one domain, or all."""
    if not (domains := domains_in(view)):
        return view, range(len(view.concepts))
    names = ["By domain", *domains, "Every concept"]
    key = state.key(f"domain of {len(names)}")
    at = st.selectbox(
        "Show",
        range(len(names)),
        0,
        names.__getitem__,
        key,
        width=210,
        label_visibility="collapsed",
        persist_state="session",
    )
    choices = range(len(domains)), *domains.values(), range(len(view.concepts))
    return view if at else by_domain(view), choices[at]


def quiz(course: Course, among: Sequence[int], label: str) -> int:
    """The position of one of these quizzes; the first by default."""
    if len(among) == 1:
        return among[0]
    names = {at: quiz_name(course, at, state.names_hidden()) for at in among}
    return st.selectbox(label, among, 0, names.__getitem__, width=420)
