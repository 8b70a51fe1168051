"""The parts of the Reports page."""

from collections.abc import Callable

import streamlit as st

from rldm.analysis.teaching.cautions import cautions
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.progress import Progress, silent
from rldm.reports.writer import ReportWriter, zipped
from rldm.ui import pickers, widgets
from rldm.ui.session import jobs, saving, state
from rldm.words import counted

AT_ONCE = 45  # learners whose reports are quick enough to need no progress bar
AUDIENCES = {"learner": "Learners", "family": "Families, with a short guide"}
PAGE_SIZES = {"a4": "A4", "letter": "Letter"}


def writer_for(view: TeacherView) -> ReportWriter:
    return ReportWriter(
        view, st.session_state.get("audience", "learner"), st.session_state.get("paper", "a4")
    )


def settings(view: TeacherView, rows: Ints) -> ReportWriter:
    with st.container(horizontal=True, gap="large"):
        st.radio(
            "Learners' reports are for",
            AUDIENCES,
            format_func=AUDIENCES.get,
            key="audience",
            horizontal=True,
            persist_state="session",
        )
        st.radio(
            "Paper",
            PAGE_SIZES,
            format_func=PAGE_SIZES.get,
            key="paper",
            horizontal=True,
            persist_state="session",
        )
    if view.hide_names:
        st.info("Names are hidden, so the reports carry numbers in their place, and no comments.")
    chosen = writer_for(view)
    widgets.notes(state.about_fit(view, cautions))
    widgets.notes(state.remember("fonts", (view, rows.tobytes()), lambda _: chosen.warnings(rows)))
    return chosen


def _offer(
    writer: ReportWriter,
    rows: Ints,
    label: str,
    name: str,
    make: Callable[[Progress], bytes],
    primary: bool = False,
) -> None:
    """One click for a class. For more, a first click makes the file and shows its progress."""
    style = {"type": "primary" if primary else "secondary"}
    if len(rows) <= AT_ONCE:
        widgets.download(label, name, lambda: make(silent), **style)
        return
    wanted, slot = (
        (writer.view, writer.audience, writer.page_size, rows.tobytes(), name),
        st.empty(),
    )
    made = st.session_state.get(state.key("made"))
    if (made is None or made[0] != wanted) and slot.button(
        label, icon=":material/description:", type="primary" if primary else "secondary"
    ):
        with jobs.working() as progress:
            made = st.session_state[state.key("made")] = wanted, make(progress)
    if made is not None and made[0] == wanted:
        with slot:
            widgets.download(f"Ready: {label}", name, lambda: made[1], type="primary")


def learner_reports(writer: ReportWriter, rows: Ints) -> None:
    reported = writer.reported(rows)
    st.subheader("To hand out")
    st.caption(
        f"A report for each of {counted(len(reported), 'learner')}: what they can do, and what to "
        "practise. It names no classmate."
    )
    if len(reported):
        _offer(
            writer,
            rows,
            "All learners in one PDF",
            "learners.pdf",
            lambda progress: writer.learners_pdf(rows, progress),
            primary=True,
        )
        _offer(
            writer,
            rows,
            "A PDF for each (zip)",
            "learners.zip",
            lambda progress: zipped(writer.each_pdf(rows, progress)),
        )
        _offer(
            writer,
            rows,
            "All learners as a web page",
            "learners.html",
            lambda progress: writer.learners_html(rows, progress),
        )


def cohort_reports(writer: ReportWriter, rows: Ints) -> None:
    name = pickers.cohort_name(writer.view)
    st.subheader("For you")
    st.caption(
        "The grid, the groups for tomorrow, who to check again, and how the questions behaved."
    )
    _offer(
        writer,
        rows,
        "Class report (PDF)",
        "class.pdf",
        lambda progress: writer.cohort_pdf(rows, name, progress),
        primary=True,
    )
    _offer(
        writer,
        rows,
        "Class report as a web page",
        "class.html",
        lambda progress: writer.cohort_html(rows, name, progress),
    )
    _offer(
        writer,
        rows,
        "Excel workbook",
        "class.xlsx",
        lambda progress: writer.files(rows, "xlsx", progress=progress)["class.xlsx"],
    )
    _offer(
        writer,
        rows,
        "CSV files (zip)",
        "class tables.zip",
        lambda progress: zipped(writer.files(rows, "csv", progress=progress)),
    )


def everything(writer: ReportWriter, rows: Ints) -> None:
    view, name = writer.view, pickers.cohort_name(writer.view)

    def all_files(progress: Progress) -> bytes:
        files = writer.files(rows, "pdf", name, progress=progress) | writer.files(rows, "xlsx")
        return zipped(files | {"class.html": writer.cohort_html(rows, name)})

    _offer(writer, rows, "All the reports (zip)", "reports.zip", all_files)
    with st.expander("The test itself, to open in rldm elsewhere"), st.container(horizontal=True):
        saving.download(view.assessment)
        saving.download(view.assessment, "With codes in place of names", codes=True)
    if len(view.cohorts) > 1:
        st.subheader("A pack for each class")
        st.caption(
            "A folder for each teacher, with only their own class in it. All the classes are "
            "diagnosed together, which makes each level surer."
        )
        _offer(
            writer,
            view.by_name,
            f"Packs for {counted(len(view.cohorts), 'class')} (zip)",
            "class packs.zip",
            lambda progress: zipped(writer.packs(progress=progress)),
        )
