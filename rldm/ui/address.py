"""The address, which says where the user is, so that a reload or Back leads there again.

Its values are set in callbacks, and written once at the start of a run: each write is a step of the
browser's history. It never holds a name, as that history outlasts the session.
"""

from urllib.parse import parse_qsl, urlencode

import streamlit as st

from rldm.model.text import digest


def _values() -> dict[str, str]:
    return st.session_state.setdefault("address", {})


def follow() -> None:
    """Take in an address that the browser changed. Going to another page empties it."""
    shown = st.query_params.to_dict()
    st.session_state["address moved"] = bool(shown) and shown != st.session_state.get("written")
    if has_moved():
        st.session_state["address"] = shown


def echo(course: str | None) -> None:
    """A link to another page drops the address. After a restart, only a widget brings it back."""
    is_lost = "address" not in st.session_state
    course = get("test") if course is None and not is_lost else course
    lasting = urlencode({"test": course, "hide": "true" * bool(st.session_state.get("hide"))})
    if not is_lost and st.session_state.get("echo") != lasting:
        st.session_state["echo"] = lasting
    sent = st.text_input("Address", key="echo")
    if is_lost:
        st.session_state["address"] = dict(parse_qsl(sent))


def has_moved() -> bool:
    return bool(st.session_state.get("address moved"))


def get(name: str) -> str:
    return _values().get(name, "")


def put(name: str, value: str) -> None:
    _values()[name] = value


def write() -> None:
    st.session_state["written"] = values = {name: own for name, own in _values().items() if own}
    if values != st.query_params.to_dict():
        st.query_params.from_dict(values)


def token(text: str) -> str:
    """What stands for a learner or a class in this course."""
    return digest(get("test"), text)[:8]
