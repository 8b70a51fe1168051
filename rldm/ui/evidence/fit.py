"""The tab Fit: the model's predictions beside the answers."""

import pandas as pd
import streamlit as st

from rldm.charts import screen
from rldm.sentences.fit import model_fit
from rldm.ui import widgets
from rldm.ui.session import state


def show() -> None:
    found = model_fit(state.require_view().diagnosis)
    st.write(found.verdict)
    st.caption(
        "SRMSR is the typical gap between two items' correlation in the answers and under the "
        "model. Below 0.05 is close."
    )
    figures = {"verdict": found.verdict, "srmsr": found.srmsr, "by_chance": found.by_chance}
    summary = pd.DataFrame([figures | {"dependent_pairs": len(found.pairs)}])
    widgets.download_table("The verdict (CSV)", "fit.csv", summary)
    chart, pairs = st.columns(2, gap="large")
    with chart:
        st.header("Percent correct")
        series = {"Items": (found.items["predicted"], found.items["observed"])}
        widgets.chart(
            screen.against_truth(series, "Predicted", "Observed", found.items["item"].tolist()),
            "Observed against predicted percent correct",
        )
        widgets.download_table("Percent correct (CSV)", "percent correct.csv", found.items)
    with pairs:
        st.header("Items that depend on each other")
        if found.pairs.empty:
            st.write("No two items go together more than the model explains.")
            return
        st.caption(
            "They may share a text or a picture, or one may give the other away. They then count "
            "twice."
        )
        headings = ["Item", "With", "Correlation", "Model's"]
        widgets.table(
            found.pairs.set_axis(headings, axis=1), "Pairs", dict.fromkeys(headings[2:], ".2f")
        )
        st.caption("If one item is in most of the pairs, its tag may be wrong: run the tag check.")
        widgets.download_table("Pairs (CSV)", "pairs.csv", found.pairs)
