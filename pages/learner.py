import streamlit as st

from rldm.ui import pickers, widgets
from rldm.ui.learner import live, profile
from rldm.ui.session import state

st.title("Learner")
view = state.require_view()
rows = pickers.cohort(view)
with st.container(horizontal=True, vertical_alignment="bottom"):
    learner = pickers.learner(view, rows)
    profile.download(view, learner)
tabs = {
    "What they have shown": lambda: profile.shown(view, learner),
    "Live check": lambda: live.live_check(view, learner),
}
widgets.tabs("learner", tabs)
