"""The parts of the Learner page."""

import datetime

import numpy as np
import streamlit as st

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.charts import screen
from rldm.charts.over_time import tracks
from rldm.model.quiz import Judgement
from rldm.reports.files import file_names
from rldm.reports.learner import answers_behind, concept_report, learner_report
from rldm.sentences.course import basis
from rldm.ui import reports, widgets
from rldm.ui.learner import mending
from rldm.ui.session import state
from rldm.words import say


def download(view: TeacherView, learner: int) -> None:
    writer, rows = reports.writer_for(view), np.array([learner])
    name = f"{file_names([view.labels[learner]])[0]}.pdf"
    widgets.download(
        "Report (PDF)",
        name,
        lambda: writer.learners_pdf(rows),
        disabled=not view.known[learner].any(),
    )


def shown(view: TeacherView, learner: int) -> None:
    profile(view, learner)
    if own := tracks(view, learner):
        widgets.part("title", say("report.over_time"))
        widgets.part("over_time", own)
    _accounts(view, learner)
    _teacher_says(view, learner)
    mending.show(view, learner)


def profile(view: TeacherView, learner: int) -> None:
    if not view.known[learner].any():
        st.info("This learner answered nothing, so there is nothing to say about them.")
        return
    report = learner_report(view, learner)
    if not report.spokes:
        with st.container(width=820):
            widgets.part("ladder", report.levels, report.concepts)
        return
    radar, ladder = st.container(key="profile").columns(2, vertical_alignment="center")
    with radar:
        widgets.chart(screen.radar(report.spokes, view.scale), say("report.radar"))
    with ladder:
        widgets.part("ladder", report.levels, report.concepts)


def _accounts(view: TeacherView, learner: int) -> None:
    if view.known[learner].any():
        concepts = range(len(view.concepts))
        widgets.part(
            "accounts",
            [
                (concept_report(view, learner, at, "family"), answers_behind(view, learner, at))
                for at in concepts
            ],
        )
        st.caption(basis(view, learner))


def _teacher_says(view: TeacherView, learner: int) -> None:
    st.subheader("Your own judgement and comment")
    if view.hide_names:
        st.caption("Your notes and comments are hidden while names are.")
        return
    judgement, comment = st.columns(2, border=True)
    with judgement:
        _judgement(view, learner)
    with comment:
        _comment(view, learner)


def _judgement(view: TeacherView, learner: int) -> None:
    who = view.roster.ids[learner]
    concept = st.selectbox(
        "Set the level yourself, on", view.concepts, key=state.key("judged concept")
    )
    now = view.course.judgements.get((who, concept))
    level, note = (state.key(f"{part} {who} {concept} {now}") for part in ("level", "note"))

    def record(judgement: Judgement | None) -> None:
        state.update(state.focused().judged(who, concept, judgement))

    def set_level() -> None:
        if st.session_state[level] is not None:
            record(
                Judgement(
                    st.session_state[level], st.session_state[note].strip(), datetime.date.today()
                )
            )

    with st.form("judgement", border=False):
        levels = range(len(view.scale.names))
        st.selectbox(
            "Level",
            levels,
            now and min(now.level, levels[-1]),
            view.scale.name,
            level,
            placeholder="Choose a level",
        )
        st.text_input("Why (it shows in the report)", now.note if now else "", 300, note)
        with st.container(horizontal=True):
            st.form_submit_button("Set the level", on_click=set_level)
            st.form_submit_button(
                "Remove my level", disabled=now is None, on_click=record, args=[None]
            )


def _comment(view: TeacherView, learner: int) -> None:
    who = view.roster.ids[learner]
    key = state.drawn_key(f"comment {who} {view.course.focus}")

    def record() -> None:
        state.update(state.focused().commented(who, st.session_state[key]))

    st.text_area(
        "A comment for the report", view.comment(learner), 180, 1500, key, on_change=record
    )
    st.button("Keep the comment", on_click=record)
