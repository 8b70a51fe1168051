"""The controls that change how files are read. They start afresh for each set of files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from rldm.errors import ChoiceNeededError
from rldm.model.responses import Scoring
from rldm.model.scale import SCALES
from rldm.model.text import digest
from rldm.readers.choices import ALL_SHEETS, Choices
from rldm.readers.files.source import Source
from rldm.readers.reading import Reading
from rldm.ui import widgets
from rldm.ui.session import state
from rldm.words import listed

AUTOMATIC = "As found"
FILE_NAME = "The file's name"
LEAVE_OUT = "Leave out"
QUESTIONS = {"new": "New questions", "same": "The same questions as before"}
CLASSES = {"apart": "Yes, keep them apart", "same": "No, each name is one class"}
ENCODINGS = (
    "utf-8", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1256", "mac-roman", "utf-16",
    "cp1255", "cp1257", "cp1258", "cp874", "gb18030", "big5", "cp932", "cp949",
)  # fmt: skip
_PLAIN = (
    "encoding",
    "sheet",
    "bank_encoding",
    "bank_sheet",
    "scale",
    "learner_column",
    "attempt",
    "cells",
    "by_position",
    "skip_unmatched",
    "ignore_totals",
    "concepts",
    "questions",
    "classes",
    "group",
)


def _values(files: str) -> dict[str, Any]:
    """The choices so far. They are kept apart from the widgets, which come and go."""
    if st.session_state.get(state.key("choices for")) != files:
        st.session_state[state.key("choices for")], st.session_state[state.key("choices")] = (
            files,
            {},
        )
    values: dict[str, Any] = st.session_state[state.key("choices")]
    return values


def chosen(files: str, usual: Scoring) -> tuple[Choices, Scoring]:
    values = {
        name: value for name, value in _values(files).items() if value not in (None, AUTOMATIC)
    }
    matches, cohort, listing = (
        values.get("match", {}),
        values.get("class_column"),
        values.get("class_list"),
    )
    choices = Choices(
        **{name: values[name] for name in _PLAIN if name in values},
        class_column=None if cohort == FILE_NAME else cohort,
        class_from_file=cohort == FILE_NAME,
        class_list=listing and Source(listing.name, listing.getvalue()),
        match={heading: item for heading, item in matches.items() if item != LEAVE_OUT},
        ignore=[heading for heading, item in matches.items() if item == LEAVE_OUT],
    )
    scoring = replace(
        usual,
        pass_mark=_pass_mark(values, usual),
        blanks=values.get("blanks")
        or ("wrong" if values.get("wrong", usual.blanks == "wrong") else None),
        key_from=values.get("key_from", usual.key_from),
        full_marks=values.get("full_marks", usual.full_marks),
        same_key=values.get("same_key", usual.same_key),
    )
    return choices, scoring


def _pass_mark(values: dict[str, Any], usual: Scoring) -> float | None:
    if "pass_mark" not in values:
        return usual.pass_mark
    return values["pass_mark"] and values["pass_mark"] / 100


def show(
    files: str,
    usual: Scoring,
    reading: Reading | None,
    needed: ChoiceNeededError | None,
    has_results: bool,
) -> None:
    """A control that an error asks for stands in the open; the others are folded away."""
    values = _values(files)

    def bound(name: str) -> dict[str, Any]:
        key = state.key(f"choice {files} {name}")
        return {"key": key, "on_change": lambda: values.update({name: st.session_state[key]})}

    def select(name: str, label: str, options: Sequence[str], **more: Any) -> None:
        extra = needed.options if needed and needed.choice == name else ()
        known = [*dict.fromkeys([AUTOMATIC, *options, *extra, values.get(name) or AUTOMATIC])]
        if len(known) > 1:
            st.selectbox(
                label,
                known,
                known.index(values.get(name) or AUTOMATIC),
                width=260,
                **bound(name),
                **more,
            )

    def tick(name: str, label: str, usual: bool = False) -> None:
        st.checkbox(label, values.get(name, usual), **bound(name))

    accounts = reading.files if reading else ()
    results, banks = (
        [each for each in accounts if bool(each.columns) == has] for has in (True, False)
    )
    headings = [*dict.fromkeys(heading for file in results for heading, _ in file.about_learners)]
    headings += [column.heading for file in results for column in file.columns if not column.match]
    sheets = [sheet for file in results for sheet in file.sheets if len(file.sheets) > 1]
    controls: dict[str, Callable[[], object]] = {
        "learner_column": lambda: select("learner_column", "The learner's id is in", headings),
        "class_column": lambda: select(
            "class_column", "The class comes from", [FILE_NAME, *headings]
        ),
        "attempt": lambda: select("attempt", "The attempt that counts", ["first", "last", "best"]),
        "pass_mark": lambda: widgets.pass_mark(_pass_mark(values, usual), **bound("pass_mark")),
        "full_marks": lambda: st.number_input(
            "Full marks, where none are given",
            0.01,
            None,
            values.get("full_marks"),
            1.0,
            width=260,
            **bound("full_marks"),
        ),
        "cells": lambda: select("cells", "The cells hold", ["marks", "answers"]),
        "key_from": lambda: select(
            "key_from", "Where keys differ, use that of the", ["file", "bank"]
        ),
        "sheet": lambda: select("sheet", "Sheet of results", sheets and [*sheets, ALL_SHEETS]),
        "encoding": lambda: select("encoding", "If names look wrong: encoding", ENCODINGS),
        "by_position": lambda: tick(
            "by_position", "The unmatched columns stand in the bank's order"
        ),
        "skip_unmatched": lambda: tick(
            "skip_unmatched", "Leave out the questions that the bank lacks"
        ),
    }
    controls = controls if has_results else {}
    if banks or not reading:
        bank_sheets = [sheet for file in banks for sheet in file.sheets if len(file.sheets) > 1]
        controls |= {
            "scale": lambda: select(
                "scale",
                "The bank's scale",
                [each.title for each in SCALES.values()],
                accept_new_options=True,
            ),
            "bank_sheet": lambda: select("bank_sheet", "Sheet with the bank", bank_sheets),
            "bank_encoding": lambda: select("bank_encoding", "The bank's encoding", ENCODINGS),
        }
    asked: dict[str, Callable[[], object]] = {
        "ignore_totals": lambda: tick("ignore_totals", "Ignore the file's totals"),
        "questions": lambda: st.radio(
            "The numbered questions are",
            QUESTIONS,
            [*QUESTIONS].index(values["questions"]) if "questions" in values else None,
            QUESTIONS.__getitem__,
            horizontal=True,
            **bound("questions"),
        ),
        "same_key": lambda: tick("same_key", "All versions have the same key"),
        "concepts": lambda: st.multiselect(
            "The columns that are concepts",
            values.setdefault("headings", needed.options if needed else ()),
            values.get("concepts"),
            width=540,
            **bound("concepts"),
        ),
    }
    for name, control in asked.items():  # each stays in the open once it has been asked for
        if name in values or (needed and needed.choice == name):
            control()
    if needed and needed.choice in controls:
        controls.pop(needed.choice)()
    if "blanks" in values or (needed and needed.choice == "blanks"):
        select("blanks", "A blank is", ["wrong", "unanswered"])
    elif reading and reading.responses is not None and reading.responses.blank.any():
        tick("wrong", "Count blanks as wrong", usual.blanks == "wrong")
    if reading and reading.shared_names:
        st.radio(
            widgets.plain(
                f"Several schools or teachers have {listed(reading.shared_names, 4)}. Are they "
                "different classes?"
            ),
            CLASSES,
            [*CLASSES].index(reading.choices.classes or "apart"),
            CLASSES.__getitem__,
            horizontal=True,
            **bound("classes"),
        )
    if offered := [
        *dict.fromkeys([*(reading.groups_offered if reading else ()), *values.get("group", ())])
    ]:
        st.pills(
            "To compare groups, tick the columns to keep. The others are dropped.",
            offered,
            selection_mode="multi",
            default=values.get("group"),
            format_func=widgets.plain,
            wrap=True,
            **bound("group"),
        )
    unmatched = bool(needed and needed.choice in ("match", "by_position", "skip_unmatched"))
    with st.expander("Change how it is read", expanded=unmatched):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for folded_away in controls.values():
                folded_away()
        if has_results:
            st.file_uploader(
                "A class list: a table of learners and their classes", **bound("class_list")
            )
        if reading and results:
            _matching(files, reading, values)
        elif values.get("match"):
            st.button("Undo my matching", on_click=lambda: values.pop("match"))


def _matching(files: str, reading: Reading, values: dict[str, Any]) -> None:
    columns = {column.heading: column.match for file in reading.files for column in file.columns}
    matches = values.setdefault("match", {})
    items = [match.item if match else matches.get(heading) for heading, match in columns.items()]
    key = state.key(f"matching {files} {digest(matches)}")

    def record() -> None:
        for row, change in st.session_state[key]["edited_rows"].items():
            matches[list(columns)[row]] = change["Item"] or LEAVE_OUT

    st.caption("To match a question to another item, or to leave it out, choose here.")
    st.data_editor(
        pd.DataFrame({"In the file": list(columns), "Item": items}),
        column_config={
            "Item": st.column_config.SelectboxColumn(options=[LEAVE_OUT, *reading.bank.questions])
        },
        disabled=["In the file"],
        hide_index=True,
        key=key,
        on_change=record,
        placeholder="",
    )
