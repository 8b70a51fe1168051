import streamlit as st

from rldm.ui import widgets
from rldm.ui.groups import columns, fairness, shares

st.title("Groups")
columns.show()
widgets.tabs("groups", {"Share at the target": shares.show, "Fairness of questions": fairness.show})
