import streamlit as st

from rldm.ui import widgets
from rldm.ui.bank import editor, outlook

st.title("Item bank")
widgets.tabs(
    "bank",
    {
        "Tag the questions": editor.show,
        "Coverage": outlook.coverage,
        "What can this test tell?": outlook.outlook,
    },
)
