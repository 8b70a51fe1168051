"""The answers given to each question, and the misconceptions that they show."""

import streamlit as st

from rldm.analysis.answers.chosen import Asked, sittings
from rldm.analysis.answers.scores import options_table
from rldm.analysis.teaching.course_view import CourseView
from rldm.engine.arrays import Ints
from rldm.model.bank import ItemBank
from rldm.model.changes.tagging import with_misconception
from rldm.model.course import Course
from rldm.readers.files.source import Source
from rldm.readers.misconceptions import with_misconceptions
from rldm.reports.answers import MOST_OPTIONS, question_card
from rldm.reports.misconceptions import misconception_sections
from rldm.reports.table_files import csv_bytes
from rldm.ui import pickers, widgets
from rldm.ui.session import edits, state

ON_A_PAGE = 12
ORDERS = "Hardest first", "In the quiz's order"


def answers(view: CourseView, rows: Ints) -> None:
    course = view.course
    with st.container(horizontal=True, vertical_alignment="bottom"):
        at = pickers.quiz(course, [*reversed(course.counting)], "Quiz")
        order = st.segmented_control(
            "Order", ORDERS, default=ORDERS[0], required=True, label_visibility="collapsed"
        )
        st.caption("Click an answer to see who gave it.", width="content")
    sitting = sittings(course)[at]
    every = sitting.hardest_first(rows) if order == ORDERS[0] else [*sitting.questions.values()]
    for asked in widgets.paged(every, ON_A_PAGE, state.key(f"answers {at}")):
        with st.container(gap="xsmall"):
            widgets.part("question", question_card(view, asked, rows))
            if asked.has_answers and asked.item.question in course.bank.questions:
                _labels(asked)
    widgets.download(
        "Every answer's count (CSV)", "options.csv", lambda: csv_bytes(options_table(course), True)
    )


def _labels(asked: Asked) -> None:
    wrong = [each for each in asked.options if each.right is False and not each.version]
    if not wrong:
        return
    question, bank = asked.item.question, asked.sitting.bank
    box = st.popover(
        "Name a misconception",
        key=state.key(f"labels {question}"),
        on_change="rerun",
        type="tertiary",
    )
    if not box.open:
        return

    def label(answer: str, key: str) -> None:
        edits.change(
            lambda now: with_misconception(now.bank, question, answer, st.session_state[key] or "")
        )

    box.caption("Use one label across questions and weeks, to see who keeps choosing it.")
    for option in wrong[:MOST_OPTIONS]:
        key = state.key(f"label {question} {option.answer}")
        widgets.hold(key, option.misconception or None)
        box.selectbox(
            widgets.plain(option.answer),
            bank.misconceptions,
            None,
            key=key,
            accept_new_options=True,
            placeholder="Choose a label, or type one and press Enter",
            on_change=label,
            args=[option.answer, key],
            width=420,
        )


def misconceptions(view: CourseView, rows: Ints) -> None:
    if sections := state.remember(misconception_sections, view, rows):
        st.caption(
            "Learners are named where they chose it more often than classmates who do as well on "
            "the other questions. It has faded for those who have since let it pass three times."
        )
        widgets.part("sections", sections)
    else:
        st.info(
            "Under *Answers given*, name the misconception behind a wrong answer. With one label "
            "on three or more questions, this shows who keeps choosing it."
        )
    key = state.drawn_key("labels")

    def read(now: Course) -> ItemBank:
        file = st.session_state[key]
        return (
            with_misconceptions(now.bank, Source(file.name, file.getvalue())) if file else now.bank
        )

    with st.popover("Labels from a file"):
        label = "A table with the columns item, answer and misconception"
        st.file_uploader(label, key=key, on_change=edits.change, args=[read])
