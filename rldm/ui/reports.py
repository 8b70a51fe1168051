"""The parts of the Reports page."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from rldm.analysis.teaching.by_domain import domains_in
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.progress import Progress, silent
from rldm.readers.files.source import Source
from rldm.readers.results.class_list import with_languages
from rldm.reports.files import zipped
from rldm.reports.writer import ReportWriter
from rldm.sentences.cohort import cautions
from rldm.ui import pickers, widgets
from rldm.ui.session import edits, saving, state
from rldm.words import counted, listed
from rldm.words.languages import ENGLISH, available

AT_ONCE = 45  # learners whose reports are quick enough to need no progress bar
AUDIENCES = {"learner": "Learners", "family": "Families, with a short guide"}
PAGE_SIZES = {"a4": "A4", "letter": "Letter"}


def writer_for(view: TeacherView) -> ReportWriter:
    return state.remember(ReportWriter, view)


def _setting(name: str, shown: object) -> dict[str, Any]:
    """What ties a widget to one of the course's `handouts`."""

    def changed(now: Course) -> Course:
        return replace(now, handouts=replace(now.handouts, **{name: st.session_state[key]}))

    widgets.hold(key := state.key(f"handouts {name}"), shown)
    return {"key": key, "on_change": edits.change, "args": [changed]}


def _languages(view: TeacherView) -> None:
    names, own = available(), Counter(view.course.languages.values())
    usual = view.course.handouts.language
    st.selectbox(
        "Their language",
        names,
        format_func=names.__getitem__,
        width=180,
        **_setting("language", usual if usual in names else ENGLISH),
    )
    with st.popover("A language for each learner"):
        key = state.drawn_key("class list")

        def read(now: Course) -> Course:
            if (file := st.session_state[key]) is None:
                return now
            course, notes = with_languages(now, Source(file.name, file.getvalue()))
            if course is now:
                raise RldmError(f'{file.name} has no column "language".')
            st.session_state[state.key("language notes")] = notes
            return course

        st.file_uploader(
            "A class list with a name or an id, and a column “language”",
            key=key,
            on_change=edits.change,
            args=[read],
        )
        if own:
            st.button(
                "Use one language for all",
                on_click=edits.change,
                args=[lambda now: replace(now, languages={})],
            )
    if own:
        said = listed(
            [f"{count:,} in {names.get(code, code)}" for code, count in own.most_common()]
        )
        st.caption(f"By the class list, {said}.", width="content")


def settings(view: TeacherView, rows: Ints) -> ReportWriter:
    now = view.course.handouts
    with st.container(horizontal=True, gap="large"):
        for label, name, options in (
            ("Learners' reports are for", "audience", AUDIENCES),
            ("Paper", "paper", PAGE_SIZES),
        ):
            setting = _setting(name, getattr(now, name))
            st.radio(label, options, format_func=options.__getitem__, horizontal=True, **setting)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _languages(view)
    if not view.hide_names:
        widgets.notes(st.session_state.get(state.key("language notes"), []))
    st.checkbox(
        "Withhold the missed questions and their answers",
        **_setting("withhold_answers", now.withhold_answers),
    )
    if domains_in(view):
        st.checkbox(
            "Give every concept, in place of the domains",
            **_setting("every_concept", now.every_concept),
        )
    if view.course.languages or now.language != ENGLISH:
        st.caption(
            "The translations are machine-made. Your own words and the questions stay as they are."
        )
    if view.hide_names:
        st.info("Names are hidden, so the reports carry numbers in their place, and no comments.")
    chosen = writer_for(view)
    widgets.notes(cautions(view.diagnosis))
    widgets.notes(state.remember(ReportWriter.warnings, chosen, rows))
    return chosen


def _offer(
    label: str,
    name: str,
    make: Callable[..., bytes],
    writer: ReportWriter,
    rows: Ints,
    *more: object,
    primary: bool = False,
) -> None:
    """One click for a class. For more, a first click makes the file and shows its progress."""
    arguments, style = (writer, rows, *more), "primary" if primary else "secondary"
    if len(rows) <= AT_ONCE:
        widgets.download(label, name, partial(make, *arguments), type=style)
    elif made := state.on_request(
        label, make, *arguments, slot="report", type=style, icon=":material/description:"
    ):
        widgets.download(f"Ready: {label}", name, lambda: made, type="primary")


def _each_pdf(writer: ReportWriter, rows: Ints, progress: Progress = silent) -> bytes:
    return zipped(writer.each_pdf(rows, progress))


def _workbook(writer: ReportWriter, rows: Ints, progress: Progress = silent) -> bytes:
    return writer.files(rows, "xlsx", progress=progress)["class.xlsx"]


def _tables(writer: ReportWriter, rows: Ints, progress: Progress = silent) -> bytes:
    return zipped(writer.files(rows, "csv", progress=progress))


def _packs(writer: ReportWriter, _: Ints, progress: Progress = silent) -> bytes:
    return zipped(writer.packs(progress=progress))


def learner_reports(writer: ReportWriter, rows: Ints) -> None:
    reported = writer.reported(rows)
    st.header("To hand out")
    st.caption(
        f"A report for each of {counted(len(reported), 'learner')}: what they can do, and what to "
        "practise. It names no classmate."
    )
    if len(reported):
        pdf = ReportWriter.learners_pdf
        _offer("All learners in one PDF", "learners.pdf", pdf, writer, rows, primary=True)
        _offer("A PDF for each (zip)", "learners.zip", _each_pdf, writer, rows)


def cohort_reports(writer: ReportWriter, rows: Ints) -> None:
    name = pickers.cohort_name(writer.view)
    st.header("For you")
    st.caption("The grid, a plan for tomorrow, who to check again, and how the questions behaved.")
    pdf = ReportWriter.cohort_pdf
    _offer("Class report (PDF)", "class.pdf", pdf, writer, rows, name, primary=True)
    _offer("Excel workbook", "class.xlsx", _workbook, writer, rows)


def everything(writer: ReportWriter, rows: Ints) -> None:
    view = writer.view
    name = pickers.cohort_name(view)
    with st.expander("Other formats"), st.container(horizontal=True):
        if len(writer.reported(rows)):
            html = ReportWriter.learners_html
            _offer("All learners as a web page", "learners.html", html, writer, rows)
        _offer(
            "Class report as a web page", "class.html", ReportWriter.cohort_html, writer, rows, name
        )
        _offer("CSV files (zip)", "class tables.zip", _tables, writer, rows)
        saving.download(view.course, "The course, to open in rldm")
        saving.download(view.course, "With codes in place of names", codes=True)
    if len(view.cohorts) > 1:
        st.header("A pack for each class")
        st.caption(
            "A folder for each teacher, with only their own class in it. All the classes are "
            "diagnosed together, which makes each level surer."
        )
        label = f"Packs for {counted(len(view.cohorts), 'class')} (zip)"
        _offer(label, "class packs.zip", _packs, writer, view.by_name)
