import streamlit as st

from rldm.ui import widgets
from rldm.ui.evidence import (
    added_value,
    fit,
    leaving_out,
    methods_compared,
    settings,
    tags,
    told_apart,
)

st.title("Evidence")
widgets.tabs(
    "evidence",
    {
        "Levels told apart": told_apart.show,
        "Concepts told apart": added_value.show,
        "Fit": fit.show,
        "Tag check": tags.show,
        "Leave an item out": leaving_out.show,
        "Methods compared": methods_compared.show,
        "Method and calibration": settings.show,
    },
)
