"""The Start page's list of saved work, and what can be done with a course as a whole."""

from collections import Counter
from contextlib import suppress
from itertools import islice

import streamlit as st

from rldm.errors import RldmError
from rldm.model.changes.joining import with_course
from rldm.model.course import Course
from rldm.model.identity import name_key
from rldm.model.responses import Roster
from rldm.server import hosting
from rldm.storage.library import Entry, Library
from rldm.storage.publishing import PUBLISHED
from rldm.ui import widgets
from rldm.ui.school import publishing
from rldm.ui.session import opening, saving, state
from rldm.words import counted, day, listed

RECENT = 5
SEARCHED = 12  # courses, for the learners of a new file


def show() -> None:
    for at, earlier in enumerate(state.set_aside()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"{_heading(earlier.title)} was open earlier, and is not saved.", width="content"
            )
            if st.button("Go back to it", key=f"back {at}"):
                opening.open_course(state.set_aside().pop(at))
            st.button(
                "Forget it", key=f"forget {at}", on_click=state.set_aside().remove, args=[earlier]
            )
    if (library := hosting.library()) is None:
        st.info(
            "This is a shared server. Your files stay in your own session: nothing is written to "
            "its disk, and closing or refreshing the tab ends it. Download a course to keep it."
        )
        if course := state.current():
            _open_here(course)
        return
    if entries := library.entries():
        st.header("Your courses")
        many = len(entries) > RECENT
        everything = many and st.toggle(f"Show all {len(entries):,}")
        lines = Counter((each.about.title, _details(each)) for each in entries if each.about)
        for entry in entries if everything else entries[:RECENT]:
            _entry(library, entry, lines)
    if hosting.school():
        publishing.listing()
        st.caption(
            "Your work is saved as you go, on your school's server. Other users cannot open it."
        )
    else:
        folder = widgets.plain(str(library.folder))
        st.caption(f"Your work is saved as you go, on this computer only, in {folder}")


def offer_their_course(roster: Roster) -> None:
    """Where files that would start a course are of learners who have one."""
    library = hosting.library()
    if library and (entry := state.remember(_course_of, library, roster)):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            title = _heading(entry.about.title if entry.about else "")
            st.markdown(f"These learners already have a course: {title}", width="content")
            st.button(
                "Add the quiz there",
                type="primary",
                on_click=state.open_for_uploads,
                args=[entry.name],
            )


def _who(roster: Roster) -> set[tuple[str, str]]:
    return set(zip(roster.ids, map(name_key, roster.names), strict=True))


def _course_of(library: Library, roster: Roster) -> Entry | None:
    who = _who(roster)
    own = (
        each for each in library.entries() if not each.name.startswith((PUBLISHED, opening.SAMPLE))
    )
    for entry in islice(own, SEARCHED):
        with suppress(RldmError):
            if entry.about and 0 < entry.about.learners <= 10 * len(who):
                known = _who(library.open(entry.name)[0].course.roster)
                if 2 * len(who & known) > len(who):
                    return entry
    return None


def has_own() -> bool:
    library = hosting.library()
    return bool(library and any(not name.startswith(opening.SAMPLE) for name in library.names()))


def _heading(title: str) -> str:
    """A title starts as a file's name, which may be a learner's."""
    return "**A course**" if state.names_hidden() else f"**{widgets.plain(title or 'Untitled')}**"


def _open_here(course: Course) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = course.title
        if not state.names_hidden():
            title = st.text_input("The open course", title, 120, state.key("title"), width=340)
        if title.strip() and title != course.title:
            state.update(course.retitled(title))
            st.rerun()
        saving.download(course)
        saving.download(course, "With codes for names", codes=True)
        st.button("Close and forget it", on_click=state.start_afresh)


def _details(entry: Entry) -> str:
    about = entry.about
    assert about is not None
    parts = [
        "from staff" * entry.name.startswith(PUBLISHED),
        "" if state.names_hidden() else listed(about.classes, 4),
        counted(about.learners, "learner") * bool(about.learners),
        counted(about.quizzes, "quiz") if about.quizzes > 1 else counted(about.items, "item"),
        f"last sat on {day(about.latest)}" if about.latest else "",
        f"saved {day(entry.saved)}, {entry.saved:%H:%M}",
    ]
    return " · ".join(filter(None, parts))


def _entry(library: Library, entry: Entry, lines: Counter[tuple[str, str]]) -> None:
    about, name = entry.about, entry.name
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        if about is None:
            st.markdown(widgets.plain(entry.problem), width="stretch")
        else:
            has_twin = lines[about.title, _details(entry)] > 1
            details = widgets.plain(_details(entry) + f" · file {name}" * has_twin)
            is_open = " (open)" * (name == state.work().name)
            st.markdown(f"{_heading(about.title)}{is_open}  \n{details}", width="stretch")
            if st.button("Open", key=f"open {name}"):
                state.open_saved(name)
                opening.show_next_page(state.require_course())
            with st.popover("More", key=f"rename {name} {about.revision}"):
                title = st.text_input("Title", about.title, 120, f"title {name} {about.revision}")
                if st.button("Rename", key=f"do rename {name}") and title.strip():
                    _rename(library, name, title)
                if about.learners and not is_open:
                    _join(library, name)
        with st.popover("Delete", key=f"delete {name}"):
            st.write(
                f"This removes the course, its learners and your comments from {saving.place()}, "
                "for good."
            )
            if st.button("Delete for good", key=f"do delete {name}", type="primary"):
                library.delete(name)
                hosting.recorder()("deleted", name)
                if state.work().name == name:
                    state.start_afresh()
                st.rerun()


def _join(library: Library, name: str) -> None:
    course = state.current()
    if (
        course
        and course.quizzes
        and st.button("Add its quizzes to the open course", f"join {name}")
    ):
        hosting.recorder()("opened", name)
        state.update(with_course(course, library.open(name)[0].course))
        st.rerun()


def _rename(library: Library, name: str, title: str) -> None:
    if state.work().name == name:
        state.update(state.require_course().retitled(title))
    else:
        kept, revision = library.open(name)
        library.save(name, kept.changed(kept.course.retitled(title)), revision)
    st.rerun()
