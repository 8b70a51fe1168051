"""Changes made from a page, and undoing them."""

from collections.abc import Callable

import streamlit as st

from rldm.errors import RldmError
from rldm.model.bank import ItemBank
from rldm.model.changes.editing import with_bank
from rldm.model.course import Course
from rldm.storage.undo import Kept
from rldm.ui import widgets
from rldm.ui.session import state


def banks_before() -> list[ItemBank]:
    """The bank before this session's first edit, and before its last."""
    return st.session_state.setdefault(state.key("banks before"), [])


def record(changed: Course) -> None:
    if changed.bank is not (bank := state.require_course().bank):
        banks_before()[1:] = [bank]
    state.update(changed)


def change(edit: Callable[[Course], Course | ItemBank]) -> None:
    """As a callback, it leaves its error for the page to show."""
    course = state.require_course()
    try:
        changed = edit(course)
    except RldmError as error:
        st.session_state[state.key("refused")] = error
        return
    if isinstance(changed, ItemBank):
        changed = with_bank(course, changed, {})
        if len(changed.judgements) < len(course.judgements):
            announce("Your own “Shown” names no level, so it is taken off. Undo brings it back.")
    record(changed)
    state.redraw()


def once(course: Course, edit: Callable[[Course], Course]) -> Callable[[], None]:
    """A callback for an edit that a second click must not repeat on what the first has left."""
    return lambda: change(edit) if state.current() is course else None


def announce(message: str) -> None:
    """For the next run to show, as this one is about to end."""
    st.session_state["announced"] = message


def show_messages() -> None:
    if message := st.session_state.pop("announced", None):
        st.toast(widgets.plain(message), icon=":material/check:")
    if refused := st.session_state.pop(state.key("refused"), None):
        st.toast(widgets.plain(str(refused)), icon=":material/error:", duration="long")


def _undo(kept: Kept) -> None:
    try:
        if state.work().kept is kept:
            state.keep(kept.undone())
            st.toast(f"Undid {widgets.plain(kept.steps[0].what)}.")
    except RldmError as error:
        st.session_state[state.key("refused")] = error
    state.redraw()


def undo_button(place: str) -> None:
    """Each step has a button of its own, so that a double click undoes one."""
    if (kept := state.work().kept) and kept.steps:
        key = f"once undo {place} {state.key(str(state.work().changes))}"
        label = f"Undo {widgets.plain(kept.steps[0].what)}"
        st.button(label, key, on_click=_undo, args=[kept], icon=":material/undo:", type="tertiary")
