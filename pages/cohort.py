import streamlit as st

from rldm.ui import pickers, widgets
from rldm.ui.cohort import change, overview, scores
from rldm.ui.session import state

st.title("Class")
answers = state.require_answers()
rows = pickers.cohort(answers)
if not state.has_tags():
    scores.hardest(answers, rows)
    scores.stage(answers)
    scores.table(answers, rows)
    st.stop()
view = state.require_view()
overview.summary(view, rows)
scores.stage(view)
tabs = {
    "Learners": lambda: overview.grid(view, rows),
    "Plan for tomorrow": lambda: overview.groups(view, rows),
    "Check again": lambda: overview.check_again(view, rows),
    "Scores": lambda: scores.table(view, rows),
    "Spread of levels": lambda: overview.spread(view, rows),
    "Progress": lambda: change.show(view, rows),
}
if view.course.truth:
    tabs["Reveal the true levels"] = lambda: overview.truth(view, rows)
widgets.tabs("class", tabs)
