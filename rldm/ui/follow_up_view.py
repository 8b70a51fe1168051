"""Follow-up sheets on the Class page, and the live check on the Learner page."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from rldm.analysis.classroom import Classroom
from rldm.analysis.follow_up import MOST_LEARNERS, follow_up
from rldm.analysis.live_check import LiveCheck
from rldm.analysis.next_questions import Examiner
from rldm.engine.arrays import Ints
from rldm.model.keys import is_right
from rldm.readers.merge import extended
from rldm.reports import follow_up as sheets
from rldm.ui import learner_view, report_view, state, widgets
from rldm.words import counted

NO_SPARES = "To have rldm choose the next questions, add some spare ones to the item bank."
KINDS = "A sheet for each learner", "One sheet for all of them"


def _examiner(room: Classroom) -> Examiner:
    depends_on = room.assessment.fit_key, room.assessment.bank
    return state.remember(
        "examiner", depends_on, lambda _: Examiner.after(room.assessment, room.diagnosis)
    )


def follow_up_sheets(room: Classroom, rows: Ints) -> None:
    st.subheader("Follow-up questions")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        together = (
            st.segmented_control(
                "Sheets", KINDS, default=KINDS[0], required=True, label_visibility="collapsed"
            )
            == KINDS[1]
        )
        count = int(st.number_input("Questions", 1, 10, 3, width=130))
    depends_on = room, rows.tobytes(), count, together
    picks = state.on_request(
        "Choose the questions", depends_on, lambda _: follow_up(room, rows, count, together)
    )
    if picks is None:
        return
    if not picks:
        st.info(f"The bank has no unanswered question that would help. {NO_SPARES}")
        return
    if len(picks) > MOST_LEARNERS // 2 and len(rows) > MOST_LEARNERS:
        st.caption(
            f"Sheets are made for {MOST_LEARNERS} learners at a time. Choose a class in the sidebar for the rest."
        )
    if together:
        shown = pd.DataFrame(
            [(item.id, item.text) for item in next(iter(picks.values()))],
            columns=["Id", "Question"],
        )
    else:
        shown = pd.DataFrame(
            [
                (room.labels[row], ", ".join(item.id for item in items))
                for row, items in picks.items()
            ],
            columns=["Learner", "Questions that would settle most"],
        )
    widgets.table(shown, "Follow-up questions")
    paper = report_view.press(room).paper
    with st.container(horizontal=True):
        widgets.download(
            "Sheets to print (PDF)",
            "follow-up.pdf",
            lambda: sheets.sheets_pdf(room, picks, together, paper),
            type="primary",
        )
        if not room.hide_names:
            widgets.download_table(
                "Marking sheet (CSV)", "follow-up marks.csv", sheets.marking_sheet(room, picks)
            )
    st.caption(
        "Put 1 or 0 in the marking sheet, and bring it to the Start page with “Add to the results”."
    )


def live_check(room: Classroom, learner: int) -> None:
    examiner, key = _examiner(room), state.key("live check")
    whose = room.roster.ids[learner], examiner
    owner, check = st.session_state.get(key, (None, None))

    def keep(check: LiveCheck | None) -> None:
        st.session_state[key] = (whose, check) if check else (None, None)

    if owner != whose:
        st.write(
            "rldm names the question that would tell most, you mark it, and the ranges narrow."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            sure = st.number_input(
                "Stop when this sure of every level (%)", 50, 99, 90, 5, width=260
            )
            length = st.number_input("Or after this many questions", 1, 100, 8, width=220)
            before = examiner.answers_in(room.diagnosis, np.array([learner]))[0]
            st.button(
                "Start the check",
                type="primary",
                on_click=keep,
                args=[LiveCheck.begin(examiner, before, sure / 100, int(length))],
            )
        return
    with st.container(border=True):
        if check.next_item is None:
            st.write(_ending(check))
        else:
            _question(check, keep)
    with st.container(horizontal=True):
        st.button(
            "Undo",
            icon=":material/undo:",
            disabled=not check.asked,
            on_click=keep,
            args=[check.undo()],
        )
        if st.button(
            "Keep these answers",
            type="secondary" if check.next_item else "primary",
            disabled=not check.asked,
        ):
            answers = check.responses(room.roster.only([learner]))
            state.update(extended(room.assessment, answers, known=True))
            keep(None)
            st.rerun()
        st.button("Discard", on_click=keep, args=[None])
    if check.room:
        learner_view.profile(check.room, 0)


def _ending(check: LiveCheck) -> str:
    asked = counted(len(check.asked), "question")
    if check.sureness >= check.sure:
        return f"**Sure enough**, after {asked}."
    if len(check.asked) >= check.length:
        return f"**That is {asked}.** Some ranges are still open."
    return f"**The bank has no more questions that would help.** {NO_SPARES}"


def _question(check: LiveCheck, keep: Callable[[LiveCheck], None]) -> None:
    bank = check.examiner.bank
    row = bank.ids.index(str(check.next_item))
    item, number = bank.items[row], len(check.asked) + 1
    st.caption(
        widgets.plain(
            f"Question {number} of at most {check.length} · {item.id} · {bank.needs(row)}"
        )
    )
    widgets.part("title", item.text or f"Ask question {item.id}.")
    if (
        item.text
        and item.key
        and st.toggle(
            "The learner types the answer", key=state.key("learner types"), persist_state="session"
        )
    ):
        box = state.key(f"typed {number} {item.id}")
        with (
            st.form("typed", clear_on_submit=True, border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            st.text_input("Answer", key=box, width=260)
            st.form_submit_button(
                "Answer",
                type="primary",
                on_click=lambda: keep(
                    check.answer(is_right(st.session_state[box], item.key))
                    if st.session_state[box].strip()
                    else check
                ),
            )
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Right", icon=":material/check:", on_click=keep, args=[check.answer(True)])
            st.button("Wrong", icon=":material/close:", on_click=keep, args=[check.answer(False)])
            if item.key:
                st.caption(widgets.plain(f"The key is {item.key}"))
    if item.id in check.examiner.uncalibrated:
        st.caption(
            "Nobody has answered this question yet, so rldm assumes a typical slip and guess for it."
        )
