import streamlit as st

from rldm.ui import questions
from rldm.ui.session import state

st.title("Questions")
room = state.require_room()
questions.flags(room)
questions.rates(room)
questions.marking(room)
