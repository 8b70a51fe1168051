import streamlit as st

from rldm.ui import comparison_view, evidence_view, item_checks, method_view, widgets

st.title("Evidence")
widgets.tabs(
    "evidence",
    {
        "Levels told apart": evidence_view.separability,
        "Fit": item_checks.fit,
        "Tag check": item_checks.tags,
        "Leave an item out": item_checks.leaving_out,
        "Methods compared": comparison_view.show,
        "Method and calibration": method_view.settings,
    },
)
