import streamlit as st

from rldm.ui import guide

st.title("Guide")
guide.show()
