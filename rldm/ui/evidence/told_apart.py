"""The Evidence page: how sharp the steps are, and how well the answers tell levels apart."""

import pandas as pd
import streamlit as st

from rldm.analysis.fit.accuracy import expected_accuracy
from rldm.analysis.fit.sharpness import has_width
from rldm.sentences.fit import separability, steps
from rldm.ui import widgets
from rldm.ui.session import state


def show() -> None:
    view = state.require_view()
    found, scale = separability(view.diagnosis), view.scale
    accuracy = pd.Series(expected_accuracy(view.diagnosis), view.concepts)
    if has_width(view.diagnosis):
        widgets.part("headlines", steps(view.diagnosis))
    st.write("For each concept, whether the answers tell each level from the next.")
    if in_full := st.toggle("Show the paper's figures"):
        st.markdown(
            "- **Gate**: Strong with at least two items at each of the two levels.\n"
            "- **Verdict**: rests on the chance of having reached the upper level, which its "
            "items alone settle. So it can be good behind a Weak gate, or where the 95% interval "
            "spans both.\n"
            "- **Items**: at the lower level, and at the upper. Level 0 needs none.\n"
            "- **Learners**: those reported at either level. The next three columns are about "
            "them.\n"
            "- **Spans both**: the share whose 95% interval holds both levels.\n"
            "- **Log odds**: the median size of the log odds between the two. Higher is clearer.\n"
            "- **Near tie**: the share whose two probabilities are within 0.10."
        )
    formats = {"Spans both": ".0%", "Log odds": ".2f", "Near tie": ".0%", "Learners": ","}
    for concept, rows in found[found["lower"] < len(scale.levels)].groupby("concept", sort=False):
        sure = (
            ""
            if pd.isna(accuracy[concept])
            else f": expect {accuracy[concept]:.0%} of its levels to be right"
        )
        widgets.part("title", f"{concept}{sure}")
        shown = {
            "Levels": [f"{scale.name(lower)} / {scale.name(lower + 1)}" for lower in rows["lower"]],
            "Verdict": rows["verdict"],
            "Gate": rows["gate"].str.capitalize(),
            "Items": rows["items_lower"].astype(str) + ", " + rows["items_upper"].astype(str),
            "Learners": rows["learners"],
            "Spans both": rows["indeterminate"],
            "Log odds": rows["median_log_odds"],
            "Near tie": rows["near_tie"],
        }
        table = pd.DataFrame(shown, columns=None if in_full else ["Levels", "Verdict", "Items"])
        widgets.table(table, f"Separability of {concept}", formats)
    widgets.download_table("These tables (CSV)", "separability.csv", found)
