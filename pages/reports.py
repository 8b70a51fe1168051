import streamlit as st

from rldm.ui import pickers, reports
from rldm.ui.school import publishing
from rldm.ui.session import state

st.title("Reports")
view = state.require_view()
rows = pickers.cohort(view)
writer = reports.settings(view, rows)
for_learners, for_teacher = st.columns(2, border=True)
with for_learners:
    reports.learner_reports(writer, rows)
with for_teacher:
    reports.cohort_reports(writer, rows)
reports.everything(writer, rows)
publishing.form(view)
