import streamlit as st

from rldm.ui import try_it
from rldm.ui.learner import profile

st.title("Try it")
quiz = try_it.settings()
right = try_it.answers(quiz.bank)
view = try_it.diagnosed(quiz, right)
profile.profile(view, 0)
try_it.sentences(view)
