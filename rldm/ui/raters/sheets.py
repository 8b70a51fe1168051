"""Bringing raters' sheets in, one at a time or together."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from difflib import get_close_matches

import streamlit as st

from rldm.errors import RldmError
from rldm.model.bank import ItemBank
from rldm.model.course import Course
from rldm.model.ratings import GAP, UNNAMED, Ratings, Sheets, meant_by, respelt
from rldm.model.text import folded
from rldm.readers.files.source import Source
from rldm.readers.ratings import read_sheets
from rldm.ui import widgets
from rldm.ui.session import edits, state
from rldm.words import counted

NEW = "It is new"
MOST_QUERIES = 12  # of names that resemble no known one


def upload() -> list[Source]:
    files = st.file_uploader(
        "**2. Bring the ratings back**: one file, or a sheet from each rater as it comes",
        accept_multiple_files=True,
        key=state.key(f"ratings {st.session_state.get('uploads', 0)}"),
    )
    return [Source(file.name, file.getvalue()) for file in files]


def confirm(course: Course | None, files: list[Source]) -> None:
    bank, had = (course.bank, course.ratings) if course else (ItemBank.empty(), None)
    scale = had.scale if had else bank.scale if len(bank) and not bank.scale.is_binary else None
    try:
        found = read_sheets(files, scale, had.raters if had else ())
    except RldmError as error:
        widgets.problem(error)
        return
    with st.container(border=True):
        sheets = _named(found.sheets, found.from_names, had.raters if had else ())
        names = [
            _queried(sheets, part, [*own, *(unit[part] for unit in had.units)] if had else own)
            for part, own in enumerate((bank.ids, bank.concepts))
        ]
        is_open = len(sheets) < len(found.sheets) or any(None in own.values() for own in names)
        if st.button("Add the ratings", "once add ratings", type="primary", disabled=is_open):
            items, concepts = ({old: str(new) for old, new in own.items()} for own in names)
            sheets = {rater: respelt(own, items, concepts) for rater, own in sheets.items()}
            ratings = (had or Ratings.of({}, found.scale)).with_sheets(sheets)
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
            if course:
                state.update(replace(course, ratings=ratings))
            else:
                state.open_new(
                    Course(ItemBank.empty(found.scale), title="Ratings", ratings=ratings)
                )
            st.rerun()


def _named(sheets: Sheets, from_names: list[str], others: Collection[str]) -> Sheets:
    named = {}
    for rater, own in sheets.items():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = rater
            if rater in from_names:
                name = st.text_input(
                    "Whose sheet is this?", rater, 80, state.key(f"rater {rater}"), width=240
                )
            rated = counted(sum(level != GAP for level in own.values()), "rating")
            replaces = folded(name) in map(folded, others)
            st.write(
                widgets.plain(f"{name}: {rated}." + " They replace the earlier ones." * replaces)
            )
        if name.strip():
            named[" ".join(name.split())] = own
    if len(named) < len(sheets):
        st.warning("Give each rater a name of their own.")
    return named


def _numbers(name: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", name)))


def _queried(sheets: Sheets, part: int, known: Collection[str]) -> dict[str, str | None]:
    """What each item's or concept's name stands for; None until the user has said."""
    spelt, kind = {folded(name): name for name in known}, ("item", "concept")[part]
    names: dict[str, str | None] = {}
    strangers = 0
    for own in sheets.values():
        before = [*spelt.values()]
        for name in dict.fromkeys(unit[part] for unit in own if unit[part] not in names):
            names[name] = spelt.get(folded(name), name)
            if folded(name) in spelt or name == UNNAMED:
                continue
            close = get_close_matches(name, before, 1, 0.8) if part else []
            meant = meant_by(name, before) or next(iter(close), None)
            # 5.G.3 resembles 5.G.2, and is surely another standard.
            is_likely = meant and _numbers(meant) == _numbers(name)
            strangers += not meant
            if meant or (known and strangers <= MOST_QUERIES):
                options = [*dict.fromkeys(filter(None, [meant, NEW, *before]))]
                label = widgets.plain(f'Which {kind} is "{name}"?')
                key = state.key(f"means {kind} {name}")
                chosen = st.selectbox(label, options, 0 if is_likely else None, key=key, width=340)
                names[name] = name if chosen == NEW else chosen
            if names[name] == name:
                spelt[folded(name)] = name
    if known and strangers > MOST_QUERIES:
        st.warning(f"{strangers - MOST_QUERIES:,} more names are unknown, and are taken as new.")
    return names


def manage(ratings: Ratings) -> None:
    who, name = (state.drawn_key(f"rater {part}") for part in ("chosen", "name"))

    def edited(change: Callable[[Ratings], Ratings]) -> Callable[[Course], Course]:
        return lambda now: replace(now, ratings=own if (own := change(ratings)).raters else None)

    given = st.session_state
    with st.popover("Rename or remove a rater", key=state.drawn_key("raters")):
        st.selectbox("Rater", ratings.raters, key=who)
        st.text_input("New name", key=name)
        st.button(
            "Rename",
            on_click=edits.change,
            args=[edited(lambda own: own.with_rater_renamed(given[who], given[name]))],
        )
        st.button(
            "Remove their ratings",
            "once remove rater",
            on_click=edits.change,
            args=[edited(lambda own: own.without([given[who]]))],
        )
