import streamlit as st

from rldm.ui import growth_view, learner_view, live_view, pickers, state, widgets

st.title("Learner")
room = state.require_room()
rows = pickers.cohort(room)
with st.container(horizontal=True, vertical_alignment="bottom"):
    learner = pickers.learner(room, rows)
    learner_view.download(room, learner)
views = {
    "What they have shown": lambda: learner_view.shown(room, learner),
    "Live check": lambda: live_view.live_check(room, learner),
}
if room.earlier:
    views["Over time"] = lambda: growth_view.for_learner(room, learner)
widgets.tabs("learner", views)
