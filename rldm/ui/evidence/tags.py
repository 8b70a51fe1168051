"""The tab Tag check: other tags to accept or dismiss."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from rldm.model.bank import ItemBank
from rldm.model.course import Course
from rldm.sentences.items import WordedSuggestion, tag_change, tag_check
from rldm.ui import widgets
from rldm.ui.session import edits, state
from rldm.words import counted

ENOUGH_FOR_TAGS = 300
STRONG_GAIN = 10


def show() -> None:
    view = state.require_view()
    course, learners = view.course, int(view.diagnosis.present.sum())
    st.write(
        "Would an item fit clearly better at another level, or with a concept more or less? "
        "Answers show difficulty and not thinking, so read the item before you accept. The check "
        "always uses the standard method."
    )
    if course.bank_in_use is not course.bank:
        st.info("Give every question its level first, on the Questions page.")
        return
    if learners < ENOUGH_FOR_TAGS:
        st.caption(
            f"With {counted(learners, 'learner')}, only a glaring fault can show. It takes about "
            "1,000 to find most."
        )
    if (found := state.on_request("Check the tags", tag_check, view.diagnosis)) is not None:
        _suggestions(course, found)
    _dismissed(course)
    edits.undo_button("tags")


def _dismissed(course: Course) -> None:
    bank = course.bank
    if tags := sorted(
        tag
        for tag in course.dismissed
        if tag.item in bank.ids and tag.level < len(bank.scale.names)
    ):
        with st.expander(f"Dismissed: {len(tags):,}"):
            for tag in tags:
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.markdown(
                        widgets.plain(f"{tag.item}: {tag_change(bank, tag)}"), width="stretch"
                    )
                    restored = replace(course, dismissed=course.dismissed - {tag})
                    st.button(
                        "Restore",
                        f"once restore {tag}",
                        on_click=state.update,
                        args=[restored],
                    )


def _suggestions(course: Course, found: list[WordedSuggestion]) -> None:
    open_ = [each for each in found if each.tag not in course.dismissed]
    for each in open_:
        _suggestion(course, each)
    if open_:
        st.caption("Accepting one changes the evidence on the others, so check again afterwards.")
    else:
        st.success("Nothing is left to decide." if found else "No other tag fits clearly better.")
    if found:
        table = pd.DataFrame(found)[["item", "change", "gain"]]
        widgets.download_table("Suggestions (CSV)", "tag check.csv", table)


def _suggestion(course: Course, each: WordedSuggestion) -> None:
    item = course.bank.items[course.bank.ids.index(each.item)]

    def accepted(now: Course) -> ItemBank:
        return each.applied_to(now.bank)

    with st.container(horizontal=True, vertical_alignment="center", border=True):
        strength = "Strong evidence" if each.gain > STRONG_GAIN else "Modest evidence"
        now = f"It now needs {course.bank.needs(course.bank.ids.index(each.item))}."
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
        dismissed = replace(course, dismissed=course.dismissed | {each.tag})
        st.button(
            "Dismiss",
            key=state.key(f"dismiss {each.name}"),
            on_click=state.update,
            args=[dismissed],
        )
