"""Plain scores, and what tagging would add to them."""

import numpy as np
import streamlit as st

from rldm.analysis.answers.chosen import unsettled
from rldm.analysis.teaching.course_view import Named
from rldm.engine.arrays import Ints
from rldm.reports.mark_book import mark_book
from rldm.sentences.answers import hardest_lines, next_stage
from rldm.ui import widgets
from rldm.ui.session import state


def stage(view: Named, with_link: bool = True) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if problem := unsettled(view.course):
            why = "" if view.hide_names else problem
            st.warning(widgets.plain(f"Some questions are not marked yet. {why}"))
            if st.button("Settle it", icon=":material/edit:"):
                widgets.show_page("bank")
        elif line := state.remember(next_stage, view.course):
            st.caption(widgets.plain(line), width="content")
            if with_link and st.button(state.TAGGING, icon=":material/sell:"):
                widgets.show_page("questions", state.TAGGING)


def hardest(view: Named, rows: Ints) -> None:
    widgets.part("headlines", hardest_lines(view.course, rows))


def table(view: Named, rows: Ints) -> None:
    book = mark_book(view, rows)
    widgets.download_table("Scores for the mark book (CSV)", "scores.csv", book.convert_dtypes())
    shown = book.drop(columns="Id", errors="ignore")
    numbers = [name for name, kind in shown.dtypes.items() if kind == np.float64]
    widgets.table(shown, "Scores", dict.fromkeys(map(str, numbers), "g"))
