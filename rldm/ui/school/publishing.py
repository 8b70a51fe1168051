"""Staff publish a course to its classes' teachers."""

import re

import streamlit as st

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.errors import RldmError
from rldm.model.text import quoted
from rldm.server import hosting
from rldm.server.school.settings import as_address
from rldm.server.school.site import School
from rldm.storage.publishing import Publication, publication_name
from rldm.ui import widgets
from rldm.ui.session import edits, jobs, state
from rldm.words import counted


def form(view: TeacherView) -> None:
    if not (school := hosting.staffs_school()) or state.is_published():
        return
    st.header("Publish to teachers")
    if view.hide_names:
        st.caption("Turn off *Hide names* to publish.")
        return
    if view.course.focus:
        st.caption("Set *As of* to the latest date to publish.")
        return
    source = publication_name(hosting.person(), state.work().name)
    before = _to_replace(school, source)
    st.caption(
        "Each teacher finds their own classes at sign-in, with the levels of this fit. What they "
        "write stays when you publish again. Put a comma between two teachers of one class."
    )
    with st.form("publish", border=False):
        with st.container(horizontal=True):
            typed = {
                cohort: st.text_input(
                    widgets.plain(cohort),
                    ", ".join(before.teachers.get(cohort, [])) if before else "",
                    key=state.key(f"teachers of {cohort} in {before and before.name}"),
                    placeholder="Its teacher's address",
                    width=300,
                )
                for cohort in view.cohorts
            }
        is_pressed = st.form_submit_button(
            "Publish again" if before else "Publish", key="once publish", type="primary"
        )
    if is_pressed:
        teachers = {cohort: _addresses(school, text) for cohort, text in typed.items()}
        if not any(teachers.values()):
            raise RldmError("Give the address of at least one class's teacher.")
        name, record, own = before.name if before else source, hosting.recorder(), state.work().name
        with jobs.working() as progress:  # a page can be interrupted at any call to Streamlit
            people = school.publisher.publish(
                name, hosting.person(), view, teachers, source, progress
            )
            record("published", f"{own} as {name}, to {', '.join(people)}")
            school.publisher.fit_copies(name, people, progress)
        edits.announce(f"Published to {counted(len(people), 'teacher')}.")
        st.rerun()


def _to_replace(school: School, source: str) -> Publication | None:
    """This course's own; or one that the user chooses, as when a colleague has left."""
    every = school.publisher.publications()
    if own := [each for each in every.values() if each.is_from(source)]:
        return own[0]
    if not every:
        return None
    labels = {name: f"{each.title or 'Untitled'}, by {each.by}" for name, each in every.items()}
    name = st.selectbox(
        "In place of", labels, None, labels.__getitem__, placeholder="Nothing: it is new", width=400
    )
    return every[name] if name else None


def note_deletion(learner: str) -> None:
    if school := hosting.staffs_school():
        school.publisher.note_deletion(
            publication_name(hosting.person(), state.work().name), learner
        )


def _addresses(school: School, text: str) -> list[str]:
    found = []
    for each in filter(None, re.split(r"[\s,;]+", text)):
        if not (person := as_address(each)) or not school.settings.admits(person):
            raise RldmError(
                f"{quoted(each)} is not an address that can sign in here. Nothing was published."
            )
        found.append(person)
    return found


def listing() -> None:
    """Any member of staff can withdraw one, as its course or its publisher may be gone."""
    if not (school := hosting.staffs_school()) or not (every := school.publisher.publications()):
        return
    st.header("Published to teachers")
    for name, own in every.items():
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            title = "A course" if state.names_hidden() else own.title or "Untitled"
            details = f"by {own.by}, to {counted(len(own.given), 'teacher')}"
            st.markdown(f"**{widgets.plain(title)}**  \n{widgets.plain(details)}", width="stretch")
            with st.popover("Withdraw", key=f"withdraw {name}"):
                st.write("This deletes every teacher's copy, with their comments, for good.")
                if st.button("Withdraw for good", f"once withdraw {name}", type="primary"):
                    school.publisher.withdraw(name)
                    hosting.recorder()("deleted", f"the publication {name}")
                    st.rerun()
