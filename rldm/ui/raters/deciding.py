"""The tab Settle differences."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from rldm.analysis.bank import adjudication
from rldm.model.bank import ItemBank
from rldm.model.ratings import Decision, Ratings, Unit
from rldm.reports.table_files import bank_csv
from rldm.sentences.raters import disagreements
from rldm.ui import widgets
from rldm.ui.session import edits, state
from rldm.words import counted

AT_ONCE = 8  # differences on the page
NOT_NEEDED = "Not needed"


def show() -> None:
    course = state.current()
    if not course or not course.ratings or not course.ratings.has_pairs:
        st.info("Bring the ratings in first, on the Agreement tab.")
        return
    found = course.ratings.compared()
    table = disagreements(found)
    open_ = table[table["decision"].isna()]
    st.write(
        f"{counted(len(table), 'difference')}, the widest first. Still to decide: {len(open_):,}."
    )
    shown = table if len(table) > len(open_) and st.toggle("Show the decided ones too") else open_
    for row in widgets.paged(shown.to_dict("records"), AT_ONCE, state.key("differences")):
        _difference(
            course.bank, found, row["item"], row["concept"], row["ratings"], row["proposal"]
        )
    bank = None if len(open_) else adjudication.adjudicated(found, course.bank)
    if bank is not None and len(changes := _changes(course.bank, bank)):
        st.write("The raters' levels would change these items in the bank:")
        widgets.table(changes, "Changes to the bank")
    with st.container(horizontal=True):
        if bank is None:
            proposals = open_[["item", "concept", "proposal"]].to_numpy().tolist()
            st.button(
                f"Accept all {len(open_):,} as they stand",
                on_click=_decide,
                args=[{(item, concept): level for item, concept, level in proposals}],
            )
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


def _keys(unit: Unit) -> tuple[str, str]:
    return state.key(f"decide level {unit}"), state.key(f"decide note {unit}")


def _decide(proposals: dict[Unit, int]) -> None:
    """By what is entered beside each, or else by its proposal."""
    course, decided = state.require_course(), {}
    assert course.ratings is not None
    for unit, proposal in proposals.items():
        level, note = map(st.session_state.get, _keys(unit), (proposal, ""), strict=True)
        decided[unit] = Decision(level, note or "The proposal" * (level == proposal))
    state.update(replace(course, ratings=course.ratings.decided(decided)))


def _difference(
    bank: ItemBank, found: Ratings, item: str, concept: str, said: str, proposal: int
) -> None:
    now, names = found.decisions.get((item, concept)), [NOT_NEEDED, *found.scale.names[1:]]
    level, note = _keys((item, concept))
    text = bank.questions[item].text if item in bank.questions else ""
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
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
            persist_state="session",
        )
        st.text_input(
            "Reason", now.note if now else "", key=note, width=200, persist_state="session"
        )
        st.button("Decide", f"once {level}", on_click=_decide, args=[{(item, concept): proposal}])
