"""The Evidence page: how sharp the steps are, and how well the answers tell levels apart."""

import pandas as pd
import streamlit as st

from rldm.analysis.fit import separability as analysis
from rldm.analysis.fit.accuracy import expected_accuracy
from rldm.analysis.fit.sharpness import has_width, sharpness
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.ui import widgets
from rldm.ui.session import state
from rldm.words import listed, say

MOST_LISTED = 10


def _steps(view: TeacherView) -> None:
    found = state.about_fit(view, sharpness)
    lines = [say(f"steps.{found.kind}") + say("steps.figures", **found._asdict())]
    for side, sign in ("harder", 1), ("easier", -1):
        if items := found.items["item"][found.items["offset"] * sign > 0].tolist()[::sign]:
            lines.append(say(f"steps.{side}", count=len(items), items=listed(items, MOST_LISTED)))
    widgets.part("headlines", lines + [say("steps.none_far")] * found.items.empty)


def separability() -> None:
    view = state.require_view()
    found, scale = state.about_fit(view, analysis.separability), view.scale
    accuracy = pd.Series(expected_accuracy(view.diagnosis), view.concepts)
    if has_width(view.diagnosis):
        _steps(view)
    st.write("For each concept, whether the answers tell each level from the next.")
    with st.expander("What the columns mean"):
        st.markdown(
            "- **Gate**: Strong with at least two items at each of the two levels.\n"
            "- **Verdict**: rests on the chance of having reached the upper level, which its "
            "items alone "
            "settle. So it can be good behind a Weak gate, or where the 95% interval spans both.\n"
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
            "Gate": rows["gate"].str.capitalize(),
            "Items": rows["items_lower"].astype(str) + ", " + rows["items_upper"].astype(str),
            "Learners": rows["learners"],
            "Spans both": rows["indeterminate"],
            "Log odds": rows["median_log_odds"],
            "Near tie": rows["near_tie"],
            "Verdict": rows["verdict"],
        }
        widgets.table(pd.DataFrame(shown), f"Separability of {concept}", formats)
    widgets.download_table("These tables (CSV)", "separability.csv", found)
