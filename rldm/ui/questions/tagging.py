"""The teacher's way to tag: a click for a question's concept, and one for its level."""

from collections.abc import Sequence

import streamlit as st

from rldm.analysis.teaching.course_view import CourseView
from rldm.model.bank import ItemBank
from rldm.model.changes.tagging import offered_scale, tagged, tagging_of
from rldm.model.course import Course
from rldm.model.text import digest
from rldm.ui import pickers, widgets
from rldm.ui.bank import editor, keys
from rldm.ui.session import edits, state
from rldm.words import counted

ON_A_PAGE = 20


def show(view: CourseView) -> None:
    course = view.course
    top, bank = st.container(), course.bank
    with st.container(horizontal=True, vertical_alignment="bottom"):
        waiting = st.session_state.setdefault(
            state.key(f"to tag {len(course.quizzes)}"), course.untagged
        )
        at = pickers.quiz(
            course, [*dict.fromkeys([*waiting, *reversed(range(len(course.quizzes)))])], "Quiz"
        )
        editor.new_concepts(bank)
    questions = [each for each in course.quizzes[at].responses.questions if each in bank.questions]
    with st.expander("Which level does a question need?"):
        editor.level_table(offered_scale(bank))
    if bank.concepts:
        _the_rest(bank, questions)
    for question in widgets.paged(questions, ON_A_PAGE, state.key(f"tags {at}")):
        _question(bank, question)
    _onward(course, keys.show(course, top))


def _tag(questions: Sequence[str], concept: str | None, level: int | None) -> None:
    """A level alone brings the concept that was chosen last, to a question that has none."""
    bank, last = state.require_course().bank, state.key("last concept")
    usual = st.session_state[last] = concept or st.session_state.get(last)
    usual = (
        usual if usual in bank.concepts else bank.concepts[0] if len(bank.concepts) == 1 else None
    )
    lacking = [each for each in questions if not bank.concepts_by_question[each]]
    if level and lacking and not usual:
        st.toast("Choose its concept first.")
        return
    edits.change(
        lambda now: tagged(
            tagged(now.bank, lacking, usual, level), set(questions) - set(lacking), concept, level
        )
    )


def _pills(
    bank: ItemBank,
    name: str,
    concept: str | None,
    level: int | None,
    for_concept: Sequence[str],
    for_level: Sequence[str],
) -> None:
    scale, given = offered_scale(bank), st.session_state
    concepts, levels = (state.key(f"{part} of {name}") for part in ("concept", "level"))
    widgets.hold(concepts, concept)
    widgets.hold(levels, level)
    with st.container(horizontal=True, key=f"pills {digest(name)}"):
        st.pills(
            f"Concept of {widgets.plain(name)}",
            bank.concepts,
            format_func=widgets.plain,
            key=concepts,
            on_change=lambda: _tag(for_concept, given[concepts], None) if given[concepts] else None,
            disabled=not for_concept,
            label_visibility="collapsed",
            wrap=True,
        )
        st.pills(
            f"Level of {widgets.plain(name)}",
            range(1, len(scale.names)),
            format_func=lambda own: widgets.plain(scale.name(own)),
            key=levels,
            on_change=lambda: _tag(for_level, None, given[levels]) if given[levels] else None,
            disabled=not for_level,
            label_visibility="collapsed",
            wrap=True,
        )


def _the_rest(bank: ItemBank, questions: list[str]) -> None:
    no_concept = [each for each in questions if not bank.concepts_by_question[each]]
    no_level = [
        each for each in questions if bank.scale.is_binary or each not in bank.tagged_questions
    ]
    if not (no_concept or no_level):
        return
    with st.container(border=True, gap="xsmall"):
        st.markdown(
            f"**All at once:** {counted(len(no_concept), 'question')} without a concept, "
            f"{len(no_level):,} without a level"
        )
        _pills(bank, "all the rest", None, None, no_concept, no_level)
    st.caption("Click a level, and a question without a concept takes the one that you chose last.")


def _question(bank: ItemBank, question: str) -> None:
    (concepts, level), rows = (
        tagging_of(bank, question),
        [row for row, item in enumerate(bank.items) if item.question == question],
    )
    with st.container(gap="xsmall"):
        st.markdown(f"**{widgets.plain(question)}** {widgets.plain(bank.questions[question].text)}")
        if question in bank.tagged_questions and (len(rows) > 1 or len(concepts) > 1):
            needs = " / ".join(map(bank.needs, rows))
            st.caption(widgets.plain(f"{needs}. Change it on the Item bank page."))
        elif bank.concepts:
            _pills(bank, question, next(iter(concepts), None), level, [question], [question])


def _onward(course: Course, keys_lacking: bool) -> None:
    if course.bank.tagged.any() and st.button(
        "Show the class", type="primary", disabled=keys_lacking, icon=":material/arrow_forward:"
    ):
        widgets.show_page("cohort")
