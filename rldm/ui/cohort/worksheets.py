"""Follow-up sheets on the Class page."""

import pandas as pd
import streamlit as st

from rldm.analysis.adaptive.follow_up import MOST_LEARNERS, follow_up
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.reports import worksheets
from rldm.ui import widgets
from rldm.ui.session import state

NO_SPARES = "To have rldm choose the next questions, add some spare ones to the item bank."
KINDS = "A sheet for each learner", "One sheet for all of them"


def show(view: TeacherView, rows: Ints) -> None:
    st.header("Follow-up questions")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        together = (
            st.segmented_control(
                "Sheets", KINDS, default=KINDS[0], required=True, label_visibility="collapsed"
            )
            == KINDS[1]
        )
        count = int(st.number_input("Questions", 1, 10, 3, width=130))
    picks = state.on_request("Choose the questions", follow_up, view, rows, count, together)
    if picks is None:
        return
    if not picks:
        st.info(f"The bank has no unanswered question that would help. {NO_SPARES}")
        return
    if len(picks) > MOST_LEARNERS // 2 and len(rows) > MOST_LEARNERS:
        st.caption(
            f"Sheets are made for {MOST_LEARNERS} learners at a time. Choose a class at the "
            "top for the rest."
        )
    if together:
        shown = pd.DataFrame(
            [(item.id, item.text) for item in next(iter(picks.values()))],
            columns=["Id", "Question"],
        )
    else:
        shown = pd.DataFrame(
            [
                (view.labels[row], ", ".join(item.id for item in items))
                for row, items in picks.items()
            ],
            columns=["Learner", "Questions that would settle most"],
        )
    widgets.table(shown, "Follow-up questions")
    page_size = view.course.handouts.paper
    with st.container(horizontal=True):
        widgets.download(
            "Sheets to print (PDF)",
            "follow-up.pdf",
            lambda: worksheets.worksheets_pdf(view, picks, together, page_size),
            type="primary",
        )
        if not view.hide_names:
            widgets.download(
                "Marking sheet (Excel)",
                "follow-up marks.xlsx",
                lambda: worksheets.marking_sheet(view, picks),
            )
    st.caption(
        "Put each mark in the sheet's last column, and add it on the Start page like a quiz."
    )
