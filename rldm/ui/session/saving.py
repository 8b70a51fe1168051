"""Keeping the open course and its saved file in step, and saying when they are not."""

import streamlit as st

from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.reports.files import file_names
from rldm.server import hosting
from rldm.storage import format
from rldm.storage.copies import with_codes
from rldm.storage.library import ConflictError
from rldm.ui import address, widgets
from rldm.ui.session import state


def download(
    course: Course, label: str = "Download this course", codes: bool = False, **style: object
) -> None:
    name = file_names(["Course with codes" if codes else course.title])[0] + format.SUFFIX
    widgets.download(
        f"{label} (it holds names)" if state.names_hidden() and not codes else label,
        name,
        lambda: format.to_bytes(with_codes(course) if codes else course),
        **style,
    )


def place() -> str:
    return "your school's server" if hosting.school() else "this computer"


def status(course: Course) -> None:
    if hosting.library() is None:
        st.caption("Not kept on this server. Download it to keep it.")
        download(course, key="sidebar download")
    elif not state.work().unsaved:
        st.caption(f"Saved on {place()}.")


def keep_in_step() -> None:
    """Reopen the course that the address names, and follow what other tabs do to it."""
    if (library := hosting.library()) is None:
        return
    work = state.work()
    try:
        if work.course is None and work.number == 0 and address.get("test"):
            state.open_saved(address.get("test"))
        elif work.revision is not None and not work.unsaved:
            saved = library.revision(work.name)
            if saved is None:
                state.start_afresh()
                st.info("The course that was open here has been deleted.")
            elif saved != work.revision:
                state.open_saved(work.name)
                where = "by staff, or in another tab" if state.is_published() else "in another tab"
                st.toast(f"This course was changed {where}. You now see those changes.")
    except RldmError as error:
        if work.course is None:
            widgets.problem(error)
        else:
            work.unsaved = error
    work = state.work()
    if work.unsaved and work.course:
        _not_saved(work.course, work.unsaved)


def _not_saved(course: Course, error: RldmError) -> None:
    st.error(f"**Your last changes are not saved.** {widgets.plain(str(error))}")
    name, library = state.work().name, hosting.library()
    with st.container(horizontal=True):
        if not isinstance(error, ConflictError):
            st.button("Try again", on_click=state.update, args=[course])
        elif library and library.revision(name) is not None:
            st.button("Drop mine, and show the other tab's", on_click=state.open_saved, args=[name])
        copy = course.retitled(f"{course.title} (copy)")
        st.button("Keep mine as a copy", on_click=state.open_new, args=[copy])
        download(course, key="unsaved download")
