"""The parts of the Class page."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from rldm.analysis.teaching.cautions import cautions
from rldm.analysis.teaching.headlines import headlines
from rldm.analysis.teaching.teacher_view import Classroom
from rldm.engine.arrays import Ints
from rldm.reports import cohort, web
from rldm.ui import pickers, widgets
from rldm.ui.cohort import worksheets
from rldm.ui.session import state
from rldm.words import say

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
    if (learner) setTriggerValue("learner", learner);
  };
}
"""


def summary(room: Classroom, rows: Ints) -> None:
    widgets.part("headlines", headlines(room, rows))
    widgets.notes(state.about_fit(room, cautions))


def grid(room: Classroom, rows: Ints) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        views = ["Levels", "Reached the target?"]
        view = st.segmented_control(
            "View",
            views,
            default=views[0],
            required=True,
            key="grid view",
            persist_state="session",
            label_visibility="collapsed",
        )
        rows = _sorted(room, _searched(room, rows))
        _targets(room)
    if not len(rows):
        st.info("No learner has that name.")
        return
    size = min(100, max(40, PAGE_CELLS // len(room.concepts)))
    pages = -(-len(rows) // size)
    page = st.pagination(pages, key=state.key(f"page of {len(rows)}")) if pages > 1 else 1
    shown = cohort.grid(room, rows[(page - 1) * size : page * size], by_target=view != views[0])
    st.caption(widgets.plain(say("report.grid_key") + " Click a name for more."))
    clickable = st.components.v2.component(
        "grid", html="<div></div>", js=_CLICKS, isolate_styles=False
    )
    markup = web.part("grid", shown, link="button")
    clicked = clickable(data={"markup": markup}, key="grid", on_learner_change=lambda: None).learner
    if clicked is not None and int(clicked) in rows:
        pickers.show_learner(room, int(clicked))


def _searched(room: Classroom, rows: Ints) -> Ints:
    key = state.key(f"search {room.hide_names}")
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
        rows[[wanted in room.labels[row].casefold() for row in rows.tolist()]] if wanted else rows
    )


def _sorted(room: Classroom, rows: Ints) -> Ints:
    by_concept = {f"Lowest in {concept} first": at for at, concept in enumerate(room.concepts)}
    order = st.selectbox(
        "Order",
        [BY_NAME, BY_NEED, *by_concept],
        key=state.key("order"),
        persist_state="session",
        label_visibility="collapsed",
        width=240,
    )
    return rows if order == BY_NAME else room.neediest_first(rows, by_concept.get(order))


def _targets(room: Classroom) -> None:
    def choose(concept: str, key: str) -> None:
        assessment = state.require_assessment()
        state.update(
            replace(assessment, targets={**assessment.targets, concept: st.session_state[key]})
        )

    if room.scale.is_binary:
        return
    with st.popover("Targets", icon=":material/flag:"):
        st.caption(
            "The level that you hope each learner has reached, among those that were tested."
        )
        for at, concept in enumerate(room.concepts):
            if levels := room.tested(at):
                key = state.key(f"target {concept} {room.targets[at]}")
                index = levels.index(room.targets[at])
                st.selectbox(
                    widgets.plain(concept),
                    levels,
                    index,
                    room.scale.name,
                    key,
                    on_change=choose,
                    args=[concept, key],
                )


def spread(room: Classroom, rows: Ints) -> None:
    st.caption(
        "The share of learners at each level. An unsure learner counts a little towards each "
        "level that they could have."
    )
    concepts = list(enumerate(room.concepts))
    if pickers.cohort_name(room) or len(room.cohorts) == 1:
        widgets.part("bars", [cohort.bar(room, rows, at, concept) for at, concept in concepts])
        return
    if len(room.cohorts) > SIDE_BY_SIDE or len(concepts) > ALL_AT_ONCE:
        concepts = [concepts[pickers.concept(room, "spread")]]
    classes = [("Everyone", rows), *list(room.cohorts.items())[:MOST_CLASSES]]
    for at, concept in concepts:
        widgets.part("bars", [cohort.bar(room, own, at, name) for name, own in classes], concept)
    if len(room.cohorts) > MOST_CLASSES:
        st.caption(f"The first {MOST_CLASSES} classes. Choose any other at the top.")


def groups(room: Classroom, rows: Ints) -> None:
    st.caption(
        "Learners who share a next step. A question mark means that the level is not sure, so "
        "watch how they get on."
    )
    concepts = range(len(room.concepts))
    shown = concepts if len(concepts) <= ALL_AT_ONCE else [pickers.concept(room, "groups")]
    widgets.part("sections", [cohort.group_cards(room, rows, at) for at in shown])


def check_again(room: Classroom, rows: Ints) -> None:
    depends_on = room, rows.tobytes()
    if sections := state.remember(
        "check again", depends_on, lambda _: cohort.check_cards(room, rows)
    ):
        st.caption(
            "The quiz leaves these cases open. Ask a little more, or set the level yourself on "
            "the Learner page."
        )
        widgets.part("sections", sections)
        worksheets.follow_up_sheets(room, rows)
    else:
        st.success(say("headline.no_check"))


def truth(room: Classroom, rows: Ints) -> None:
    """For a simulated class."""
    lines = []
    for row in rows[: widgets.MOST_ROWS].tolist():
        for at, concept in enumerate(room.concepts):
            if (true := room.assessment.truth.get((room.roster.ids[row], concept))) is not None:
                low, high = (end[row, at] for end in room.diagnosis.interval)
                inside = "Yes" if low <= true <= high else "No"
                lines.append(
                    (
                        room.labels[row],
                        concept,
                        room.claims.sentence(row, at),
                        room.scale.name(true),
                        inside,
                    )
                )
    headings = ["Learner", "Concept", "rldm said", "True level", "In its range?"]
    widgets.table(pd.DataFrame(lines, columns=headings), "True levels")
