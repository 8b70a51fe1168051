import streamlit as st

from rldm.ui import widgets
from rldm.ui.evidence import item_checks, methods_compared, settings, told_apart

st.title("Evidence")
widgets.tabs(
    "evidence",
    {
        "Levels told apart": told_apart.separability,
        "Fit": item_checks.fit,
        "Tag check": item_checks.tags,
        "Leave an item out": item_checks.leaving_out,
        "Methods compared": methods_compared.show,
        "Method and calibration": settings.settings,
    },
)
