import streamlit as st

from rldm.ui import try_it
from rldm.ui.learner import profile

st.title("Try it")
said, switches = st.container(), st.container()
with st.expander("Slips, guesses and steps", expanded=True):
    quiz = try_it.settings()
with switches:
    right = try_it.answers(quiz.bank)
view = try_it.diagnosed(quiz, right)
with said:
    try_it.sentences(view)
with switches:
    profile.profile(view, 0)
try_it.questions(view)
