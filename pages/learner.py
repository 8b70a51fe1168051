import streamlit as st

from rldm.ui import pickers, widgets
from rldm.ui.cohort import progress
from rldm.ui.learner import live, profile
from rldm.ui.session import state

st.title("Learner")
room = state.require_room()
rows = pickers.cohort(room)
with st.container(horizontal=True, vertical_alignment="bottom"):
    learner = pickers.learner(room, rows)
    profile.download(room, learner)
views = {
    "What they have shown": lambda: profile.shown(room, learner),
    "Live check": lambda: live.live_check(room, learner),
}
if room.earlier:
    views["Over time"] = lambda: progress.for_learner(room, learner)
widgets.tabs("learner", views)
