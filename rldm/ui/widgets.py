"""Small pieces that every page uses. Users' text reaches the screen only through these."""

import base64
import datetime
import re
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

import pandas as pd
import streamlit as st

from rldm import folders
from rldm.charts.screen import Figure
from rldm.model.assumed import USUAL_WIDTH
from rldm.reports import web
from rldm.reports.table_files import csv_bytes
from rldm.server import hosting
from rldm.ui import address

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji codes and arrows in the text that is left after escapes are read.
_REWRITTEN = re.compile(r"(?<=:)(?=[\w/+-])|(?<=www)(?=\.)|(?<=\w)(?=@)|(?<=[-<>])(?=[-=>])")
MOST_ROWS = 300  # of a table on a page
_SAVE = """
export default function ({ data }) {
  if (window.lastSaved === data.once) return;
  window.lastSaved = data.once;
  const bytes = Uint8Array.from(atob(data.content), (each) => each.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: data.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
"""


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
    chosen = st.segmented_control(
        "Steps", list(widths), default=first, required=True, key="steps", persist_state="session"
    )
    return widths[chosen]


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


def chart(figure: Figure, label: str, key: str | None = None) -> None:
    st.plotly_chart(figure, config={"displayModeBar": False}, alt=label, key=key)


def _recorded(label: str, content: Callable[[], bytes]) -> Callable[[], bytes]:
    """By its button and not by its file, whose name may be a learner's."""
    record, what = hosting.recorder(), " of ".join(filter(None, [label, address.get("test")]))

    def made() -> bytes:
        record("downloaded", what)
        return content()

    return made


def download(label: str, name: str, content: Callable[[], bytes], **style: Any) -> None:
    """The file is made on the click, in another thread that cannot see the session's state."""
    made = _recorded(label, content)
    st.download_button(label, made, name, on_click="ignore", icon=":material/download:", **style)


def download_fresh(label: str, name: str, content: Callable[[], bytes], **style: Any) -> None:
    """For a small file beside a text box: the click waits its turn behind what was just typed."""
    if st.button(label, icon=":material/download:", **style):
        data = {
            "name": name,
            "content": base64.b64encode(_recorded(label, content)()).decode(),
            "once": secrets.token_hex(8),
        }
        st.components.v2.component("save", js=_SAVE)(data=data, width="content")


def download_table(label: str, name: str, frame: pd.DataFrame) -> None:
    download(label, name, lambda: csv_bytes(frame, for_excel=True))


def hold(key: str, value: object) -> None:
    """Have a widget show this value. One that already does is left alone, as it may be in use."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value


def paged[Value](things: Sequence[Value], size: int, key: str) -> Sequence[Value]:
    pages = -(-len(things) // size)
    page = st.pagination(pages, key=f"{key} of {pages}") if pages > 1 else 1
    return things[(page - 1) * size : page * size]


def _slug(label: str) -> str:
    return "-".join(re.findall(r"\w+", label.lower()))


def show_page(name: str, tab: str = "") -> NoReturn:
    address.put("tab", _slug(tab))
    st.session_state["tab is set"] = True
    st.switch_page(page_file(name))


def tabs(name: str, contents: Mapping[str, Callable[[], object]]) -> None:
    """Only the open tab is computed."""
    key, labels = f"tabs/{name}", list(contents)
    if (
        st.session_state.pop("tab is set", False)
        or key not in st.session_state
        or address.has_moved()
    ):
        hold(key, next((each for each in labels if _slug(each) == address.get("tab")), labels[0]))
    shown = st.tabs(
        labels, key=key, on_change=lambda: address.put("tab", _slug(st.session_state[key]))
    )
    for tab, content in zip(shown, contents.values(), strict=True):
        if tab.open:
            with tab:
                content()
