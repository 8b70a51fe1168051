"""What the user confirms about each file: its date, its quiz, and who its learners are."""

from functools import partial
from typing import Any

import streamlit as st

from rldm.model.changes.learners import NEW
from rldm.model.quiz import Quiz
from rldm.model.recognition import Doubt
from rldm.readers.course.adding import Addition
from rldm.readers.course.changes import doubt_sentence, in_full
from rldm.readers.course.drops import Drop
from rldm.readers.files.source import Source
from rldm.sentences.course import quiz_name
from rldm.ui import widgets
from rldm.ui.session import state
from rldm.words import day

ASKED_HERE = "date", "quiz", "same_learner"
LISTED_DOUBTS = 40
AT_A_GLANCE = 4  # choices


def _wishes(files: str) -> dict[Source, dict[str, Any]]:
    """They are kept apart from the widgets, which come and go."""
    if st.session_state.get(state.key("wishes"), ("",))[0] != files:
        st.session_state[state.key("wishes")] = files, {}
    return st.session_state[state.key("wishes")][1]


def drops(files: str, sources: list[Source]) -> list[Drop]:
    wishes = _wishes(files)
    return [Drop(source, **wishes.get(source, {})) for source in sources]


def start_again(files: str) -> None:
    if wishes := _wishes(files):
        st.button("Forget what I said of these files", on_click=wishes.clear)


def _wish(files: str, addition: Addition, **wanted: Any) -> None:
    for drop in addition.drops:
        _wishes(files).setdefault(drop.source, {}).update(wanted)


def show(files: str, number: int, addition: Addition) -> None:
    """Each widget's key holds its value, so that it follows what rldm finds."""
    if addition.quiz and not addition.reading.choices.round:
        _quiz(files, number, addition, addition.quiz)
    if addition.unsure and not state.names_hidden():
        _learners(files, number, addition)


def _quiz(files: str, number: int, addition: Addition, quiz: Quiz) -> None:
    course, asks = addition.before, addition.doubt.choice if addition.doubt else ""
    date, which = (
        state.key(f"{files} {number} {part}") for part in (quiz.date, [addition.corrects, asks])
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if course.quizzes:
            names = {NEW: "A new quiz"} | {
                str(at + 1): f"Part of {quiz_name(course, at, state.names_hidden())}"
                for at in reversed(range(len(course.quizzes)))
            }
            now = NEW if addition.corrects is None else str(addition.corrects + 1)
            st.selectbox(
                "This file is",
                names,
                None if asks == "quiz" else list(names).index(now),
                names.__getitem__,
                which,
                "Part of a quiz: corrected marks, late sitters or another class.",
                lambda: _wish(files, addition, quiz=st.session_state[which]),
                width=420,
            )
        if addition.corrects is None:
            widgets.date(
                "It was sat on",
                quiz.date,
                key=date,
                on_change=lambda: _wish(files, addition, date=st.session_state[date]),
            )
        for option in addition.reading.dates if asks == "date" else ():
            st.button(
                day(option),
                f"{date} {option}",
                on_click=partial(_wish, files, addition, date=option),
            )


def _learners(files: str, number: int, addition: Addition) -> None:
    ruled = addition.drops[0].same_learner

    def rule(rulings: dict[str, str]) -> None:
        _wish(files, addition, same_learner={**ruled, **rulings})

    def ask(doubt: Doubt) -> None:
        id_, now = doubt.learner.id, ruled.get(doubt.learner.id)
        taken = set(ruled.values()) - {now}
        names = {own: in_full(addition.before, own) for own in doubt.candidates if own not in taken}
        names[NEW], key = "Someone new", state.key(f"{files} {number} who {id_} {now}")
        asked = widgets.plain(doubt_sentence(addition.before, doubt))
        at = list(names).index(now) if now in names else None
        more: dict[str, Any] = {"key": key, "width": 760}
        more["on_change"] = lambda: rule({id_: st.session_state[key] or NEW})
        if len(names) <= AT_A_GLANCE:
            st.radio(asked, names, at, lambda own: widgets.plain(names[own]), **more)
        else:
            st.selectbox(asked, names, at, names.__getitem__, **more)

    open_ = [each for each in addition.unsure if each.learner.id not in ruled]
    listed = addition.unsure if len(addition.unsure) <= LISTED_DOUBTS else open_[:LISTED_DOUBTS]
    st.markdown("**Is this the same learner?**")
    if len(open_) > 2:
        likely = {each.learner.id: each.sole for each in open_ if each.sole}
        with st.container(horizontal=True):
            if likely:
                st.button(
                    f"{len(likely):,} are the learner named",
                    state.key(f"all same {number}"),
                    on_click=rule,
                    args=[likely],
                )
            everyone = {each.learner.id: NEW for each in open_}
            st.button(
                f"All {len(open_):,} are new",
                state.key(f"all new {number}"),
                on_click=rule,
                args=[everyone],
            )
    for doubt in listed:
        ask(doubt)
