"""How the questions behaved under the model, and how they were marked."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.charts import screen
from rldm.model.changes.quizzes import marked_again
from rldm.reports.cards import Section
from rldm.reports.cohort import flag_cards
from rldm.reports.tables import items_table
from rldm.sentences.items import no_fault_sentence
from rldm.ui import pickers, widgets
from rldm.ui.bank import keys
from rldm.ui.session import state
from rldm.words import say

SHOWN_FLAGS = 6
CHARTED = 50  # questions, whose names still fit under their points


def show() -> None:
    view = state.require_view()
    if len(view.cohorts) > 1:
        st.info(
            "These figures are for all the classes together, as one class is "
            f"too few to judge a question by. *{state.ANSWERS}* has each class's own."
        )
    _flags(view)
    _rates(view)
    _marking(view)


def _flags(view: TeacherView) -> None:
    if not view.hide_names:
        widgets.notes(view.diagnosis.notes)
    cards = flag_cards(view)
    if not cards:
        st.success(widgets.plain(no_fault_sentence(view.diagnosis)))
        return
    widgets.part("sections", [Section(say("report.flags"), cards[:SHOWN_FLAGS])])
    st.page_link(widgets.page_file("bank"), label="Mend a key or a tag", icon=":material/edit:")
    if cards[SHOWN_FLAGS:]:
        with st.expander(f"{len(cards) - SHOWN_FLAGS} more"):
            widgets.part("sections", [Section("More to look at", cards[SHOWN_FLAGS:])])


def _rates(view: TeacherView) -> None:
    table, bank = items_table(view.diagnosis), view.diagnosis.bank
    st.header("Every question")
    st.caption(
        say("report.questions_key")
        + " The thin upright lines show the range that each could lie in."
    )
    part = widgets.paged(range(len(table)), CHARTED, state.key("slips"))
    widgets.chart(screen.slip_and_guess(table.iloc[[*part]]), say("report.questions"))
    shown = pd.DataFrame(
        {
            "Id": table["item"],
            "Question": [view.item(row).text for row in range(len(bank))],
            "Needs": [bank.needs(row) for row in range(len(bank))],
            "Answered": table["answered"],
            "Correct": table["correct"],
            "Slip": table["slip"],
            "Guess": table["guess"],
            "Flags": np.where(view.diagnosis.counted, table["flags"], _why_uncounted(view)),
        }
    )
    shown = shown.drop(columns=[name for name in ("Question", "Flags") if not any(shown[name])])
    formats = dict.fromkeys(["Correct", "Slip", "Guess"], ".0%") | {"Answered": ","}
    with st.expander("As a table"):
        widgets.table(shown, "Questions", formats)
        widgets.download_table("This table (CSV)", "questions.csv", table)


def _why_uncounted(view: TeacherView) -> list[str]:
    dropped = own.dropped if (own := view.course.calibration) else ()
    return [
        say("fit.uncalibrated" if item in dropped else "fit.uncounted")
        for item in view.diagnosis.bank.ids
    ]


def _marking(view: TeacherView) -> None:
    course = view.course
    with st.expander("How the answers were marked"):
        at = pickers.quiz(course, [*reversed(course.counting)], "Quiz")
        responses = course.quizzes[at].responses
        if not view.hide_names:
            widgets.part("headlines", course.quizzes[at].reading)
        keys.marks_or_answers(course, at)
        scoring = responses.scoring
        share = widgets.pass_mark(
            scoring.pass_mark, state.key(f"pass mark {at} {scoring.pass_mark}")
        )
        if (used := course.marked(course.quizzes[at]).scoring.pass_mark) != scoring.pass_mark:
            st.caption(f"The calibration in use brings its own pass mark, of {used:.0%}.")
        wrong = st.checkbox("Count blanks as wrong", scoring.blanks == "wrong")
        has_keys = any(given.needs_key and given.has_key for given in responses.given.values())
        own = has_keys and st.checkbox(
            "Use the bank's keys in place of the file's", scoring.key_from == "bank"
        )
        if st.button("Mark again"):
            scoring = replace(
                scoring,
                pass_mark=share,
                blanks="wrong" if wrong else "unanswered",
                key_from="bank" if own else "file",
            )
            state.update(marked_again(course, at, scoring))
            st.rerun()
