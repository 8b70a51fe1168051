import streamlit as st

from rldm.ui import widgets
from rldm.ui.raters import crosswalk, rating

st.title("Raters")
widgets.tabs(
    "raters",
    {
        "Agreement": rating.ratings,
        "Settle differences": rating.decisions,
        "Validity": crosswalk.show,
    },
)
