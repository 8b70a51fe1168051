"""The Item bank page beyond its editor: coverage, and what the test can tell."""

import numpy as np
import streamlit as st

from rldm.analysis.bank import coverage as counts
from rldm.charts import screen
from rldm.model.bank import ItemBank
from rldm.sentences import bank as worded
from rldm.ui import widgets
from rldm.ui.session import state
from rldm.words import counted


def _tagged(name: str) -> ItemBank:
    course = state.require_course()
    bank, used = course.bank, course.bank.tagged
    if not used.any():
        st.info("Tag some questions first.")
        st.stop()
    if course.quizzes:
        sat = used & np.array([item.question in course.asked for item in bank.items])
        label = f"Only the {counted(int(sat.sum()), 'item')} asked so far"
        if 0 < sat.sum() < used.sum() and st.toggle(label, key=state.key(f"used {name}")):
            used = sat
    return state.remember(ItemBank.only, bank, used)


def coverage() -> None:
    bank = _tagged("coverage")
    st.header("The level that each item needs")
    widgets.chart(
        screen.heat_map(bank), "Heat map of the level that each item needs on each concept"
    )
    st.header("Items at each level")
    table = counts.coverage(bank)
    widgets.table(table.replace(0, None), "Coverage")
    widgets.download_table("Coverage (CSV)", "coverage.csv", table)


def outlook() -> None:
    bank = _tagged("outlook")
    scale, levels = bank.scale, range(int(bank.required.max()), len(bank.scale.names))
    with st.container(horizontal=True, gap="large"):
        highest = (
            levels[0]
            if len(levels) == 1
            else st.selectbox(
                "The highest level that matters", levels, format_func=scale.name, width=260
            )
        )
        width = widgets.step_width()
    found = state.remember(worded.outlook, bank, highest, width=width)
    st.header("What can this test tell?")
    st.caption(
        "By simulation, for a class spread over all the levels and items that are typical of "
        "their tags. No answer can tell two levels in one band apart."
    )
    widgets.notes(worded.entangled(bank))
    shown = found.concepts.set_axis(
        ["Concept", "Items", "Bands", "Right band", "Right level"], axis=1
    )
    widgets.table(shown, "Expected accuracy", dict.fromkeys(["Right band", "Right level"], ".0%"))
    st.header("What to add")
    additions = found.additions.assign(
        level=found.additions["level"].map(scale.name), gain=100 * found.additions["gain"]
    )
    shown = additions.set_axis(
        ["A question on", "At the level", "Gain (percentage points)", "Right level after"], axis=1
    )
    widgets.table(
        shown, "What to add", {"Gain (percentage points)": "+.1f", "Right level after": ".0%"}
    )
    st.header("Gates between levels")
    st.caption("Strong with at least two items at each of the two levels.")
    widgets.table(gates := counts.gates(bank), "Gates")
    with st.container(horizontal=True):
        for name, table in (
            ("Accuracy", found.concepts),
            ("What to add", found.additions),
            ("Gates", gates),
        ):
            widgets.download_table(f"{name} (CSV)", f"{name.lower()}.csv", table)
