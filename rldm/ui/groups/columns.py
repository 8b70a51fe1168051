"""The top of the Groups page: its summary, and the columns that it groups by."""

from functools import partial

import streamlit as st

from rldm.analysis.groups.suppression import FEWEST
from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.readers.choices import Choices
from rldm.readers.files.source import Source
from rldm.readers.results.class_list import groups_in, with_class_list
from rldm.ui import reports, widgets
from rldm.ui.session import edits, state


def show() -> None:
    course = state.require_answers().course
    with st.container(horizontal=True, vertical_alignment="center"):
        if state.has_tags():
            writer = reports.writer_for(view := state.require_view())
            too_few = view.diagnosis.present.sum() < FEWEST
            widgets.download(
                "Summary for a board (PDF)",
                "summary.pdf",
                writer.summary_pdf,
                type="primary",
                disabled=bool(too_few),
            )
        if not state.names_hidden():
            _title()
        with st.popover("Columns kept"):
            _kept(course)
            _from_a_list()
        if not course.roster.groups:
            st.caption(
                "To compare schools or subgroups, keep their columns as you upload, or add a class "
                "list here."
            )
    if not state.names_hidden():
        widgets.notes(st.session_state.pop(state.key("list notes"), []))


def _title() -> None:
    with st.popover("Title"):
        title = state.require_course().title
        key = state.key(f"title {title}")
        st.text_input(
            "The title of the course, which heads every report",
            title,
            120,
            key,
            on_change=edits.change,
            args=[lambda now: now.retitled(st.session_state[key])],
        )


def _dropped(heading: str, course: Course) -> Course:
    return course.with_groups([each for each in course.roster.groups if each != heading])


def _kept(course: Course) -> None:
    st.caption("They change no level, and reach no learner's report or class pack.")
    for heading in course.roster.groups:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(widgets.plain(heading), width=220)
            key = f"once drop {state.key(heading)}"
            st.button("Remove", key, on_click=edits.change, args=[partial(_dropped, heading)])


def _from_a_list() -> None:
    file = st.file_uploader("Add columns from a class list", key=state.drawn_key("groups list"))
    if file is None:
        return
    try:
        offered = groups_in(source := Source(file.name, file.getvalue()))
    except RldmError as error:
        widgets.problem(error)
        return
    chosen = st.multiselect("Keep these", offered, select_all=False)

    def added(course: Course) -> Course:
        new, st.session_state[state.key("list notes")] = with_class_list(
            course, source, Choices(group=chosen)
        )
        return new

    st.button("Keep them", type="primary", disabled=not chosen, on_click=edits.change, args=[added])
