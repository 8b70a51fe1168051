"""Bringing files in: the upload form, and the step from a reading to an open course."""

from dataclasses import replace
from typing import Any

import streamlit as st

from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import ItemBank
from rldm.model.changes.joining import with_course
from rldm.model.changes.quizzes import usual_scoring
from rldm.model.course import Course
from rldm.model.text import digest
from rldm.readers.course.adding import Addition, plan
from rldm.readers.course.banks import with_tags
from rldm.readers.course.changes import to_the_bank
from rldm.readers.course.drops import Manner
from rldm.readers.files.source import Source
from rldm.readers.reading import Reading, read
from rldm.reports import blank_forms
from rldm.storage.format import from_source, is_saved_course
from rldm.ui import pickers, widgets
from rldm.ui.school import banks
from rldm.ui.session import opening, state
from rldm.ui.start import confirming, preview, reading_choices, saved_work

ADD, NEW = "Add a quiz", "Start a new course"
EMPTY = Course(ItemBank.empty())
TOOLS = (
    "Canvas, Moodle, Google Forms, Microsoft Forms, Blackboard, Brightspace, "
    "ZipGrade, Gradescope, Kahoot"
)


def form() -> bool:
    """Returns whether files have been given."""
    course = _purpose()
    results, bank = _files(course)
    given = [*results, *filter(None, [bank])]
    if saved := next(filter(is_saved_course, given), None):
        _open_saved(course, saved)
    elif given:
        st.divider()
        st.header("Here is how I read your file" + "s" * (len(given) > 1))
        files = digest([(each.name, digest(each.content)) for each in given], course is EMPTY)
        _preview(course, files, results, bank)
    return bool(given)


def _purpose() -> Course:
    """The course that the files are for. Real results seldom belong in a sample."""
    if not (course := state.current()):
        st.header("Bring your own")
        return EMPTY
    heading = st.empty()
    first = ADD if opening.is_own_course() else NEW
    purpose = st.segmented_control(
        "What are these files for?",
        [ADD, NEW],
        default=first,
        required=True,
        key=state.key("purpose"),
        label_visibility="collapsed",
    )
    title = (
        "this course" if state.names_hidden() else f"“{widgets.plain(course.title or 'Untitled')}”"
    )
    heading.header(f"Add a quiz to {title}" if purpose == ADD else "Bring your own")
    return course if purpose == ADD else EMPTY


def _files(course: Course) -> tuple[list[Source], Source | None]:
    round_ = state.upload_round()
    left, right = st.columns(2, gap="large")
    with left:
        uploaded = st.file_uploader(
            "**Results**", accept_multiple_files=True, key=f"results {round_}"
        )
        st.caption(
            "This week's export, or several weeks'. Corrected files, late sitters and marking "
            "sheets go here too."
            if course.quizzes
            else f"As exported from {TOOLS}, your own mark book, or a .rldm file. Several "
            "classes or weeks can come at once."
        )
        with st.expander("Or paste cells from a spreadsheet"):
            pasted = st.text_area("The cells, with their headings", key=f"pasted {round_}")
    results = [Source(file.name, file.getvalue()) for file in uploaded]
    results += [Source("Pasted cells", pasted.encode("utf-8-sig"))] if pasted.strip() else []
    with right:
        bank = st.file_uploader("**Item bank**, if you have one", key=f"bank {round_}")
        st.caption(
            "Only for questions that the course does not have yet. Without one, you tag them next."
            if len(course.bank)
            else "It says which level each question needs on each concept. Without one, you "
            "get scores and answers at once, and can tag afterwards."
        )
        shared = None if bank else banks.chosen(round_)
        if course is EMPTY:
            with st.container(horizontal=True):
                widgets.download("Bank template", "item bank.csv", blank_forms.bank_template)
                widgets.download("Results template", "results.csv", blank_forms.results_template)
    return results, Source(bank.name, bank.getvalue()) if bank else shared


def _open_saved(course: Course, file: Source) -> None:
    saved = state.remember(from_source, file)
    with st.container(horizontal=True):
        if st.button(f"Open “{widgets.plain(saved.title or file.name)}”", type="primary"):
            opening.open_course(saved)
        if course.quizzes and saved.quizzes and st.button("Add its quizzes to the open course"):
            _apply(course, with_course(course, saved))
            opening.show_next_page(state.require_course())


def _preview(course: Course, files: str, results: list[Source], bank: Source | None) -> None:
    usual, top = usual_scoring(course), st.container()
    reading: Reading | None = None
    changed: Course | None = None
    error: RldmError | None = None
    try:
        choices, scoring = reading_choices.chosen(files, usual)
        rule = {name: value for name, value in vars(scoring).items() if value != vars(usual)[name]}
        with st.spinner("Reading…"):
            if results:
                additions = state.remember(
                    plan,
                    course,
                    confirming.drops(files, results),
                    bank,
                    Manner(choices, rule, trusts_numbers=False),
                )
            else:
                reading = state.remember(read, bank, [], choices)
        if results:
            reading, changed, error = _additions(files, additions)
        elif reading:
            changed = _bank_alone(course, reading)
    except RldmError as found:
        error = found
        widgets.problem(found)
        confirming.start_again(files)
    needed = error if isinstance(error, ChoiceNeededError) else None
    reading_choices.show(files, usual, reading, needed, has_results=bool(results))
    if changed and course is EMPTY and not opening.is_own_course():
        with top:
            saved_work.offer_their_course(changed.roster)
    if changed:
        _confirm(course, changed, error)


def _bank_alone(course: Course, reading: Reading) -> Course:
    preview.show(reading)
    if course is EMPTY:
        return reading.course()
    waiting = course.untagged
    quiz = (
        pickers.quiz(course, waiting[::-1], "It is the bank of") + 1 if len(waiting) > 1 else None
    )
    changed = with_tags(course, reading.bank, reading.choices.questions, quiz)
    widgets.notes(to_the_bank(course, changed))
    return changed


def _additions(
    files: str, additions: list[Addition]
) -> tuple[Reading, Course | None, RldmError | None]:
    """Shows each. Returns their readings as one, the course unless in doubt, and any problem."""
    problems = []
    for number, each in enumerate(additions):
        with st.container(border=len(additions) > 1):
            preview.show(
                each.reading, each.lines, whole_bank=len(additions) == 1 and not each.before.quizzes
            )
            problems.append(
                each.doubt or preview.scored(each.reading, as_table=len(additions) == 1)
            )
            preview.problem(problems[-1])
            confirming.show(files, number, each)
    errors = list(filter(None, problems))
    is_open = any(each.doubt for each in additions) or any(
        getattr(each, "choice", "") == "blanks" for each in errors
    )
    accounts = [file for each in additions for file in each.reading.files]
    together = replace(additions[-1].reading, files=accounts)
    errors.sort(key=lambda each: getattr(each, "choice", "") in confirming.ASKED_HERE)
    return together, None if is_open else additions[-1].course, next(iter(errors), None)


def _confirm(course: Course, changed: Course, error: RldmError | None) -> None:
    needs_ticks, needs_tags = state.needs_ticks(error), opening.needs_tags(changed, course)
    if not changed.quizzes:
        label = "Open the item bank"
    elif error:
        label = "Next: tick the right answers" if needs_ticks else "Mend it in the bank editor"
    else:
        label = "Show the class" if changed.bank.tagged.any() else "Show the answers"
    if course.quizzes and not error:
        label = "Add it, and " + ("tag the new questions" if needs_tags else label.lower())
    style: Any = "primary" if not error or needs_ticks else "secondary"
    if st.button(label, "once confirm", type=style, icon=":material/arrow_forward:"):
        _apply(course, changed)
        if error:
            widgets.show_page("bank")
        if needs_tags:
            widgets.show_page("questions", state.TAGGING)
        opening.show_next_page(changed)


def _apply(course: Course, changed: Course) -> None:
    state.clear_uploads()
    st.session_state.pop(state.key("wishes"), None)
    state.forget(plan)
    if course is EMPTY:
        state.open_new(changed)
    else:
        state.update(changed)
        state.redraw()
