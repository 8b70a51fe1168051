import streamlit as st

from rldm.ui import pickers, widgets
from rldm.ui.cohort import overview, progress
from rldm.ui.session import state

st.title("Class")
room = state.require_room()
rows = pickers.cohort(room)
overview.summary(room, rows)
views = {
    "Learners": lambda: overview.grid(room, rows),
    "Spread of levels": lambda: overview.spread(room, rows),
    "Groups for tomorrow": lambda: overview.groups(room, rows),
    "Check again": lambda: overview.check_again(room, rows),
    "Progress": lambda: progress.for_class(room, rows),
}
if room.assessment.truth:
    views["Reveal the true levels"] = lambda: overview.truth(room, rows)
widgets.tabs("class", views)
