import streamlit as st

from rldm.ui import learner_view, try_it

st.title("Try it")
bank, slip, guess = try_it.settings()
right = try_it.answers(bank)
room = try_it.diagnosed(bank, right, slip, guess)
learner_view.profile(room, 0)
try_it.sentences(room)
