"""What surrounds every page: the theme, the navigation, the sidebar, and errors."""

import logging
from contextlib import AbstractContextManager

import streamlit as st

from rldm import folders
from rldm.errors import RldmError
from rldm.reports import web
from rldm.server import hosting
from rldm.ui import address, widgets
from rldm.ui.school import account
from rldm.ui.session import edits, focus, jobs, saving, state

DATED_PAGES = "Class", "Learner", "Questions", "Reports", "Groups", "Evidence"
# The second half of a double click would land on whatever the first has put there.
_ONE_CLICK = """
window.oneClick ??= (event) => {
  const isGuarded = event.target.closest("[class*=st-key-once] button");
  if (isGuarded && event.detail > 1) event.stopPropagation();
};
window.addEventListener("click", window.oneClick, true);
"""
# A text box sends its text only when it loses the focus, which Back and a reload do not take. A
# reload leaves no time to send it, so the browser asks first.
_SEND_TEXT = """
window.sendText ??= (event) => {
  const box = document.activeElement;
  if (event.type === "input" || event.type === "blur") {
    window.unsent = event.type === "input" && box.matches("textarea") ? box : null;
  } else if (box === window.unsent) {
    box.blur();
    event.preventDefault();
  }
};
for (const kind of ["input", "blur", "beforeunload", "popstate"]) {
  window.addEventListener(kind, window.sendText, true);
}
"""
# Streamlit keeps the scroll position when a button leads to another page.
_TO_THE_TOP = """
window.toTheTop ??= new MutationObserver(() => {
  if (window.lastPath !== location.pathname) {
    window.lastPath = location.pathname;
    document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  }
});
window.toTheTop.observe(document.body, { childList: true, subtree: true });
"""
_log = logging.getLogger(__name__)


def page(name: str, title: str, icon: str, default: bool = False) -> st.Page:
    path = title.lower().replace(" ", "-")
    return st.Page(
        widgets.page_file(name),
        title=title,
        icon=f":material/{icon}:",
        url_path=path,
        default=default,
    )


@jobs.one_page_at_a_time()
def run(pages: dict[str, list[st.Page]]) -> None:
    icon = str(folders.ASSETS / "icon.svg")
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=230)
    st.logo(str(folders.ASSETS / "logo.svg"), icon_image=icon, size="large")
    theme = (folders.ASSETS / "style.css").read_text(encoding="utf-8")
    st.html(f"<style>{theme}{web.style_sheet()}</style>")
    watch = account.WATCH if hosting.school() else ""
    with st.container(key="script"):
        scripts = _ONE_CLICK + _SEND_TEXT + _TO_THE_TOP + watch
        st.html(f"<script>{scripts}</script>", unsafe_allow_javascript=True)
        address.follow()
        address.echo(state.work().name if state.current() else None)
    chosen = st.navigation(pages, expanded=len(next(iter(pages.values()))))
    # Only the switch shows names again: Back must not.
    st.session_state.setdefault("hide", bool(address.get("hide")))
    address.put("hide", "true" * state.names_hidden())
    # A slot of its own keeps a message from shifting the page's widgets, which would reset them.
    with st.container():
        saving.keep_in_step()
        address.put("test", state.work().name if state.current() else "")
        address.write()
        edits.show_messages()
        undo = _sidebar()
        if (course := state.current()) and chosen.title in DATED_PAGES:
            focus.notice(course)
    shown, changes = state.work().unsaved, state.work().changes
    try:
        chosen.run()
    except RldmError as error:
        widgets.problem(error)
    except Exception:
        _log.exception("A page failed")
        st.error(
            "Something went wrong in rldm on this page. Your work is as it was: try another page."
        )
    if state.work().unsaved and not shown:
        st.rerun()
    if state.work().changes != changes:  # the page made a change after the sidebar was drawn
        with undo:
            edits.undo_button("sidebar")


def _sidebar() -> AbstractContextManager[object]:
    """Returns the place of its button to undo."""
    with st.sidebar:
        st.toggle("Hide names", key="hide")
        if course := state.current():
            if not state.names_hidden():  # a title starts as a file's name
                st.markdown(f"**{widgets.plain(course.title or 'Untitled')}**")
            focus.picker(course)
            saving.status(course)
        undo = st.empty()
        account.show()
    with undo:
        edits.undo_button("sidebar")
    return undo
