"""The Raters page: the tags against an outside classification."""

import streamlit as st

from rldm.analysis.bank.validity import TIMSS, Crosswalk
from rldm.model.askings import score_course
from rldm.model.bank import ItemBank
from rldm.model.text import folded
from rldm.sentences.bank import validity
from rldm.ui import widgets
from rldm.ui.session import state


def show() -> None:
    course = state.require_course()
    bank = course.bank
    st.write("Do the tags follow an outside classification of the items, and not mere difficulty?")
    if not any(item.category for item in bank.items):
        st.info(
            "Give the items an outside category, such as Knowing, Applying or Reasoning, in the "
            'item bank\'s "category" column.'
        )
        return
    correct = state.remember(score_course, course)[0].share_correct() if course.counting else None
    found = validity(bank, _crosswalk(bank), correct)
    st.info(found.verdict)
    st.header("Each item's highest level, by category")
    headings = ["Category", "Items", "Median level", "Lower quartile", "Upper quartile", "Correct"]
    widgets.table(
        found.categories.set_axis(headings, axis=1),
        "By category",
        dict.fromkeys(headings[2:5], ".1f") | {"Correct": ".0%"},
    )
    st.header("Tests")
    headings = ["Test", "Kruskal–Wallis H", "Its p", "ε²", "Spearman ρ", "p of ρ"]
    widgets.table(
        found.tests.set_axis(headings, axis=1),
        "Tests",
        dict.fromkeys(headings[1:], ".3f") | dict.fromkeys(headings[2::3], ".2g"),
    )
    with st.container(horizontal=True):
        widgets.download_table("By category (CSV)", "categories.csv", found.categories)
        widgets.download_table("Tests (CSV)", "validity.csv", found.tests)


def _crosswalk(bank: ItemBank) -> Crosswalk:
    named = {folded(item.category): item.category for item in bank.items if item.category}
    usual = TIMSS if named.keys() <= set(map(folded, TIMSS)) and len(bank.scale.levels) == 6 else {}
    levels, chosen = range(1, len(bank.scale.names)), {}
    with st.expander("Crosswalk: the levels that belong to each category", expanded=not usual):
        for category in usual or named.values():
            default = usual.get(category, ())
            chosen[category] = st.multiselect(
                widgets.plain(category),
                levels,
                default,
                bank.scale.name,
                state.key(f"crosswalk {category}"),
                persist_state="session",
            )
    if not all(chosen.values()):
        st.info("Choose the levels of every category.")
        st.stop()
    return dict(sorted(chosen.items(), key=lambda each: sum(each[1]) / len(each[1])))
