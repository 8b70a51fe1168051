"""The Evidence page: the five methods side by side."""

import streamlit as st

from rldm.sentences.fit import compare
from rldm.ui import pickers, widgets
from rldm.ui.session import state

HEADINGS = ["Method", "Log-likelihood", "Parameters", "AIC", "BIC", "Held-out log loss", "Note"]


def show() -> None:
    view = state.require_view()
    st.write(
        "All five methods, on the same items and answers. Lower is better, except for the "
        "log-likelihood."
    )
    found = state.on_request("Compare the methods", compare, state.fitted())
    if found is None:
        return
    st.info(found.verdict)
    formats = dict.fromkeys(HEADINGS[1:5], ",.1f") | {
        "Parameters": ",.0f",
        "Held-out log loss": ".3f",
    }
    widgets.table(found.table.set_axis(HEADINGS, axis=1), "Methods compared", formats)
    st.caption(
        "Held-out log loss hides 15% of the answers and predicts them. It is the fair judge, as "
        "AIC and BIC ignore priors. Parameters are every slip and guess (under pg-dina, a rate "
        "for each pattern of met needs), plus the population's: none for paper, the thresholds "
        "and a loading for standard, and a share for each profile of bands, less one, for the "
        "rest. Items that everyone got right or wrong are left out for all."
    )
    widgets.download_table("This table (CSV)", "comparison.csv", found.table)
    st.header("One learner under each method")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        learner = pickers.learner(view, view.by_name)
    widgets.table(
        found.profile(view.roster.ids[learner]).rename(columns={"concept": "Concept"}),
        "One learner's levels",
    )
