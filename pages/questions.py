import streamlit as st

from rldm.ui import questions
from rldm.ui.session import state

st.title("Questions")
view = state.require_view()
questions.flags(view)
questions.rates(view)
questions.marking(view)
