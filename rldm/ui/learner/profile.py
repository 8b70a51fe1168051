"""The parts of the Learner page."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.charts import screen
from rldm.reports.files import file_names
from rldm.reports.learner import LearnerReport, answers_behind, learner_report
from rldm.sentences.answers import held_lines
from rldm.sentences.learner import step_sentence
from rldm.ui import pickers, reports, widgets
from rldm.ui.learner import mending, notes
from rldm.words import say


def download(view: TeacherView, learner: int) -> None:
    writer, rows = reports.writer_for(view), np.array([learner])
    name = f"{file_names([view.labels[learner]])[0]}.pdf"
    widgets.download_fresh(
        "Report (PDF)",
        name,
        lambda: writer.learners_pdf(rows),
        disabled=not view.known[learner].any(),
    )


def shown(view: TeacherView, learner: int) -> None:
    own, concepts = pickers.domain(view)
    if report := profile(view, learner, own, concepts):
        widgets.part("title", say("report.priorities"))
        widgets.part("priorities", report.priorities)
        if lines := held_lines(view.course, learner):
            widgets.part("title", say("report.misconceptions"))
            widgets.part("headlines", lines)
        if report.tracks:
            widgets.part("title", say("report.over_time"))
            widgets.part("over_time", report)
        widgets.part("title", "Concept by concept")
        accounts = [
            (
                each,
                step_sentence(own, learner, at) * (own is view),
                answers_behind(own, learner, at),
            )
            for at, each in zip(concepts, report.concepts, strict=False)
        ]
        widgets.part("accounts", accounts)
        st.caption(report.basis)
    notes.show(view, learner)
    mending.show(view, learner)


def profile(
    view: TeacherView, learner: int, shown: TeacherView | None = None, only: Sequence[int] = ()
) -> LearnerReport | None:
    """The ladder, and the radar where it suits. Returns the report that they are of."""
    if not view.known[learner].any():
        st.info("This learner answered nothing, so there is nothing to say about them.")
        return None
    report = learner_report(view, learner, "family", shown=shown, only=only)
    if not report.spokes:
        with st.container(width=820):
            widgets.part("ladder", report)
        return report
    ladder, radar = st.container(key="profile").columns([3, 2], vertical_alignment="center")
    with ladder:
        widgets.part("ladder", report)
    with radar:
        widgets.chart(screen.radar(report.spokes, view.scale), say("report.radar"))
        st.caption(widgets.plain(report.rings), text_alignment="center")
    return report
