import streamlit as st

from rldm.ui import widgets
from rldm.ui.raters import crosswalk, deciding, rating

st.title("Raters")
widgets.tabs(
    "raters",
    {
        "Agreement": rating.show,
        "Settle differences": deciding.show,
        "Validity": crosswalk.show,
    },
)
