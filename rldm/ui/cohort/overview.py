"""The parts of the Class page."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from rldm.analysis.teaching.headlines import first_plan
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.reports import cohort, web
from rldm.reports.cards import Section
from rldm.reports.misconceptions import holders_on
from rldm.sentences.cohort import cautions, headlines, plan_reason
from rldm.sentences.course import shown_title, twins
from rldm.sentences.learner import quiz_sentence
from rldm.ui import pickers, widgets
from rldm.ui.cohort import worksheets
from rldm.ui.session import state
from rldm.words import counted, say

PAGE_CELLS = 1200
SIDE_BY_SIDE = 12  # classes for which every concept is drawn at once
MOST_CLASSES = 200
ALL_AT_ONCE = 6  # concepts
BY_NAME, BY_NEED = "By name", "Fewest targets reached first"
# A link would start a new session, so a click on a name is passed to Python instead.
_CLICKS = """
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector("div");
  holder.innerHTML = data.markup;
  holder.onclick = (event) => {
    const learner = event.target.closest("button")?.dataset.learner;
    if (!learner) return;
    setTriggerValue("learner", learner);
  };
}
"""


def summary(view: TeacherView, rows: Ints) -> None:
    course = view.course
    if len(course.counting) > 1:
        quizzes = counted(len(set(view.diagnosis.askings.quiz)), "quiz")
        st.caption(widgets.plain(f"{shown_title(view)}, from {quizzes}"))
    widgets.part("headlines", headlines(view, rows))
    widgets.notes(cautions(view.diagnosis))
    widgets.notes([] if view.hide_names else state.remember(twins, view.course)[:3])


def grid(view: TeacherView, rows: Ints) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        kinds = ["Reached the target?", "Levels"]
        kind = st.segmented_control(
            "View",
            kinds,
            default=kinds[0],
            required=True,
            key="grid view",
            persist_state="session",
            label_visibility="collapsed",
        )
        shown, concepts = pickers.domain(view)
        rows = _sorted(shown, _searched(view, rows))
        _targets(view)
    if not len(rows):
        st.info("No learner has that name.")
        return
    size = min(100, max(40, PAGE_CELLS // len(concepts)))
    page = widgets.paged(rows.tolist(), size, state.key(f"page of {len(rows)}"))
    table = cohort.grid(shown, np.array(page), kind == kinds[0], only=concepts)
    table = table._replace(key=cohort.judged_within(view, shown, np.array(page)) or table.key)
    about = say("report.grid_key" if kind == kinds[0] else "report.levels_key")
    st.caption(f"{about} Click a name for more.")
    clickable = st.components.v2.component(
        "grid", html="<div></div>", js=_CLICKS, isolate_styles=False
    )
    markup = web.part("grid", table, link="button")
    clicked = clickable(data={"markup": markup}, key="grid", on_learner_change=lambda: None).learner
    if clicked is not None and int(clicked) in rows:
        pickers.show_learner(view, int(clicked))


def _searched(view: TeacherView, rows: Ints) -> Ints:
    key = state.key(f"search {view.hide_names}")
    text = st.text_input(
        "Search",
        key=key,
        placeholder="Find a learner",
        icon=":material/search:",
        label_visibility="collapsed",
        width=190,
    )
    wanted = text.casefold().strip()
    return (
        rows[[wanted in view.labels[row].casefold() for row in rows.tolist()]] if wanted else rows
    )


def _sorted(view: TeacherView, rows: Ints) -> Ints:
    by_concept = {f"Lowest in {concept} first": at for at, concept in enumerate(view.concepts)}
    order = st.selectbox(
        "Order",
        [BY_NAME, BY_NEED, *by_concept],
        key=state.key(f"order of {len(by_concept)}"),
        persist_state="session",
        label_visibility="collapsed",
        width=200,
    )
    return rows if order == BY_NAME else view.neediest_first(rows, by_concept.get(order))


def _targets(view: TeacherView) -> None:
    def choose(concept: str, key: str) -> None:
        course = state.require_course()
        state.update(replace(course, targets={**course.targets, concept: st.session_state[key]}))

    if view.scale.is_binary:
        return
    with st.popover("Targets", icon=":material/flag:"):
        st.caption(
            "The level that you hope each learner has reached, among those that were tested."
        )
        for at, concept in enumerate(view.concepts):
            if levels := view.tested(at):
                key = state.key(f"target {concept} {view.targets[at]}")
                index = levels.index(view.targets[at])
                st.selectbox(
                    widgets.plain(concept),
                    levels,
                    index,
                    view.scale.name,
                    key,
                    on_change=choose,
                    args=[concept, key],
                )


def spread(view: TeacherView, rows: Ints) -> None:
    st.caption(
        "The share of learners at each level. An unsure learner counts a little towards each "
        "level that they could have."
    )
    view, among = pickers.domain(view)
    concepts = [(at, view.concepts[at]) for at in among]
    if pickers.cohort_name(view) or len(view.cohorts) == 1:
        widgets.part("bars", [cohort.bar(view, rows, at, concept) for at, concept in concepts])
        return
    if len(view.cohorts) > SIDE_BY_SIDE or len(concepts) > ALL_AT_ONCE:
        concepts = [(at := pickers.concept(view, "spread", among[0]), view.concepts[at])]
    classes = [("Everyone", rows), *list(view.cohorts.items())[:MOST_CLASSES]]
    for at, concept in concepts:
        widgets.part("bars", [cohort.bar(view, own, at, name) for name, own in classes], concept)
    if len(view.cohorts) > MOST_CLASSES:
        st.caption(f"The first {MOST_CLASSES} classes. Choose any other at the top.")


def groups(view: TeacherView, rows: Ints) -> None:
    plan = first_plan(view, rows)
    concept = pickers.concept(view, "groups", plan.concept)
    if concept == plan.concept and (reason := plan_reason(view, plan)):
        st.caption(widgets.plain(f"{reason} You can choose any other."))
    widgets.part("sections", [cohort.group_cards(view, rows, concept)])
    if view.judged[rows, concept].any():
        st.caption(say("group.star"))
    if cards := holders_on(view, rows, view.concepts[concept]):
        widgets.part("sections", [Section("Misconceptions to listen for", cards)])


def check_again(view: TeacherView, rows: Ints) -> None:
    if sections := cohort.check_cards(view, rows):
        st.caption(
            "The answers leave these cases open. Ask a little more, or set the level yourself on "
            "the Learner page."
        )
        widgets.part("sections", sections)
        worksheets.show(view, rows)
    else:
        st.success(say("headline.no_check"))


def truth(view: TeacherView, rows: Ints) -> None:
    """For a simulated class."""
    lines = []
    for row in rows[: widgets.MOST_ROWS].tolist():
        for at, concept in enumerate(view.concepts):
            if (true := view.course.truth.get((view.roster.ids[row], concept))) is not None:
                low, high = (end[row, at] for end in view.diagnosis.interval)
                inside = "Yes" if low <= true <= high else "No"
                lines.append(
                    (
                        view.labels[row],
                        concept,
                        quiz_sentence(view, row, at),
                        view.scale.name(true),
                        inside,
                    )
                )
    headings = ["Learner", "Concept", "rldm said", "True level", "In its range?"]
    widgets.table(pd.DataFrame(lines, columns=headings), "True levels")
