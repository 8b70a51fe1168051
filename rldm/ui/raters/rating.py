"""The Raters page: agreement between raters, and settling their differences."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from rldm.analysis.bank import adjudication
from rldm.model.bank import ItemBank
from rldm.model.course import Course
from rldm.model.ratings import Decision, Ratings
from rldm.readers.files.source import Source
from rldm.readers.ratings import read_ratings
from rldm.reports import blank_forms
from rldm.reports.table_files import bank_csv, json_bytes
from rldm.sentences.raters import agreement, disagreements
from rldm.ui import widgets
from rldm.ui.session import edits, state
from rldm.words import counted, listed

AT_ONCE = 8  # differences on the page
NOT_NEEDED = "Not needed"


def ratings() -> None:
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
        round_ = st.session_state.get("uploads", 0)
        files = st.file_uploader(
            "**2. Bring the ratings back**: one file, or one from each rater",
            accept_multiple_files=True,
            key=state.key(f"ratings {round_}"),
        )
        replaces = course and course.ratings
        if files and st.button(
            "Replace the ratings and decisions" if replaces else "Read the ratings", type="primary"
        ):
            _take(course, [Source(file.name, file.getvalue()) for file in files])
    if course and course.ratings:
        _agreement(course.ratings)


def _take(course: Course | None, files: list[Source]) -> None:
    scale = course.bank.scale if course and not course.bank.scale.is_binary else None
    found = read_ratings(files, scale)
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    if course:
        state.update(replace(course, ratings=found))
    else:
        state.open_new(Course(ItemBank.empty(found.scale), title="Ratings", ratings=found))
    st.rerun()


def _agreement(found: Ratings) -> None:
    figures = agreement(found)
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


def decisions() -> None:
    course = state.current()
    if not course or not (found := course.ratings):
        st.info("Bring the ratings in first, on the Agreement tab.")
        return
    table = disagreements(found)
    open_ = table[table["decision"].isna()]
    st.write(
        f"{counted(len(table), 'difference')}, the widest first. Still to decide: {len(open_):,}."
    )
    shown = table if len(table) > len(open_) and st.toggle("Show the decided ones too") else open_
    pages = -(-len(shown) // AT_ONCE)
    page = st.pagination(pages, key=state.key(f"differences {pages}")) if pages > 1 else 1
    for row in shown.iloc[(page - 1) * AT_ONCE : page * AT_ONCE].to_dict("records"):
        _difference(
            course.bank, found, row["item"], row["concept"], row["ratings"], row["proposal"]
        )
    bank = None if len(open_) else adjudication.adjudicated(found, course.bank)
    if bank is not None and len(changes := _changes(course.bank, bank)):
        st.write("The raters' levels would change these items in the bank:")
        widgets.table(changes, "Changes to the bank")
    with st.container(horizontal=True):
        if bank is None:
            proposals = {
                (item, concept): Decision(level, "The proposal")
                for item, concept, level in open_[["item", "concept", "proposal"]].to_numpy()
            }
            st.button(f"Accept all {len(open_):,} proposals", on_click=_decide, args=[proposals])
        else:
            same = bank.digest == course.bank.digest
            st.button(
                "The item bank has these levels" if same else "Put these levels in the item bank",
                type="primary",
                disabled=same,
                on_click=edits.change,
                args=[lambda _: bank],
            )
            widgets.download("Item bank (CSV)", "item bank.csv", lambda: bank_csv(bank, True))
        widgets.download_table("Record of decisions (CSV)", "decisions.csv", table)


def _changes(old: ItemBank, new: ItemBank) -> pd.DataFrame:
    """What each item that differs needs in the two banks. `new` has the old items first."""
    needs = [
        (item, old.needs(row) if row < len(old) else "", new.needs(row))
        for row, item in enumerate(new.ids)
    ]
    rows = [
        (item, before, after or "nothing, so it will not count")
        for item, before, after in needs
        if before != after
    ]
    return pd.DataFrame(rows, columns=["Item", "Needs now", "Would need"])


def _decide(decided: dict[tuple[str, str], Decision]) -> None:
    course = state.require_course()
    assert course.ratings is not None
    state.update(replace(course, ratings=course.ratings.decided(decided)))


def _difference(
    bank: ItemBank, found: Ratings, item: str, concept: str, said: str, proposal: int
) -> None:
    now, names = found.decisions.get((item, concept)), [NOT_NEEDED, *found.scale.names[1:]]
    level, note = (state.key(f"decide {part} {item} {concept}") for part in ("level", "note"))
    text = bank.questions[item].text if item in bank.questions else ""
    with st.form(f"{item} {concept}"), st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown(
            (
                f"**{widgets.plain(f'{item}, {concept}')}** {widgets.plain(text)}  \n"
                f"{widgets.plain(said)}"
            ),
            width="stretch",
        )
        st.selectbox(
            "Decided" if now else "Proposed",
            range(len(names)),
            now.level if now else proposal,
            names.__getitem__,
            level,
            width=150,
        )
        st.text_input("Reason", now.note if now else "", key=note, width=200)
        st.form_submit_button(
            "Decide",
            on_click=lambda: _decide(
                {(item, concept): Decision(st.session_state[level], st.session_state[note])}
            ),
        )
