"""The date, or the one quiz, that every page speaks of."""

import streamlit as st

from rldm.model.course import Course
from rldm.sentences.course import quiz_name
from rldm.ui import widgets
from rldm.ui.session import state
from rldm.words import day


def picker(course: Course) -> None:
    """Any change to the list of quizzes leads back to the latest."""
    quizzes, hidden = course.counting, state.names_hidden()
    state.work().focus = None
    if len(quizzes) < 2:
        return
    names = {at: quiz_name(course, at, hidden) for at in reversed(quizzes)}
    listing = state.key(f"{[(at, quiz.date) for at, quiz in quizzes.items()]}")
    dates = {
        at: name
        if hidden or not (date := quizzes[at].date)
        else f"{day(date, 'short')}: {quiz_name(course, at, dated=False)}"
        for at, name in names.items()
    }
    at = st.selectbox("As of", dates, format_func=dates.__getitem__, key=f"{listing} as of")
    if st.toggle("This quiz alone", key=f"{listing} alone"):
        state.work().focus = course.narrowed(at).focus
    elif at < max(quizzes):
        state.work().focus = range(at + 1)


def notice(course: Course) -> None:
    if focus := state.work().focus:
        name = widgets.plain(quiz_name(course, focus[-1], state.names_hidden()))
        said = (
            f"Only **{name}** counts here"
            if len(focus) == 1
            else f"This is the course as it stood at **{name}**"
        )
        st.info(f"{said}. The sidebar changes that.", icon=":material/history:")
