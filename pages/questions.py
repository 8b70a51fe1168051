import streamlit as st

from rldm.ui import question_view, state

st.title("Questions")
room = state.require_room()
question_view.flags(room)
question_view.rates(room)
question_view.marking(room)
