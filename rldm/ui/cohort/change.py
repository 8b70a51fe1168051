"""Progress between tests, and the earlier tests that it is measured from."""

import streamlit as st

from rldm.analysis.teaching.growth import since
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.model.changes.earlier import moved_earlier, with_earlier, without_earlier
from rldm.model.course import Course
from rldm.readers.files.source import Source
from rldm.readers.reading import read
from rldm.reports.cohort import movers
from rldm.reports.table_files import csv_bytes
from rldm.reports.tables import progress_table
from rldm.sentences.cohort import change_sentence, earlier_title, unmatched
from rldm.server import hosting
from rldm.storage import format
from rldm.ui import widgets
from rldm.ui.session import state

MOST_EARLIER = 8


def show(view: TeacherView, rows: Ints) -> None:
    if view.earlier:
        tests = range(len(view.earlier))
        titles = [earlier_title(view, view.earlier[at].course, at) for at in tests]
        at = (
            tests[-1]
            if len(tests) == 1
            else st.selectbox("Since", tests, tests[-1], titles.__getitem__, width=400)
        )
        growth = since(view, at)
        widgets.part("title", f"The class since “{titles[at]}”")
        widgets.part(
            "headlines", [change_sentence(growth, rows, each) for each in range(len(view.concepts))]
        )
        st.caption(
            "The range in brackets is where the true share could lie. Only levels that both "
            "tests asked about are compared, and only from the quizzes' answers."
        )
        widgets.notes(unmatched(growth)[:12])
        widgets.part("sections", [movers(growth, rows)])
        if not view.hide_names:
            widgets.download(
                "Every learner's change (CSV)",
                "progress.csv",
                lambda: csv_bytes(progress_table(growth), True),
            )
    with st.expander("Earlier tests of this class", expanded=not view.earlier):
        _earlier_tests(view)


def _earlier_tests(view: TeacherView) -> None:
    test = view.course
    for at, earlier in enumerate(test.earlier):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                widgets.plain(f"{at + 1}. {earlier_title(view, earlier, at)}"), width="stretch"
            )
            if at:
                st.button(
                    "Move earlier",
                    key=state.key(f"move {at}"),
                    on_click=state.update,
                    args=[moved_earlier(test, at)],
                )
            if st.button("Remove", key=state.key(f"remove {at}")):
                state.update_and_forget(without_earlier(test, at))
                st.rerun()
    if len(test.earlier) >= MOST_EARLIER:
        return
    st.caption(
        "Add an earlier test, oldest first, to see who has moved. Learners are matched by id, "
        "and concepts by name. A copy is kept with this test."
    )
    saved, uploaded = st.columns(2, gap="large")
    if library := hosting.library():
        titles = {
            each.name: f"{each.about.title} ({each.saved:%Y-%m-%d})"
            for each in library.entries()
            if each.about and each.about.learners and each.name != state.work().name
        }
        name = saved.selectbox(
            "From your saved tests", titles, None, titles.__getitem__, placeholder="Choose a test"
        )
        if saved.button("Add this test", disabled=name is None) and name:
            _add(view, library.open(name)[0])
    place = uploaded if library else saved
    round_ = len(test.earlier)
    results = place.file_uploader(
        "From a .rldm file, or a file of results", key=state.key(f"earlier {round_}")
    )
    if results and not format.is_saved_test(Source(results.name, results.getvalue())):
        items = place.file_uploader(
            "Its item bank, if that is not the open one", key=state.key(f"earlier bank {round_}")
        )
        if place.button("Add these results"):
            bank = Source(items.name, items.getvalue()) if items else test.bank
            _add(view, read(bank, [Source(results.name, results.getvalue())]).course())
    elif results and place.button("Add this file"):
        _add(view, format.from_bytes(results.getvalue(), results.name))


def _add(view: TeacherView, earlier: Course) -> None:
    state.update(with_earlier(view.course, earlier))
    st.rerun()
