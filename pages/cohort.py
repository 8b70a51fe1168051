import streamlit as st

from rldm.ui import pickers, widgets
from rldm.ui.cohort import change, overview
from rldm.ui.session import state

st.title("Class")
view = state.require_view()
rows = pickers.cohort(view)
overview.summary(view, rows)
tabs = {
    "Learners": lambda: overview.grid(view, rows),
    "Spread of levels": lambda: overview.spread(view, rows),
    "Groups for tomorrow": lambda: overview.groups(view, rows),
    "Check again": lambda: overview.check_again(view, rows),
    "Progress": lambda: change.show(view, rows),
}
if view.course.truth:
    tabs["Reveal the true levels"] = lambda: overview.truth(view, rows)
widgets.tabs("class", tabs)
