"""The tab Leave an item out."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from rldm.analysis.items.leave_out import leave_out
from rldm.ui import widgets
from rldm.ui.session import state
from rldm.words import listed, say


def show() -> None:
    course = state.require_course()
    if course.left_out:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.write(
                widgets.plain(f"Left out of the diagnosis: {listed(sorted(course.left_out))}.")
            )
            st.button(
                "Count them again",
                on_click=state.update,
                args=[replace(course, left_out=frozenset())],
            )
    view = state.require_view()
    ids = [
        item
        for item, counts in zip(view.diagnosis.bank.ids, view.diagnosis.counted, strict=True)
        if counts
    ]
    item = st.selectbox(
        "Whose level would change without",
        ids,
        None,
        key=state.key("leave out"),
        placeholder="Choose an item",
        width=300,
    )
    if item is None:
        return
    changes = state.remember(leave_out, state.fitted(), view.diagnosis, item)
    st.write(f"{len(changes):,} of {int(view.diagnosis.assessed.sum()):,} levels would change.")
    if len(changes):
        names = [
            changes[part]
            .astype(object)
            .map(
                lambda level: (
                    say("level.not_assessed") if pd.isna(level) else view.scale.name(level)
                )
            )
            for part in ("level", "without")
        ]
        learners = [view.labels[view.roster.row[id_]] for id_ in changes["learner"]]
        shown = pd.DataFrame(
            {
                "Learner": learners,
                "Concept": changes["concept"],
                "Now": names[0],
                "Without it": names[1],
            }
        )
        widgets.table(shown, "Levels that would change")
        widgets.download_table("These changes (CSV)", "changes.csv", shown)
    st.button(
        "Leave it out of the diagnosis",
        on_click=state.update,
        args=[replace(course, left_out=course.left_out | {item})],
    )
