"""The bank editor: a table in which questions are tagged."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from rldm.errors import RldmError
from rldm.model.askings import score_course
from rldm.model.bank import ItemBank
from rldm.model.changes import concepts, editing
from rldm.model.course import Course
from rldm.model.scale import SCALES, Scale, scale_named
from rldm.reports.table_files import bank_csv
from rldm.sentences.answers import next_stage
from rldm.ui import widgets
from rldm.ui.bank import keys
from rldm.ui.school import banks
from rldm.ui.session import state
from rldm.ui.session.edits import announce, change, once, record, undo_button
from rldm.words import counted, listed

RARE = "step", "alias", "category", "accept", "reject", "version_keys", "misconceptions"


def show() -> None:
    if state.current() is None:
        st.button(
            "Start an empty item bank",
            on_click=state.open_new,
            args=[Course(ItemBank.empty(), title="Item bank")],
        )
    course = state.require_course()
    top = st.container()
    _concepts(course.bank)
    is_new = st.session_state.setdefault(state.key("new bank"), not course.bank.tagged.any())
    with st.expander("Which level does a question need?", expanded=is_new):
        level_table(course.bank.scale)
    _table(course)
    course = state.require_course()
    keys_lacking = keys.show(course, top)
    ready = course.counting and course.bank.tagged.any()
    if ready and not keys_lacking:
        try:
            state.remember(score_course, course)
        except RldmError as error:
            state.show_problem(error)
    _advice(course)
    with st.container(horizontal=True, vertical_alignment="center"):
        if ready and st.button(
            "Show the class", type="primary", disabled=keys_lacking, icon=":material/arrow_forward:"
        ):
            widgets.show_page("cohort")
        widgets.download("Item bank (CSV)", "item bank.csv", lambda: bank_csv(course.bank, True))
        banks.share(course)
        undo_button("editor")


def level_table(scale: Scale) -> None:
    rows = [(level.name, level.guide, level.example) for level in scale.levels]
    widgets.table(
        pd.DataFrame(rows, columns=["Level", "The question asks learners to", "Example"]), "Levels"
    )


def new_concepts(bank: ItemBank) -> None:
    new, given = state.key("editor new"), st.session_state
    with (
        st.form("concepts", clear_on_submit=True, border=False, width=560),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        label = (
            "Add a concept" if bank.concepts else "First, name the concepts that this quiz tests"
        )
        st.text_input(label, key=new, placeholder="For example: Forces, Persuasive writing, Ratio")
        st.form_submit_button(
            "Add",
            type="secondary" if bank.concepts else "primary",
            on_click=change,
            args=[lambda now: concepts.with_concepts(now.bank, given[new].split(","))],
        )


def _concepts(bank: ItemBank) -> None:
    scale, given = state.key("editor scale"), st.session_state
    with st.container(horizontal=True, vertical_alignment="bottom"):
        new_concepts(bank)
        with st.popover("Change a concept", disabled=not bank.concepts):
            if bank.concepts:
                _one_concept(bank)
        with st.popover("Scale"):
            titles = [*dict.fromkeys([bank.scale.title, *(each.title for each in SCALES.values())])]
            st.selectbox(
                "Choose one, or type your own levels, lowest first",
                titles,
                key=scale,
                accept_new_options=True,
            )
            st.button(
                "Use this scale",
                on_click=change,
                args=[lambda now: editing.with_scale(now.bank, scale_named(given[scale]))],
            )


def _one_concept(bank: ItemBank) -> None:
    chosen, given = state.key(f"one of {len(bank.concepts)} concepts"), st.session_state
    concept = bank.concepts[
        st.selectbox(
            "Concept", range(len(bank.concepts)), 0, bank.concepts.__getitem__, chosen, width=420
        )
    ]
    name, domain, description, kept = (
        state.drawn_key(f"{part} of {concept}") for part in ("called", "domain", "about", "merge")
    )
    about, course = bank.about_of(concept), state.require_course()

    def described(now: Course) -> Course:
        own = concepts.with_about(now.bank, concept, given[domain] or "", given[description])
        return concepts.with_concept_renamed(replace(now, bank=own), concept, given[name])

    with st.form("concept", border=False):
        st.text_input("Name", concept, key=name)
        domains = sorted({own.domain for own in bank.about.values()} - {""})
        at = domains.index(about.domain) if about.domain else None
        st.selectbox("Domain", domains, at, key=domain, accept_new_options=True, placeholder="None")
        st.text_input("Description, which families read", about.description, key=description)
        st.form_submit_button("Keep", on_click=once(course, described))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        others = [each for each in bank.concepts if each != concept]
        other = st.selectbox("Merge it into", others, None, key=kept, width=200)

        def as_one(now: Course) -> Course:
            new = concepts.with_concepts_merged(now, concept, str(other))
            announce(f"{concept} is now part of {other}.")
            return new

        merged = once(course, as_one)
        st.button("Merge", "once merge", on_click=merged, disabled=other is None)
        removed = once(
            course, lambda now: replace(now, bank=concepts.without_concept(now.bank, concept))
        )
        st.button("Remove it", "once remove", on_click=removed)


def _columns(bank: ItemBank) -> dict[str, Any]:
    config = st.column_config
    levels = {
        editing.level_column(at): config.SelectboxColumn(
            concept, options=bank.scale.names[1:], width=max(110, min(200, 9 * len(concept) + 30))
        )
        for at, concept in enumerate(bank.concepts)
    }
    return {
        "question": config.TextColumn("Id", pinned=True),
        "text": config.TextColumn(
            "Question", width=380 if any(item.text for item in bank.items) else 120
        ),
        **levels,
        "points": config.NumberColumn("Points", min_value=0.01),
        "key": config.TextColumn("Key"),
        "options": config.NumberColumn(
            "Options",
            min_value=2,
            step=1,
            help="How many choices it offers. Empty for an open question.",
        ),
        "step": config.NumberColumn(
            "Step",
            min_value=0.01,
            help="For partial credit: give the question a row for each mark, and the mark here.",
        ),
        "accept": config.TextColumn("Also right", help="Other right answers, as in: six | 6"),
        "reject": config.TextColumn("Ruled wrong", help="Answers close to the key that are wrong."),
        "version_keys": config.TextColumn("Keys by version", help="As in: A: C | B: D"),
        "task": config.TextColumn(
            "Task or link", help="For a learner whose next step is this concept and level."
        ),
        "misconceptions": config.TextColumn(
            "Misconceptions", help="As in: B: adds the tops | C: …"
        ),
        "alias": config.TextColumn("Alias", help="The question's id in your quiz tool."),
        "category": config.TextColumn(
            "Category", help="An outside classification, to check the tags against."
        ),
    }


def _table(course: Course) -> None:
    bank = course.bank
    key = state.drawn_key("table")
    if key not in st.session_state:
        frame = editing.to_frame(bank)
        st.session_state[state.key("table")] = frame, frame["question"].to_dict()
    frame, ids = st.session_state[state.key("table")]
    if bank.concepts:
        st.caption(
            "Under each concept that a question uses, double-click and choose its level. Add a "
            "question in the last row; to remove one, tick it and press Delete."
        )
    columns = _columns(bank)
    given = (each for quiz in course.quizzes for each in quiz.responses.given.values())
    in_use = {
        "misconceptions": bool(bank.misconceptions),
        "accept": any(item.accept for item in bank.items),
        "version_keys": any(len(each.versions) > 1 and not each.has_key for each in given),
    }
    more = st.toggle(
        "Show steps, other right answers and the rarer columns",
        any(item.step for item in bank.items),
    )
    edited = st.data_editor(
        frame,
        column_config=columns,
        column_order=[name for name in columns if name not in RARE or more or in_use.get(name)],
        num_rows="dynamic",
        hide_index=True,
        key=key,
        height=min(len(frame) + 2, 15) * 35 + 3,
        placeholder="",
        alt="The item bank",
    )
    try:
        new = editing.from_frame(edited, bank)
    except RldmError as error:
        st.error(f"{widgets.plain(str(error))} That edit is not kept; your others are.")
        edited = editing.valid_part(edited, frame, bank)
        new = editing.from_frame(edited, bank)
    if not editing.same_bank(new, bank):
        now = {row: item.question for row, item in zip(edited.index, new.items, strict=True)}
        kept = len(now) == len(ids)
        renamed = {
            ids[row]: name for row, name in now.items() if kept and ids.get(row, name) != name
        }
        st.session_state[state.key("table")] = frame, now
        record(editing.with_bank(course, new, renamed))


def _advice(course: Course) -> None:
    bank = course.bank_in_use
    if bank is not course.bank:
        st.info(f"{next_stage(course)} Coverage and the download have only those with a level.")
    if bank.concepts and (untagged := np.array(bank.ids)[~bank.tagged].tolist()):
        st.info(
            widgets.plain(
                f"{counted(len(untagged), 'question')} still to tag, and left out until then: "
                f"{listed(untagged)}."
            )
        )
    if bank.tagged.any() and (thin := editing.thin_concepts(bank)):
        widgets.notes(
            [
                (
                    f"Too few questions to say much about {listed(thin)}. Aim for "
                    f"{editing.FEWEST_ITEMS} or more on a concept, two at each level; or merge "
                    "concepts, under “Change a concept”."
                )
            ]
        )
