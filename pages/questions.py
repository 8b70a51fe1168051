import streamlit as st

from rldm.ui import pickers, widgets
from rldm.ui.cohort import scores
from rldm.ui.questions import behaviour, given, tagging
from rldm.ui.session import state

st.title("Questions")
view = state.require_answers()
with st.container(horizontal=True, vertical_alignment="center"):
    rows = pickers.cohort(view)
    scores.stage(view, with_link=False)
widgets.tabs(
    "questions",
    {
        state.ANSWERS: lambda: given.answers(view, rows),
        state.TAGGING: lambda: tagging.show(view),
        "Misconceptions": lambda: given.misconceptions(view, rows),
        "Slip and guess": behaviour.show,
    },
)
