import streamlit as st

from rldm.ui import pickers, report_view, state

st.title("Reports")
room = state.require_room()
rows = pickers.cohort(room)
press = report_view.settings(room, rows)
for_learners, for_teacher = st.columns(2, border=True)
with for_learners:
    report_view.learner_reports(press, rows)
with for_teacher:
    report_view.class_reports(press, rows)
report_view.everything(press, rows)
