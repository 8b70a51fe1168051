"""The tab Agreement."""

import pandas as pd
import streamlit as st

from rldm.model.ratings import Ratings
from rldm.reports import blank_forms
from rldm.reports.table_files import json_bytes
from rldm.sentences.raters import agreement
from rldm.ui import widgets
from rldm.ui.raters import sheets
from rldm.ui.session import state
from rldm.words import listed


def show() -> None:
    course = state.current()
    hand_out, bring_back = st.columns(2, gap="large")
    with hand_out:
        st.markdown("**1. Hand out the rating sheet**")
        st.caption(
            "Each rater gives every item a level on its concepts, alone. The sheet hides the "
            "bank's own levels, and has a guide."
        )
        bank = course.bank if course else None
        widgets.download(
            "Rating sheet (Excel)", "rating sheet.xlsx", lambda: blank_forms.rating_sheet(bank)
        )
    with bring_back:
        files = sheets.upload()
    if files:
        sheets.confirm(course, files)
    if course and (found := course.ratings):
        if found.has_pairs:
            _agreement(state.remember(Ratings.compared, found))
        else:
            said = f"So far {listed(found.raters)}. Agreement takes two raters of one item."
            st.info(widgets.plain(said))
        sheets.manage(found)


def _agreement(found: Ratings) -> None:
    figures = state.remember(agreement, found)
    st.header("Agreement")
    st.write(
        widgets.plain(
            f"{figures['verdict']} {listed(found.raters)} rated {figures['units']:,} pairs of an "
            "item and a concept."
        )
    )
    rows = [
        [
            "All: Krippendorff's ordinal α",
            figures["alpha"],
            figures["alpha_low"],
            figures["alpha_high"],
            figures["units"],
        ]
    ]
    rows += [
        [
            f"{listed(each['raters'])}: quadratic weighted κ",
            each["value"],
            each["low"],
            each["high"],
            each["units"],
        ]
        for each in figures["kappa"]
    ]
    table = pd.DataFrame(rows, columns=["Raters", "Value", "95% from", "to", "Pairs"])
    widgets.table(table, "Agreement", dict.fromkeys(["Value", "95% from", "to"], ".3f"))
    among = (
        f"Where every rater gave a level ({figures['complete_units']:,})"
        if figures["complete_units"]
        else "Among those who gave a level"
    )
    st.write(
        f"{among}, all agree exactly on {figures['exact']:.0%}, and within one level on "
        f"{figures['within_one']:.0%}."
    )
    widgets.download("Agreement (JSON)", "agreement.json", lambda: json_bytes(figures))
