import streamlit as st

from rldm.ui import bank_view, editor, widgets

st.title("Item bank")
widgets.tabs(
    "bank",
    {
        "Tag the questions": editor.show,
        "Coverage": bank_view.coverage,
        "What can this test tell?": bank_view.outlook,
    },
)
