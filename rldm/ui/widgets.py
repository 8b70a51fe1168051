"""Small pieces that every page uses. Users' text reaches the screen only through these."""

import datetime
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from rldm import folders
from rldm.charts.screen import Figure
from rldm.model.assumed import USUAL_WIDTH
from rldm.reports import web
from rldm.reports.table_files import csv_bytes

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji codes and arrows in the text that is left after escapes are read.
_REWRITTEN = re.compile(r"(?<=:)(?=[\w/+-])|(?<=www)(?=\.)|(?<=\w)(?=@)|(?<=[-<>])(?=[-=>])")
MOST_ROWS = 300  # of a table on a page


def page_file(name: str) -> Path:
    return folders.APP / "pages" / f"{name}.py"


def plain(text: str) -> str:
    """Text for a place that reads Markdown, where it will show as it was typed."""
    return _PUNCTUATION.sub(r"\\\g<0>", _REWRITTEN.sub("\u2060", " ".join(text.split())))


def pass_mark(share: float | None, key: str, **more: Any) -> float | None:
    """The box for a pass mark, in percent. It returns a share, or None while it is empty."""
    # Only a box whose own default is None can be emptied again.
    st.session_state.setdefault(key, None if share is None else round(100 * share))
    percent = st.number_input(
        "Pass mark (% of full marks)",
        1,
        100,
        None,
        5,
        key=key,
        placeholder="None: every mark counts",
        help="With a pass mark, each answer is simply right or wrong.",
        width=260,
        **more,
    )
    return None if percent is None else percent / 100


def date(label: str, value: datetime.date | None, **more: Any) -> None:
    first, last = datetime.date(1990, 1, 1), datetime.date(datetime.date.today().year + 2, 1, 1)
    ends = min(first, value or first), max(last, value or last)
    st.date_input(label, value, *ends, format="YYYY-MM-DD", width=180, **more)


def step_width() -> float:
    """A choice between the paper's steps and those of a usual test."""
    widths = {"Soft, as on real tests": USUAL_WIDTH, "Sharp, as in the paper": 0.0}
    first = next(iter(widths))
    return widths[st.segmented_control("Steps", list(widths), default=first, required=True)]


def problem(error: Exception) -> None:
    st.error(plain(str(error)))


def notes(lines: Iterable[str]) -> None:
    for line in lines:
        st.warning(plain(line))


def part(name: str, *values: Any, **options: Any) -> None:
    """A part of a report, as the HTML reports show it."""
    if markup := web.part(name, *values, **options).strip():
        st.html(markup)


def table(frame: pd.DataFrame, label: str, formats: Mapping[str, str] | None = None) -> None:
    """A table that wraps its text. `formats` are by heading; a missing value shows as a dash."""
    rows = [
        [
            "–" if pd.isna(cell) else format(cell, (formats or {}).get(heading, ""))
            for heading, cell in zip(frame.columns, row, strict=True)
        ]
        for row in frame.head(MOST_ROWS).itertuples(index=False)
    ]
    part("table", list(frame.columns), rows, label)
    if len(frame) > MOST_ROWS:
        st.caption(f"The first {MOST_ROWS} of {len(frame):,} rows.")


def chart(figure: Figure, label: str) -> None:
    st.plotly_chart(figure, config={"displayModeBar": False}, alt=label)


def download(label: str, name: str, content: Callable[[], bytes], **style: Any) -> None:
    """The file is made on the click, in another thread that cannot see the session's state."""
    st.download_button(label, content, name, on_click="ignore", icon=":material/download:", **style)


def download_table(label: str, name: str, frame: pd.DataFrame) -> None:
    download(label, name, lambda: csv_bytes(frame, for_excel=True))


def tabs(key: str, contents: Mapping[str, Callable[[], object]]) -> None:
    """Only the open tab is computed."""
    labels: Sequence[str] = list(contents)
    for tab, content in zip(
        st.tabs(labels, key=f"tabs/{key}", on_change="rerun"), contents.values(), strict=True
    ):
        if tab.open:
            with tab:
                content()
