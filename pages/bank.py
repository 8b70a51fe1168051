import streamlit as st

from rldm.ui import editor, state

st.title("Item bank")
editor.show(state.require_assessment())
