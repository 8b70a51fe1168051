"""Changes to the item bank that can be undone."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from rldm.errors import RldmError
from rldm.model.bank import ItemBank
from rldm.model.changes import editing
from rldm.model.course import Course
from rldm.ui.session import state

UNDO_STEPS = 30


def history() -> list[tuple[ItemBank, dict[str, str]]]:
    """The bank before each edit, and the questions that the edit renamed."""
    return st.session_state.setdefault(state.key("undo"), [])


def _redraw() -> None:
    """The table keeps its edits apart from its data, so a change from outside needs a new table."""
    st.session_state[state.key("tables")] = st.session_state.get(state.key("tables"), 0) + 1


def record(changed: Course, renamed: dict[str, str]) -> None:
    history()[:] = [*history()[1 - UNDO_STEPS :], (state.require_course().bank, renamed)]
    state.update(changed)


def change(edit: Callable[[Course], Course | ItemBank]) -> None:
    """Make a change that can be undone. As a callback, it leaves its error for the page to show."""
    course = state.require_course()
    try:
        changed = edit(course)
    except RldmError as error:
        st.session_state[state.key("editor error")] = error
        return
    record(replace(course, bank=changed) if isinstance(changed, ItemBank) else changed, {})
    _redraw()


def undo() -> None:
    state.update(editing.undone(state.require_course(), *history().pop()))
    _redraw()
