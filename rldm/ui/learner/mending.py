"""Mending the record of one learner: a mark, a merge, a split, or their deletion."""

import numpy as np
import streamlit as st

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.changes import learners
from rldm.model.changes.corrections import marks_of, with_mark
from rldm.model.course import Course
from rldm.model.recognition import possible_twins
from rldm.readers.course.changes import in_full
from rldm.sentences.course import quiz_name
from rldm.server import hosting
from rldm.ui import pickers, widgets
from rldm.ui.school import publishing
from rldm.ui.session import edits, state


def show(view: TeacherView, learner: int) -> None:
    if view.hide_names:
        return
    course, who = state.require_course(), view.roster.ids[learner]
    sat = [at for at, own in enumerate(course.quizzes) if who in own.responses.roster.row][::-1]
    tools = {
        "Correct a mark": (_mark, True),
        "Merge with another learner": (_merge, len(course.roster) > 1),
        "Split in two": (_split, len(sat) > 1),
        "Delete this learner": (_delete, len(course.roster) > 1 and not state.is_published()),
    }
    with st.expander("Correct, merge, split or delete", key=state.key(f"mending {who}")):
        offered = [label for label, (_, applies) in tools.items() if applies]
        key = state.drawn_key(f"mend {who}")
        if chosen := st.pills("What to do", offered, key=key, label_visibility="collapsed"):
            tools[chosen][0](course, who, sat)


def _mark(course: Course, who: str, sat: list[int]) -> None:
    at = pickers.quiz(course, sat, "Quiz")
    quiz, items = course.quizzes[at], course.bank.questions
    shares, full = state.remember(marks_of, course.bank, quiz)
    question = st.selectbox(
        "Question",
        quiz.responses.questions,
        format_func=lambda name: f"{name} {items[name].text if name in items else ''}"[:90],
        width=460,
    )
    now, most = shares[question][who] * full[question], float(full[question])
    key = state.drawn_key(f"mark {who} {at} {question}")
    st.session_state.setdefault(key, None if np.isnan(now) else round(min(max(now, 0.0), most), 2))
    with st.form("mark", border=False):
        st.number_input(
            f"Mark, out of {most:g}",
            0.0,
            most,
            None,
            1.0,
            "%g",
            key,
            placeholder="Not answered",
            width=220,
        )
        st.form_submit_button(
            "Correct it",
            type="primary",
            on_click=edits.once(
                course, lambda now: with_mark(now, at, who, question, st.session_state[key])
            ),
        )
    if own := [name for learner, name in quiz.corrections if learner == who]:
        st.caption(widgets.plain(f"You have corrected {', '.join(own)}."))


def _merge(course: Course, who: str, _: list[int]) -> None:
    twins = [id_ for ids in possible_twins(course) if who in ids for id_ in ids]
    others = [
        id_
        for id_ in dict.fromkeys([*twins, *course.roster.ids[: pickers.LISTED_LEARNERS]])
        if id_ != who
    ]
    other = st.selectbox(
        f"Who else is {widgets.plain(in_full(course, who))}?",
        others,
        None,
        lambda id_: in_full(course, id_),
        placeholder="Choose a learner",
        width=460,
    )
    st.caption(
        "Their answers and your comments are joined. Where both answered a question of one quiz, "
        "this learner's answer counts."
    )
    st.button(
        "Merge them",
        type="primary",
        disabled=other is None,
        on_click=edits.once(course, lambda now: learners.merged(now, who, str(other))),
    )


def _split(course: Course, who: str, sat: list[int]) -> None:
    moved, name = (state.drawn_key(f"split {part} {who}") for part in ("quizzes", "name"))
    given = st.session_state
    with st.form("split", border=False, width=460):
        st.multiselect(
            "The quizzes that someone else sat",
            sat,
            None,
            lambda at: quiz_name(course, at),
            moved,
            select_all=False,
        )
        st.text_input("Their name", course.roster.names[course.roster.row[who]], 120, name)
        st.form_submit_button(
            "Split them",
            type="primary",
            on_click=edits.once(
                course, lambda now: learners.split(now, who, given[moved], given[name])
            ),
        )


def _delete(course: Course, who: str, _: list[int]) -> None:
    st.write(
        f"This removes {widgets.plain(in_full(course, who))}, their answers and your comments from "
        "every quiz, for good. No earlier change can be undone afterwards."
    )
    if st.button("Delete for good", f"once delete {state.key(who)}", type="primary"):
        hosting.recorder()("deleted", f"a learner of {state.work().name}")
        publishing.note_deletion(who)
        state.update_and_forget(learners.deleted(course, who))
        edits.announce(f"{in_full(course, who)} is deleted for good.")
        st.rerun()
