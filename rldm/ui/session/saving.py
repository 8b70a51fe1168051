"""Keeping the open test and its saved file in step, and saying when they are not."""

import streamlit as st

from rldm.errors import RldmError
from rldm.model.assessment import Assessment
from rldm.reports.files import file_names
from rldm.server import hosting
from rldm.storage import format
from rldm.storage.copies import with_codes
from rldm.storage.library import ConflictError
from rldm.ui import widgets
from rldm.ui.session import state


def download(
    assessment: Assessment, label: str = "Download this test", codes: bool = False, **style: object
) -> None:
    name = file_names(["Test with codes" if codes else assessment.title])[0] + format.SUFFIX
    widgets.download(
        f"{label}, with names" if state.names_hidden() and not codes else label,
        name,
        lambda: format.to_bytes(with_codes(assessment) if codes else assessment),
        **style,
    )


def status(assessment: Assessment) -> None:
    if hosting.library() is None:
        st.caption("Not kept on this server. Download it to keep it.")
        download(assessment, key="sidebar download")
    elif not state.work().unsaved:
        st.caption("Saved on this computer.")


def keep_in_step() -> None:
    """Reopen the test that the address names, and follow what other tabs do to it."""
    if (library := hosting.library()) is None:
        return
    work = state.work()
    try:
        if work.assessment is None and work.number == 0 and "test" in st.query_params:
            state.open_saved(st.query_params["test"])
        elif work.revision is not None and not work.unsaved:
            saved = library.revision(work.name)
            if saved is None:
                state.start_afresh()
                st.info("The test that was open here has been deleted.")
            elif saved != work.revision:
                state.open_saved(work.name)
                st.toast("This test was changed in another tab. You now see those changes.")
    except RldmError as error:
        if work.assessment is None:
            widgets.problem(error)
        else:
            work.unsaved = error
    work = state.work()
    if work.assessment is None:
        st.query_params.pop("test", None)
    elif st.query_params.get("test") != work.name:
        st.query_params["test"] = work.name
    if work.unsaved and work.assessment:
        _not_saved(work.assessment, work.unsaved)


def _not_saved(assessment: Assessment, error: RldmError) -> None:
    st.error(f"**Your last changes are not saved.** {widgets.plain(str(error))}")
    name, library = state.work().name, hosting.library()
    with st.container(horizontal=True):
        if not isinstance(error, ConflictError):
            st.button("Try again", on_click=state.update, args=[assessment])
        elif library and library.revision(name) is not None:
            st.button("Drop mine, and show the other tab's", on_click=state.open_saved, args=[name])
        copy = assessment.retitled(f"{assessment.title} (copy)")
        st.button("Keep mine as a copy", on_click=state.open_new, args=[copy])
        download(assessment, key="unsaved download")
