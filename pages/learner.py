import streamlit as st

from rldm.ui import learner_view, pickers, state

st.title("Learner")
room = state.require_room()
rows = pickers.cohort(room)
with st.container(horizontal=True, vertical_alignment="bottom"):
    learner = pickers.learner(room, rows)
    learner_view.download(room, learner)
learner_view.profile(room, learner)
learner_view.accounts(room, learner)
learner_view.teacher_says(room, learner)
