"""Bringing files in: the upload form, and the step from a reading to an open test."""

import streamlit as st

from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import ItemBank
from rldm.model.changes.results import added, losses, replaced
from rldm.model.course import Course
from rldm.model.responses import Scoring
from rldm.model.text import digest
from rldm.readers.files.source import Source
from rldm.readers.reading import Reading, read
from rldm.reports import blank_forms
from rldm.storage.format import from_source, is_saved_test
from rldm.ui import widgets
from rldm.ui.session import opening, state
from rldm.ui.start import preview, reading_choices
from rldm.words import counted, listed

NEW, ADD, REPLACE = "Start a new test", "Add to the results", "Replace the results"
TOOLS = (
    "Canvas, Moodle, Google Forms, Microsoft Forms, Blackboard, Brightspace, "
    "ZipGrade, Gradescope, Kahoot"
)


def form() -> bool:
    """Returns whether files have been given."""
    purpose = _purpose()
    results, items = _files(purpose)
    if results or items is not None:
        _preview(purpose, results, items)
    return bool(results) or items is not None


def _preview(purpose: str, results: list[Source], items: Source | ItemBank | None) -> None:
    given = [each for each in (*results, items) if isinstance(each, Source)]
    if saved := next((each for each in given if is_saved_test(each)), None):
        _open_saved(saved)
        return
    st.divider()
    st.subheader(
        "Here is how I read your file" + "s" * (len(results) + isinstance(items, Source) > 1)
    )
    content = [
        (each.name, digest(each.content)) for each in [*results, items] if isinstance(each, Source)
    ]
    files = digest(content, purpose)
    open_test = state.current()
    usual = (
        open_test.responses.scoring
        if purpose != NEW and open_test and open_test.responses
        else Scoring()
    )
    reading, error = None, None
    try:
        choices, scoring = reading_choices.chosen(files, usual)
        with st.spinner("Reading…"):
            reading = state.remember(read, items, results, choices, scoring)
        preview.show(reading)
        reading.course()
        if reading.bank.tagged.any() and reading.responses is not None:
            preview.scored(reading)
    except RldmError as found:
        error = found
        if state.needs_ticks(error):
            st.info("Some answers are close to their keys. You tick the right ones next.")
        else:
            widgets.problem(found)
    needed = error if isinstance(error, ChoiceNeededError) else None
    reading_choices.show(files, usual, reading, needed, has_results=bool(results))
    if reading and not reading.doubt and not (needed and needed.choice == "blanks"):
        _confirm(reading, purpose, error)


def _open_saved(file: Source) -> None:
    course = state.remember(from_source, file)
    if st.button(f"Open “{widgets.plain(course.title or file.name)}”", type="primary"):
        opening.open_test(course)


def _purpose() -> str:
    if not (course := state.current()):
        return NEW
    if course.responses is None:
        purposes = {REPLACE: "They are results for the open item bank.", NEW: ""}
    else:
        purposes = {
            NEW: "",
            ADD: "Late sitters, or follow-up answers.",
            REPLACE: "A fuller or corrected export. Tags, targets and comments stay.",
        }
    named = {REPLACE: "Add results"} if course.responses is None else {}
    return st.radio(
        "What are these files for?",
        list(purposes),
        format_func=lambda each: named.get(each, each),
        captions=list(purposes.values()),
        horizontal=True,
        key=state.key("purpose"),
    )


def _files(purpose: str) -> tuple[list[Source], Source | ItemBank | None]:
    round_ = st.session_state.get("uploads", 0)
    left, right = st.columns(2, gap="large")
    with left:
        uploaded = st.file_uploader(
            "**Results**", accept_multiple_files=True, key=state.key(f"results {round_}")
        )
        st.caption(
            f"As exported from {TOOLS}, your own mark book, or a .rldm file. Several files make "
            "one test."
        )
        with st.expander("Or paste cells from a spreadsheet"):
            pasted = st.text_area(
                "The cells, with their headings", key=state.key(f"pasted {round_}")
            )
    results = [Source(file.name, file.getvalue()) for file in uploaded]
    results += [Source("Pasted cells", pasted.encode("utf-8-sig"))] if pasted.strip() else []
    if purpose != NEW:
        return results, state.require_course().bank if results else None
    with right:
        bank = st.file_uploader("**Item bank**, if you have one", key=state.key(f"bank {round_}"))
        st.caption(
            "It says which level each question needs on each concept. Without one, you tag the "
            "questions next."
        )
        with st.container(horizontal=True):
            widgets.download("Bank template", "item bank.csv", blank_forms.bank_template)
            widgets.download("Results template", "results.csv", blank_forms.results_template)
    return results, Source(bank.name, bank.getvalue()) if bank else None


def _confirm(reading: Reading, purpose: str, error: RldmError | None) -> None:
    course, needs_editing = reading.course(), error is not None
    needs_ticks = state.needs_ticks(error)
    if course.responses is None:
        label = "Open the item bank"
    elif needs_ticks:
        label = "Next: tick the right answers"
    elif needs_editing:
        label = "Mend it in the bank editor"
    else:
        label = "Show the class" if course.bank.tagged.any() else "Next: tag the questions"
    if purpose != NEW:
        course = _joined(state.require_course(), course, purpose)
    if not st.button(
        label,
        type="secondary" if needs_editing and not needs_ticks else "primary",
        icon=":material/arrow_forward:",
    ):
        return
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    state.forget(read)
    if purpose == NEW:
        state.open_new(course)
    else:
        state.update(course)
    if needs_editing:
        st.switch_page(widgets.page_file("bank"))
    opening.show_next_page(course)


def _joined(old: Course, new: Course, purpose: str) -> Course:
    """The open test with the new results, after a line on what that changes."""
    responses = new.require_responses()
    if purpose == ADD:
        joined = added(old, new)
        more = len(joined.require_responses().roster) - len(old.require_responses().roster)
        st.info(
            f"New to this test: {counted(more, 'learner')}. Already in it: "
            f"{len(responses.roster) - more:,}."
        )
        return joined
    learners, questions = losses(old, responses)
    lost = [f"{counted(learners, 'learner')}, with your comments on them"] * bool(learners)
    lost += [f"all answers to {listed(questions)}"] * bool(questions)
    if lost:
        widgets.notes([f"This removes {'; and '.join(lost)}. To keep them, choose “{ADD}” above."])
    return replaced(old, new)
