"""The teacher's own level and comment. Each is kept as soon as it is entered."""

import datetime
from collections.abc import Callable

import streamlit as st

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.course import Course
from rldm.model.quiz import Judgement
from rldm.model.text import digest
from rldm.ui.session import state


def show(view: TeacherView, learner: int) -> None:
    st.header("Your own judgement and comment")
    if view.hide_names:
        st.caption("Your notes and comments are hidden while names are.")
        return
    who, (judgement, comment) = view.roster.ids[learner], st.columns(2, border=True)
    with judgement:
        _judgement(view, who)
    with comment:
        _text(
            st.text_area,
            "A comment for the report",
            who,
            lambda now: now.comments.get(who, ""),
            lambda now, text: now.commented(who, text),
            height=180,
            max_chars=1500,
        )
        is_pressed = st.button("Keep the comment")
        if state.work().unsaved:
            st.error("This is not saved. The top of the page says why.")
        elif is_pressed:
            st.toast("The comment is kept.")


def _text(
    widget: Callable[..., str | None],
    label: str,
    about: object,
    read: Callable[[Course], str],
    edit: Callable[[Course, str], Course],
    **more: object,
) -> None:
    """Its key outlasts a restart, after which the browser sends the text but no callback runs."""
    saved = read(state.focused())
    key = digest(state.work().name, state.work().focus, label, about, saved)

    def record() -> None:
        state.update(edit(state.focused(), st.session_state[key]))

    if (widget(label, saved, key=key, on_change=record, **more) or "").strip() != saved.strip():
        record()
        st.rerun()


def _judgement(view: TeacherView, who: str) -> None:
    concept = st.selectbox(
        "Set the level yourself, on", view.concepts, key=state.key("judged concept")
    )
    now, levels = view.course.judgements.get((who, concept)), range(len(view.scale.names))
    key = state.key(f"level {who} {concept} {now and now.level}")

    def set_level(level: int | None) -> None:
        course = state.focused()
        note = own.note if (own := course.judgements.get((who, concept))) else ""
        judgement = None if level is None else Judgement(level, note, datetime.date.today())
        state.update(course.judged(who, concept, judgement))

    def noted(course: Course, text: str) -> Course:
        own = course.judgements.get((who, concept))
        return course.judged(who, concept, own and own._replace(note=text.strip()))

    st.selectbox(
        "Level",
        levels,
        now and min(now.level, levels[-1]),
        view.scale.name,
        key,
        on_change=lambda: set_level(st.session_state[key]),
        placeholder="Choose a level",
    )
    if now:
        _text(
            st.text_input,
            "Why (it shows in the report)",
            (who, concept),
            lambda course: own.note if (own := course.judgements.get((who, concept))) else "",
            noted,
            max_chars=300,
        )
        st.button("Remove my level", on_click=set_level, args=[None])
