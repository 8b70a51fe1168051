"""Changes made from a page, and undoing them."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from rldm.errors import RldmError
from rldm.model.bank import ItemBank
from rldm.model.course import Course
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
    record(replace(course, bank=changed) if isinstance(changed, ItemBank) else changed)
    state.redraw()


def show_refusal() -> None:
    if refused := st.session_state.pop(state.key("refused"), None):
        st.toast(widgets.plain(str(refused)), icon=":material/error:", duration="long")


def _undo() -> None:
    if (kept := state.work().kept) is None:
        return
    try:
        state.keep(kept.undone())
    except RldmError as error:
        st.session_state[state.key("refused")] = error
        return
    state.redraw()
    st.toast(f"Undid {widgets.plain(kept.steps[0].what)}.")


def undo_button(place: str) -> None:
    """Each step has a button of its own, so that a double click undoes one."""
    if (kept := state.work().kept) and kept.steps:
        key = state.key(f"undo {place} {state.work().changes}")
        label = f"Undo {widgets.plain(kept.steps[0].what)}"
        st.button(label, key, on_click=_undo, icon=":material/undo:", type="tertiary")
