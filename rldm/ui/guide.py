"""The Guide page."""

import streamlit as st

from rldm import folders
from rldm.model.scale import BLOOM
from rldm.ui.bank import editor
from rldm.ui.session import state

PLACE_OF_LEVELS = "<!-- the levels -->"


def show() -> None:
    before, after = (folders.ASSETS / "guide.md").read_text(encoding="utf-8").split(PLACE_OF_LEVELS)
    course = state.current()
    with st.container(width=860):
        st.markdown(before)
        editor.level_table(
            course.bank.scale if course and not course.bank.scale.is_binary else BLOOM
        )
        st.markdown(after)
