import streamlit as st

from rldm.ui import class_view, growth_view, pickers, state, widgets

st.title("Class")
room = state.require_room()
rows = pickers.cohort(room)
class_view.summary(room, rows)
views = {
    "Learners": lambda: class_view.grid(room, rows),
    "Spread of levels": lambda: class_view.spread(room, rows),
    "Groups for tomorrow": lambda: class_view.groups(room, rows),
    "Check again": lambda: class_view.check_again(room, rows),
    "Progress": lambda: growth_view.for_class(room, rows),
}
if room.assessment.truth:
    views["Reveal the true levels"] = lambda: class_view.truth(room, rows)
widgets.tabs("class", views)
