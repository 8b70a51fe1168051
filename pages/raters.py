import streamlit as st

from rldm.ui import rater_view, validity_view, widgets

st.title("Raters")
widgets.tabs(
    "raters",
    {
        "Agreement": rater_view.ratings,
        "Settle differences": rater_view.decisions,
        "Validity": validity_view.show,
    },
)
