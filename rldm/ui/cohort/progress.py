"""Progress between tests, on the Class and Learner pages."""

from dataclasses import replace

import streamlit as st

from rldm.analysis.teaching.growth import Growth
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.assessment import Assessment
from rldm.model.diagnosis import diagnose
from rldm.readers.files.source import Source
from rldm.readers.reading import read
from rldm.reports.cohort import movers
from rldm.reports.learner import over_time
from rldm.reports.table_files import csv_bytes
from rldm.server import hosting
from rldm.storage import format
from rldm.ui import widgets
from rldm.ui.session import jobs, state

MOST_EARLIER = 8


def for_cohort(view: TeacherView, rows: Ints) -> None:
    if view.earlier:
        tests = range(len(view.earlier))
        since = (
            tests[-1]
            if len(tests) == 1
            else st.selectbox(
                "Since", tests, tests[-1], lambda at: view.earlier[at].assessment.title, width=400
            )
        )
        growth = state.remember(
            "growth", (view, since), lambda _: Growth(view.earlier[since], view)
        )
        widgets.part("title", f"The class since “{view.earlier[since].assessment.title}”")
        widgets.part(
            "headlines", [growth.for_cohort(rows, at).sentence for at in range(len(view.concepts))]
        )
        st.caption(
            "The range in brackets is where the true share could lie. Only levels that both "
            "tests asked about are compared, and only from the quizzes' answers."
        )
        widgets.notes(growth.doubts()[:12])
        widgets.part("sections", [movers(growth, rows)])
        if not view.hide_names:
            widgets.download(
                "Every learner's change (CSV)",
                "progress.csv",
                lambda: csv_bytes(growth.table(), True),
            )
    with st.expander("Earlier tests of this class", expanded=not view.earlier):
        _earlier_tests(view)


def for_learner(view: TeacherView, learner: int) -> None:
    for concept, tests in over_time(view, learner):
        widgets.part("title", concept)
        with st.container(width=900):
            widgets.part("ladder", view.scale.names, tests, key=False)


def _earlier_tests(view: TeacherView) -> None:
    test = view.assessment
    for at, earlier in enumerate(test.earlier):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(widgets.plain(f"{at + 1}. {earlier.title}"), width="stretch")
            others = test.earlier[:at] + test.earlier[at + 1 :]
            if at:
                moved = (*others[: at - 1], earlier, *others[at - 1 :])
                st.button(
                    "Move earlier",
                    key=state.key(f"move {at}"),
                    on_click=state.update,
                    args=[replace(test, earlier=moved)],
                )
            if st.button("Remove", key=state.key(f"remove {at}")):
                state.update_and_forget(replace(test, earlier=others))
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
            _add(view, read(bank, [Source(results.name, results.getvalue())]).assessment())
    elif results and place.button("Add this file"):
        _add(view, format.from_bytes(results.getvalue(), results.name))


def _add(view: TeacherView, earlier: Assessment) -> None:
    with jobs.working() as progress:
        growth = Growth(TeacherView(earlier, diagnose(earlier, progress)), view)
    if not (growth.rows >= 0).any():
        raise RldmError(
            "No learner's id is in both tests, so there is nothing to compare. "
            f"{' '.join(growth.doubts()[:2])}"
        )
    state.update(view.assessment.after(earlier))
    st.rerun()
