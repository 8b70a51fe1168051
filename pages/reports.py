import streamlit as st

from rldm.ui import pickers, reports
from rldm.ui.session import state

st.title("Reports")
room = state.require_room()
rows = pickers.cohort(room)
press = reports.settings(room, rows)
for_learners, for_teacher = st.columns(2, border=True)
with for_learners:
    reports.learner_reports(press, rows)
with for_teacher:
    reports.class_reports(press, rows)
reports.everything(press, rows)
