"""The live check on the Learner page."""

import datetime
from collections.abc import Callable

import numpy as np
import streamlit as st

from rldm.analysis.adaptive.live_check import LENGTH, SURE, LiveCheck
from rldm.analysis.adaptive.selection import ItemSelector
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.changes.quizzes import with_follow_up
from rldm.model.marking import is_right
from rldm.model.text import quoted
from rldm.ui import widgets
from rldm.ui.cohort.worksheets import NO_SPARES
from rldm.ui.learner import profile
from rldm.ui.session import edits, state
from rldm.words import counted, listed

PLAIN = ("Right", ":material/check:", 1.0), ("Wrong", ":material/close:", 0.0)
GRADED = (
    ("Full marks", ":material/check:", 1.0),
    ("Most", None, 0.75),
    ("Half", None, 0.5),
    ("Some", None, 0.25),
    ("None", ":material/close:", 0.0),
)


def live_check(view: TeacherView, learner: int) -> None:
    """Each learner's check waits as it was left, until it is kept or discarded."""
    selector = ItemSelector.after(view.course, view.diagnosis)
    checks: dict[str, LiveCheck] = st.session_state.setdefault(state.key("live checks"), {})
    who = view.roster.ids[learner]

    def keep(check: LiveCheck | None) -> None:
        checks.pop(who, None)
        checks.update({who: check} if check else {})

    if waiting := [
        view.labels[view.roster.row[id_]]
        for id_, own in checks.items()
        if own.asked and id_ != who and id_ in view.roster.row
    ]:
        widgets.notes([f"The answers of {listed(waiting)} are not kept yet."])
    check = checks.get(who)
    if check is None or (not check.asked and check.selector is not selector):
        st.write(
            "rldm names the question that would tell most, you mark it, and the ranges narrow."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            sure = st.number_input(
                "Stop when this sure of every level (%)", 50, 99, round(100 * SURE), 5, width=260
            )
            length = st.number_input("Or after this many questions", 1, 100, LENGTH, width=220)
            before = selector.shares_in(view.diagnosis, np.array([learner]))[0]
            st.button(
                "Start the check",
                type="primary",
                on_click=keep,
                args=[LiveCheck.begin(selector, before, sure / 100, int(length))],
            )
        return
    with st.container(border=True, key="once live check"):
        if check.next_item is None:
            st.write(_ending(check))
        else:
            _question(check, keep)
    if check.asked:
        st.caption(widgets.plain(_last_marked(check)))
    with st.container(horizontal=True, key="once live check ends"):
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
            answers = check.responses(view.roster.only([learner]))
            state.update(with_follow_up(view.course, answers, datetime.date.today()))
            keep(None)
            edits.announce(f"Kept {counted(len(check.asked), 'answer')} of {view.labels[learner]}.")
            st.rerun()
        st.button("Discard", on_click=keep, args=[None])
    if check.view:
        profile.profile(check.view, 0)


def _last_marked(check: LiveCheck) -> str:
    item, share = check.asked[-1]
    typed = st.session_state.get(state.key("last typed"), (None, ""))
    mark = "right" if share == 1 else f"{share:.0%}" if share else "wrong"
    if typed[0] is not check:
        return f"{item} was marked {mark}."
    key = check.selector.bank.questions[item].key
    return f"{item}: {quoted(typed[1])} was marked {mark}. The key is {quoted(key)}."


def _ending(check: LiveCheck) -> str:
    asked = counted(len(check.asked), "question")
    if check.sureness >= check.sure:
        return f"**Sure enough**, after {asked}."
    if len(check.asked) >= check.length:
        return f"**That is {asked}.** Some ranges are still open."
    return f"**The bank has no more questions that would help.** {NO_SPARES}"


def _question(check: LiveCheck, keep: Callable[[LiveCheck], None]) -> None:
    bank = check.selector.bank
    row = bank.ids.index(str(check.next_item))
    item, number = bank.items[row], len(check.asked) + 1
    st.caption(
        widgets.plain(
            f"Question {number} of at most {check.most_questions} · {item.id} · {bank.needs(row)}"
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

        def mark_typed() -> None:
            if typed := st.session_state[box].strip():
                keep(marked := check.answer(is_right(item, typed)))
                st.session_state[state.key("last typed")] = marked, typed

        with (
            st.form("typed", clear_on_submit=True, border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            st.text_input("Answer", key=box, width=260)
            st.form_submit_button(
                "Answer",
                type="primary",
                on_click=mark_typed,
            )
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, icon, share in GRADED if check.selector.is_graded(item.id) else PLAIN:
                st.button(label, icon=icon, on_click=keep, args=[check.answer(share)])
            if item.key:
                st.caption(widgets.plain(f"The key is {item.key}"))
    if item.id in check.selector.uncalibrated:
        st.caption(
            "Nobody has answered this question yet, so rldm takes it as typical of its level."
        )
