"""The Evidence page's checks of items: fit, tags, and leaving one out."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from rldm.analysis.fit.model_fit import leave_out, model_fit
from rldm.analysis.items.tag_check import Suggestion, tag_check
from rldm.charts import screen
from rldm.model.assessment import Assessment
from rldm.model.bank import ItemBank
from rldm.ui import widgets
from rldm.ui.session import edits, state
from rldm.words import counted, listed, say

ENOUGH_FOR_TAGS = 300
STRONG_GAIN = 10


def fit() -> None:
    found = state.about_fit(state.require_view(), model_fit)
    st.write(found.verdict)
    st.caption(
        "SRMSR is the typical gap between two items' correlation in the answers and under the "
        "model. Below 0.05 is close."
    )
    chart, pairs = st.columns(2, gap="large")
    with chart:
        st.subheader("Percent correct")
        series = {"Items": (found.items["predicted"], found.items["observed"])}
        widgets.chart(
            screen.against_truth(series, "Predicted", "Observed", found.items["item"].tolist()),
            "Observed against predicted percent correct",
        )
        widgets.download_table("Percent correct (CSV)", "percent correct.csv", found.items)
    with pairs:
        st.subheader("Items that depend on each other")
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


def tags() -> None:
    view = state.require_view()
    assessment, learners = view.assessment, int(view.diagnosis.present.sum())
    st.write(
        "Would an item fit clearly better a level up or down, or with a concept more or less? "
        "Answers show difficulty and not thinking, so read the item before you accept."
    )
    if learners < ENOUGH_FOR_TAGS:
        st.caption(
            f"With {counted(learners, 'learner')}, only a glaring fault can show. It takes about "
            "1,000 to find most."
        )
    # The suggestions outlast the change that accepting one makes.
    marks = assessment.require_responses().digest
    found = state.on_request(
        "Check the tags", marks, lambda progress: tag_check(view.diagnosis, progress)
    )
    if found is None:
        return
    open_ = [
        each
        for each in found
        if each.name not in assessment.dismissed and each.applies_to(assessment.bank)
    ]
    for each in open_:
        _suggestion(assessment, each)
    if not open_:
        st.success("Nothing is left to decide." if found else "No other tag fits clearly better.")
    with st.container(horizontal=True):
        st.button(
            "Undo the last change to the bank", disabled=not edits.history(), on_click=edits.undo
        )
        st.button("Check again", on_click=state.forget, args=["Check the tags"])
        if found:
            widgets.download_table(
                "Suggestions (CSV)",
                "tag check.csv",
                pd.DataFrame(found)[["item", "change", "gain"]],
            )


def _suggestion(assessment: Assessment, each: Suggestion) -> None:
    item = assessment.bank.items[assessment.bank.ids.index(each.item)]

    def accepted(now: Assessment) -> ItemBank:
        return each.applied_to(now.bank)

    with st.container(horizontal=True, vertical_alignment="center", border=True):
        strength = "Strong evidence" if each.gain > STRONG_GAIN else "Modest evidence"
        now = f"It now needs {assessment.bank.needs(assessment.bank.ids.index(each.item))}."
        said = f"**{widgets.plain(each.name)}**  \n" + "  \n".join(
            map(
                widgets.plain,
                filter(
                    None,
                    [item.text, f"{now} {strength}: a gain of {each.gain:.0f} in log-likelihood."],
                ),
            )
        )
        st.markdown(said, width="stretch")
        st.button(
            "Accept", key=state.key(f"accept {each.name}"), on_click=edits.change, args=[accepted]
        )
        dismissed = replace(assessment, dismissed=assessment.dismissed | {each.name})
        st.button(
            "Dismiss",
            key=state.key(f"dismiss {each.name}"),
            on_click=state.update,
            args=[dismissed],
        )


def leaving_out() -> None:
    assessment = state.require_assessment()
    if assessment.left_out:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.write(
                widgets.plain(f"Left out of the diagnosis: {listed(sorted(assessment.left_out))}.")
            )
            st.button(
                "Count them again",
                on_click=state.update,
                args=[replace(assessment, left_out=frozenset())],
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
    changes = state.remember(
        "leave out",
        (assessment.fit_key, item),
        lambda progress: leave_out(assessment, view.diagnosis, item, progress),
    )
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
        args=[replace(assessment, left_out=assessment.left_out | {item})],
    )
