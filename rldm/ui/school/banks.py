"""Item banks that staff share with everyone."""

import streamlit as st

from rldm.model.course import Course
from rldm.readers.files.source import Source
from rldm.reports.table_files import bank_csv
from rldm.server import hosting
from rldm.server.school.site import School
from rldm.storage.copies import bank_alone
from rldm.storage.publishing import publication_name
from rldm.storage.undo import Kept
from rldm.ui.session import state


def share(course: Course) -> None:
    if not (school := hosting.staffs_school()) or not course.bank.tagged.any():
        return
    name = publication_name(hosting.person(), state.work().name)
    revision = school.banks.revision(name)
    with st.popover("Share with everyone", key=state.key(f"share {revision}")):
        st.write("Everyone who signs in gets its tagged questions and their keys, and no results.")
        title = st.text_input("Under the title", "" if state.names_hidden() else course.title, 120)
        if st.button(
            "Share it again" if revision else "Share it", type="primary", disabled=not title.strip()
        ):
            school.banks.save(name, Kept(bank_alone(course).retitled(title)), revision)
            hosting.recorder()("shared", f"the bank of {state.work().name} as {name}")
            st.toast("The bank is shared.")


def chosen(round_: int) -> Source | None:
    """For the place where a bank is uploaded."""
    school = hosting.school()
    entries = school.banks.entries() if school else []
    titles = {each.name: each.about.title for each in entries if each.about}
    if not (school and titles):
        return None
    key = state.key(f"shared bank {round_}")
    name = st.selectbox("Or one that your school shares", titles, None, titles.__getitem__, key)
    if name is None:
        return None
    if hosting.staffs_school() and st.button("Stop sharing it", f"once unshare {name}"):
        school.banks.delete(name)
        hosting.recorder()("deleted", f"the shared bank {name}")
        st.rerun()
    return state.remember(_as_file, school, name, school.banks.revision(name))


def _as_file(school: School, name: str, revision: str | None) -> Source:
    course = school.banks.open(name)[0].course
    hosting.recorder()("opened", f"the shared bank {name}")
    return Source(f"{course.title}.csv", bank_csv(course.bank))
