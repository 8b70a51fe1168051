"""The date, or the one quiz, that every page speaks of."""

from collections import Counter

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
    listing = state.key(f"{[(at, quiz.date) for at, quiz in quizzes.items()]}")
    dates = Counter(quiz.date for quiz in quizzes.values())

    def name(at: int) -> str:
        title, date = quiz_name(course, at, hidden, dated=False), quizzes[at].date
        if not date:
            return title
        return day(date) if dates[date] == 1 else f"{day(date, 'short')}: {title}"

    at = st.selectbox("As of", [*reversed(quizzes)], format_func=name, key=f"{listing} as of")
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
