"""One learner's ladders, test by test."""

import streamlit as st

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.reports.learner import over_time
from rldm.ui import widgets


def show(view: TeacherView, learner: int) -> None:
    for concept, tests in over_time(view, learner):
        widgets.part("title", concept)
        with st.container(width=900):
            widgets.part("ladder", view.scale.names, tests, key=False)
