"""The open course's quizzes on the Start page: renaming, redating, leaving out and removing."""

import streamlit as st

from rldm.model.changes.quizzes import with_changed, without_quiz
from rldm.model.course import Course
from rldm.sentences.course import quiz_name
from rldm.ui import widgets
from rldm.ui.session import edits, state
from rldm.words import counted, day

RECENT = 8


def show() -> None:
    if not (course := state.current()) or not course.quizzes:
        return
    st.header("Its quizzes")
    latest = range(len(course.quizzes))[::-1]
    everything = len(latest) > RECENT and st.toggle(f"Show all {len(latest)} quizzes")
    with st.container(gap="xsmall"):
        for at in latest if everything else latest[:RECENT]:
            _row(course, at)


def _row(course: Course, at: int) -> None:
    quiz, hidden = course.quizzes[at], state.names_hidden()
    about = [
        day(quiz.date) if quiz.date else "no date yet",
        counted(int(quiz.responses.present.sum()), "learner"),
        counted(len(quiz.responses.questions), "question"),
        *["left out"] * quiz.left_out,
    ]
    with st.container(horizontal=True, vertical_alignment="center", width=760):
        name = widgets.plain(quiz_name(course, at, hidden, dated=False))
        st.markdown(f"**{name}** · {' · '.join(about)}", width="stretch")
        box = st.popover(
            "Change", key=state.drawn_key(f"quiz {at}"), on_change="rerun", disabled=hidden
        )
        if box.open and not hidden:
            with box:
                _form(course, at)


def _form(course: Course, at: int) -> None:
    quiz, given = course.quizzes[at], st.session_state
    title, date, counts = (state.drawn_key(f"{part} {at}") for part in ("title", "date", "counts"))

    def changed(now: Course) -> Course:
        return with_changed(
            now, at, title=given[title], date=given[date], left_out=not given[counts]
        )

    with st.form(f"quiz {at}", border=False):
        st.text_input("Title", quiz.title, 120, title)
        widgets.date("Date", quiz.date, key=date)
        st.checkbox("It counts towards the levels", not quiz.left_out, counts)
        with st.container(horizontal=True):
            st.form_submit_button(
                "Keep the changes", type="primary", on_click=edits.once(course, changed)
            )
            st.form_submit_button(
                "Remove the quiz",
                key=state.drawn_key(f"remove {at}"),
                on_click=edits.once(course, lambda now: without_quiz(now, at)),
            )
