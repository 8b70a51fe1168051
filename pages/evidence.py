import streamlit as st

from rldm.ui import evidence_view, method_view, widgets

st.title("Evidence")
widgets.tabs(
    "evidence",
    {
        "Levels told apart": evidence_view.separability,
        "Method and calibration": method_view.settings,
    },
)
