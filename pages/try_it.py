import streamlit as st

from rldm.ui import learner_view, try_it

st.title("Try it")
quiz = try_it.settings()
right = try_it.answers(quiz.bank)
room = try_it.diagnosed(quiz, right)
learner_view.profile(room, 0)
try_it.sentences(room)
