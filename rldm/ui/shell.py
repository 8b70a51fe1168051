"""What surrounds every page: the theme, the navigation, the sidebar, and errors."""

import streamlit as st
from streamlit.navigation.page import Page

from rldm import folders
from rldm.errors import RldmError
from rldm.reports import web
from rldm.ui import state, widgets


def page(name: str, title: str, icon: str, default: bool = False) -> Page:
    path = title.lower().replace(" ", "-")
    return st.Page(
        widgets.page_file(name),
        title=title,
        icon=f":material/{icon}:",
        url_path=path,
        default=default,
    )


def run(pages: dict[str, list[Page]]) -> None:
    icon = str(folders.ASSETS / "icon.svg")
    st.set_page_config(page_icon=icon, layout="wide")
    st.logo(str(folders.ASSETS / "logo.svg"), icon_image=icon, size="large")
    theme = (folders.ASSETS / "style.css").read_text(encoding="utf-8")
    st.html(f"<style>{theme}{web.style_sheet()}</style>")
    chosen = st.navigation(pages, expanded=True)
    _sidebar()
    try:
        chosen.run()
    except RldmError as error:
        widgets.problem(error)


def _sidebar() -> None:
    with st.sidebar:
        if assessment := state.current():
            st.markdown(f"**{widgets.plain(assessment.title or 'Untitled')}**")
        st.toggle("Hide names", key="hide names", persist_state="session")
