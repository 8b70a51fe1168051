"""The account of a reading, as the Start page shows it."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.responses import Responses
from rldm.model.scoring import Scored, settled
from rldm.readers.reading import Reading
from rldm.readers.results.addresses import is_key
from rldm.reports.tables import answers_table
from rldm.ui import widgets
from rldm.ui.session import state
from rldm.words import counted

PREVIEW_ROWS = 5
PREVIEW_COLUMNS = 40


def show(reading: Reading, changes: Sequence[str] = (), whole_bank: bool = True) -> None:
    if state.names_hidden():
        st.caption(
            "Names are hidden, so the details that could name a learner are too, such as whose "
            "marks would change."
        )
        widgets.part("headlines", reading.summary(names=False))
        return
    widgets.part("headlines", [*reading.summary(), *changes])
    widgets.notes(reading.notes(whole_bank))
    for file in reading.files:
        name = (
            f" in {widgets.plain(file.name)}" if len(reading.files) > 2 or not file.columns else ""
        )
        if (matching := file.matching()) and reading.bank.concepts:
            new = sum(by == "new" for *_, by in matching)
            matched = sum(bool(item) for _, item, _ in matching) - new
            asked = sum(bool(own.match) or own.heading not in file.groups for own in file.columns)
            label = f"{matched} of {counted(asked, 'question')} matched"
            if new:
                label = counted(new, "new question") + f", and {matched} known" * bool(matched)
            with st.expander(label + name):
                widgets.table(
                    pd.DataFrame(matching, columns=["In the file", "Item", "Matched by"]),
                    "Matching",
                )
        if file.aside:
            with st.expander(f"Rows and columns set aside{name}: {len(file.aside):,}"):
                widgets.table(pd.DataFrame(file.aside, columns=["Where", "Why"]), "Set aside")
    if reading.responses is not None and not reading.is_tagged:
        roster = reading.responses.roster
        if any(given.needs_key and not given.has_key for given in reading.responses.given.values()):
            st.info("This file holds answers and no marks, so you pick the right answers next.")
        st.caption(f"The first learners: {widgets.plain(', '.join(roster.labels[:PREVIEW_ROWS]))}.")


def problem(error: RldmError | None) -> None:
    if state.needs_ticks(error):
        st.info("Some answers are close to their keys. You tick the right ones next.")
    elif error and state.names_hidden():
        state.show_problem(error)
    elif isinstance(error, ChoiceNeededError) and error.choice in (
        "date",
        "quiz",
        "questions",
        "cells",
    ):
        st.info(widgets.plain(str(error)))
    elif error and getattr(error, "choice", "") != "same_learner":  # each is asked below
        widgets.problem(error)


def scored(reading: Reading, as_table: bool) -> RldmError | None:
    """Returns what stands in the way of marking."""
    if reading.responses is None:
        return None
    if not reading.is_tagged:
        return settled(reading.bank, reading.responses, {}).problem
    try:
        found = reading.scored
    except RldmError as error:
        return error
    if not state.names_hidden():
        widgets.notes(found.remarks)
    if as_table:
        with st.expander("The first rows, scored"):
            _first_rows(reading.responses, found)
    return None


def _first_rows(responses: Responses, found: Scored) -> None:
    rows = range(min(PREVIEW_ROWS, len(found.answers)))
    table = answers_table(responses.roster.only(rows), found.only(rows), graded=True)
    if state.names_hidden():
        table = table.drop(columns=["learner", "name"], errors="ignore")
    elif all(map(is_key, table["learner"])):
        table = table.drop(columns="learner")
    between = (
        "" if found.credit is None else " A mark in between counts as its share of full marks."
    )
    st.caption(f"1 is right, 0 is wrong, and a dash is not answered.{between}")
    shares = dict.fromkeys(found.bank.ids, ".2g")
    widgets.table(table.iloc[:, :PREVIEW_COLUMNS], "The first rows, scored", shares)
