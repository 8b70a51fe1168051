"""Change over the course."""

import streamlit as st

from rldm.analysis.change.growth import since
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.reports.cohort import change
from rldm.reports.cohort_tables import progress_sheet
from rldm.reports.table_files import csv_bytes
from rldm.sentences.course import occasion_name
from rldm.ui import widgets


def show(view: TeacherView, rows: Ints) -> None:
    if not (earlier := range(len(view.occasions) - 1)):
        st.info("Change shows here once there are quizzes on two dates.")
        st.page_link(widgets.page_file("start"), label="Add a quiz", icon=":material/add:")
        return
    names = [occasion_name(view, at) for at in earlier]
    at = st.selectbox("Since", earlier, 0, names.__getitem__, width=300) if len(names) > 1 else 0
    title, lines, sections = change(growth := since(view, at), rows)
    widgets.part("title", title)
    widgets.part("headlines", lines)
    widgets.part("sections", sections)
    st.caption(
        "Only questions asked twice can show that a class has moved. Learners may remember an "
        "answer that you went over, so leave a few weeks before you ask again."
    )
    widgets.download(
        "Each learner's change (CSV)",
        "progress.csv",
        lambda: csv_bytes(progress_sheet(growth, rows), True),
    )
