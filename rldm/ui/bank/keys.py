"""The bank editor's right answers: picking keys, ruling on close answers, and keys not in use."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace

import numpy as np
import streamlit as st

from rldm.engine.arrays import Ints
from rldm.model.bank import Item, ItemBank
from rldm.model.changes import editing
from rldm.model.changes.cells import may_be_answers, may_be_marks, taken_as
from rldm.model.changes.quizzes import marked_again, with_responses
from rldm.model.course import Course
from rldm.model.key_checks import UnusedKey, unused_key
from rldm.model.keys import joined_list
from rldm.model.marking import Marker, Ruling
from rldm.model.responses import Responses
from rldm.model.text import quoted
from rldm.ui import pickers, widgets
from rldm.ui.session import state
from rldm.ui.session.edits import banks_before, change
from rldm.words import counted, listed

LISTED_ANSWERS = 40
WHY_NOT = {
    "file_key": "the file has a key of its own, and that is used",
    "file_marks": "the file has its own marks, and those are used",
    "no_answers": "the file holds only marks, and not the answers given. Correct the marks in the "
    "file, and add it again on the Start page",
    "versions": "learners sat different versions, each with its own key in the file. Correct the "
    "key there, or give the bank a key for each version",
}


def show(course: Course, top: AbstractContextManager[object]) -> bool:
    """Returns whether a tagged question lacks a key or a ruling. Answers to tick go in `top`."""
    if not course.counting:
        return False
    every = state.remember(
        _rulings, course.bank, {at: own.responses for at, own in course.counting.items()}
    )
    waiting = [at for at, (_, own) in every.items() if _lacks_rulings(course.bank, own)]
    order = [*dict.fromkeys([*waiting, *reversed(every)])]
    at = pickers.quiz(course, order, "The keys and marking of")
    marker, rulings = every[at]
    if doubtful := {item: own for item, own in rulings.items() if Ruling.DOUBTFUL in own}:
        with top:
            _close_answers(marker, doubtful)
    with st.container():  # a slot, so that a new message does not close the list below
        _unused_keys(course, at, marker)
        _old_rulings(course.bank)
        _versions(course, at, marker, rulings)
        marks_or_answers(course, at)
    if rulings:
        _right_answers(marker, rulings)
    return bool(waiting)


def _lacks_rulings(bank: ItemBank, rulings: dict[Item, Ints]) -> bool:
    return any(
        item.question in bank.tagged_questions
        and np.isin(own, (Ruling.DOUBTFUL, Ruling.NO_KEY)).any()
        for item, own in rulings.items()
    )


def marks_or_answers(course: Course, at: int) -> None:
    """Offer the other reading of one quiz's cells, if they could be either."""
    responses = course.quizzes[at].responses
    if (responses.marks > 1).any() and may_be_answers(responses):
        now, other = "marks", "answers"
    elif 2 * len(may_be_marks(responses)) > len(responses.questions):
        now, other = "answers", "marks"
    else:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"The cells of the results are taken as {now}.", width="content")
        if st.button(f"They are {other}"):
            state.update(with_responses(course, at, taken_as(other, responses)))
            if other == "answers":  # their keys are picked there
                widgets.show_page("bank")
            st.rerun()


def _versions(course: Course, at: int, marker: Marker, rulings: dict[Item, Ints]) -> None:
    scoring = marker.responses.scoring
    other = marked_again(course, at, replace(scoring, same_key=not scoring.same_key))
    lacking = (marker.given(item) for item, own in rulings.items() if Ruling.NO_KEY in own)
    if scoring.same_key:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("All versions of the test are marked by the same key.", width="content")
            st.button("Their keys differ", on_click=state.update, args=[other])
    elif given := next((each for each in lacking if len(each.versions) > 1), None):
        versions = given.version_names
        example = joined_list(f"{name}: {key}" for name, key in zip(versions, "CD", strict=False))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(
                widgets.plain(
                    f"Learners sat the versions {listed(versions)}. Give each its key in the "
                    f"column “Keys by version”, as in “{example}”."
                )
            )
            st.button("They all have the same key", on_click=state.update, args=[other])


def _old_rulings(bank: ItemBank) -> None:
    """After a key is changed, the answers that were accepted beside the old one."""
    before = banks_before()[-1].questions if banks_before() else {}
    for name, item in bank.questions.items():
        if item.accept and name in before and before[name].key not in ("", item.key):
            answers = listed([quoted(each) for each in item.accepted])
            cleared = editing.with_rulings(bank, name, dict.fromkeys(item.accepted, False))
            with st.container(horizontal=True, vertical_alignment="center"):
                widgets.notes([f"{name} has a new key, and still counts {answers} as right."])
                st.button(
                    "Count only the new key",
                    key=state.key(f"only {name}"),
                    on_click=change,
                    args=[lambda _, cleared=cleared: cleared],
                )


def _rulings(
    bank: ItemBank, quizzes: dict[int, Responses]
) -> dict[int, tuple[Marker, dict[Item, Ints]]]:
    markers = {at: Marker(bank, responses) for at, responses in quizzes.items()}
    return {
        at: (own, {item: own.rulings(item) for item in own.answered}) for at, own in markers.items()
    }


def _title(item: Item) -> str:
    return widgets.plain(f"{item.question} {item.text}"[:110])


def _close_answers(marker: Marker, doubtful: dict[Item, Ints]) -> None:
    boxes: dict[str, dict[str, str]] = {}

    def ruled(now: Course) -> ItemBank:
        bank = now.bank
        for question, own in boxes.items():
            ticked = {text: st.session_state[box] for text, box in own.items()}
            bank = editing.with_rulings(bank, question, ticked)
        return bank

    with st.form("close answers"):
        st.markdown("**These answers are close to the key. Tick the ones that are right.**")
        for item, rulings in doubtful.items():
            given = marker.given(item)
            key = marker.key(item, given.answers[np.argmax(rulings == Ruling.DOUBTFUL)])
            st.markdown(f"{_title(item)} · the key is **{widgets.plain(key)}**")
            texts = marker.texts(item, rulings, Ruling.DOUBTFUL)[:LISTED_ANSWERS]
            boxes[item.question] = {
                each: state.key(f"close {item.question} {each}") for each in texts
            }
            with st.container(horizontal=True, gap="medium"):
                for text, box in boxes[item.question].items():
                    who = counted(given.givers_of(text), "learner")
                    st.checkbox(widgets.plain(f"{text} ({who})"), key=box)
        st.caption(
            "The others count as wrong. Under *The right answers*, you can accept any answer."
        )
        st.form_submit_button("Mark them so", type="primary", on_click=change, args=[ruled])


def _right_answers(marker: Marker, rulings: dict[Item, Ints]) -> None:
    """Where the file has no key, it is picked from the answers given; so are other right ones."""
    lacking = sum(Ruling.NO_KEY in own and not item.key for item, own in rulings.items())
    title = f"Pick the right answers: {lacking} to go" if lacking else "The right answers"
    with st.expander(title, expanded=lacking > 0):
        for item, own in rulings.items():
            seen = marker.texts(item, own, *Ruling)[:LISTED_ANSWERS]
            with st.container(horizontal=True, vertical_alignment="bottom"):
                _key(item, marker.key(item), seen, marker.given(item).has_key)
                _also_right(item, marker.key(item), seen)


def _on_change(box: str, edit: Callable[[ItemBank, object], ItemBank]) -> Callable[[], None]:
    return lambda: change(lambda now: edit(now.bank, st.session_state[box]))


def _key(item: Item, key: str, seen: list[str], is_the_files: bool) -> None:
    box = state.key(f"key {item.question} {key}")
    st.selectbox(
        _title(item),
        [*dict.fromkeys(filter(None, [key, *seen]))],
        0 if key else None,
        key=box,
        accept_new_options=True,
        placeholder="By version" if is_the_files or item.version_keys else "The right answer",
        width=420,
        on_change=_on_change(
            box, lambda bank, new: editing.with_key(bank, item.question, str(new or ""))
        ),
    )


def _also_right(item: Item, key: str, seen: list[str]) -> None:
    def accepted(bank: ItemBank, chosen: object) -> ItemBank:
        assert isinstance(chosen, list)
        rulings = dict.fromkeys(item.accepted, False) | dict.fromkeys(chosen, True)
        return editing.with_rulings(bank, item.question, rulings)

    box = state.key(f"also {item.question} {item.accept}")
    st.multiselect(
        f"Also right in {widgets.plain(item.question)}",
        [each for each in dict.fromkeys([*item.accepted, *seen]) if each != key],
        item.accepted
        if key not in item.accepted
        else [each for each in item.accepted if each != key],
        key=box,
        accept_new_options=True,
        placeholder="No other answer",
        select_all=False,
        width=420,
        on_change=_on_change(box, accepted),
    )


def _unused_keys(course: Course, at: int, marker: Marker) -> None:
    """Those that the user has edited, or that the file contradicts."""
    before = banks_before()[0].questions if banks_before() else {}
    for name, item in marker.bank.questions.items():
        if name not in marker.responses.column:
            continue
        if marker.is_remarked(item):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(widgets.plain(f"{name} is marked by the bank's key."), width="content")
                _switch("Go back to the file's marking", course, at, name)
        elif (unused := unused_key(marker, item)) and (
            unused.disagrees or (name in before and before[name].key != item.key)
        ):
            _unused(course, at, item, unused)


def _unused(course: Course, at: int, item: Item, unused: UnusedKey) -> None:
    why, responses = WHY_NOT[unused.obstacle], course.quizzes[at].responses
    if (responses.marks > 1).any() and item.question in may_be_answers(responses):
        why = "its cells are taken as marks. If they are answers, say so below"
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.notes([f"The key {quoted(item.key)} does not mark {item.question}: {why}."])
        if unused.obstacle in ("file_key", "file_marks"):
            label = f"Mark {widgets.plain(item.question)} by this key"
            _switch(label, course, at, item.question)


def _switch(label: str, course: Course, at: int, question: str) -> None:
    responses = course.quizzes[at].responses
    scoring = replace(responses.scoring, remark={*responses.scoring.remark} ^ {question})
    changed = marked_again(course, at, scoring)
    # Each direction has a button of its own, so that a double click does not switch back.
    st.button(label, key=state.key(f"{label} {question}"), on_click=state.update, args=[changed])
