"""The tab Concepts told apart: whether each concept says more than the total score does."""

import pandas as pd
import streamlit as st

from rldm.sentences.fit import added_value
from rldm.ui import widgets
from rldm.ui.session import state


def show() -> None:
    view = state.require_view()
    if len(view.concepts) == 1:
        st.info("This test has one concept, so its score is the total.")
        return
    found = added_value(view.diagnosis)
    st.write(
        "Does a learner's score on a concept tell you more about that concept than their total "
        "score does? On a short test it seldom does. Where it does not, the verdicts still hold, "
        "but they are no profile of a learner's strengths."
    )
    shown = {
        "Concept": found["concept"],
        "Questions": found["questions"],
        "Its own score explains": found["own"],
        "The total explains": found["total"],
        "Does it say more?": found["verdict"],
    }
    formats = {"Questions": ".0f", "Its own score explains": ".0%", "The total explains": ".0%"}
    widgets.table(pd.DataFrame(shown), "Added value", formats)
    st.caption(
        "This is Haberman's added value. Each figure is the share of the true differences between "
        "learners on the concept that the score explains (PRMSE). New questions are taken to be "
        "like the ones that it has."
    )
    widgets.download_table("This table (CSV)", "added value.csv", found)
