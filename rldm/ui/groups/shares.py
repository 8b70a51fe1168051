"""The tab on each group's share at the targets."""

import numpy as np
import streamlit as st

from rldm.analysis.groups.groupings import EVERYONE
from rldm.analysis.groups.shares import GroupFigures, Interval
from rldm.charts import groups as charts
from rldm.reports.group_tables import gaps_table, groups_table
from rldm.reports.groups import group_bars, part_bars
from rldm.reports.table_files import csv_bytes
from rldm.sentences import groups as said
from rldm.sentences.course import occasion_name
from rldm.ui import widgets
from rldm.ui.session import state
from rldm.words import say

ON_A_PAGE = 50
LISTED_GAPS = 6
MOST_DATES = 8


def show() -> None:
    figures = state.remember(GroupFigures.of, state.require_view())
    ways = [*figures.groupings]
    with st.container(horizontal=True):
        by = st.selectbox(
            "By",
            [*ways[1:], EVERYONE],
            key=state.key(f"by {ways}"),
            width=240,
            persist_state="session",
        )
        part = 0 if by == EVERYONE else _part(figures)
    if by == EVERYONE:
        widgets.part("shares", part_bars(figures, list(range(len(figures.parts)))), "", False)
        notes = [said.suppressed_sentence(figures.shares(by))]
    else:
        shares = figures.pooled(by)
        gaps = said.gap_sentences(figures, shares, part)
        widgets.part(
            "headlines", gaps[:LISTED_GAPS] or [said.no_gap_sentence([shares])] * (not part)
        )
        bars = widgets.paged(group_bars(shares, part), ON_A_PAGE, state.key(f"groups {by}"))
        widgets.part("shares", bars, by, True)
        notes = [say("groups.gap_meaning"), said.suppressed_sentence(figures.shares(by))]
    st.caption(widgets.plain(" ".join([said.meaning(figures), *notes])))
    if len(figures.view.occasions) > 1:
        _over_time(figures, by, part)
    with st.container(horizontal=True):
        widgets.download(
            "Every concept (CSV)", "groups.csv", lambda: csv_bytes(groups_table(figures), True)
        )
        widgets.download("Gaps (CSV)", "gaps.csv", lambda: csv_bytes(gaps_table(figures), True))


def _part(figures: GroupFigures) -> int:
    names = [said.part_name(figures, at) for at in range(len(figures.parts))]
    key = state.key(f"part of {len(names)}")
    return st.selectbox(
        "On", range(len(names)), 0, names.__getitem__, key, width=380, persist_state="session"
    )


def _over_time(figures: GroupFigures, by: str, part: int) -> None:
    st.header("Over time")
    last, shares, most = len(figures.view.occasions) - 1, figures.shares(by), len(charts.COLOURS)
    names = [
        name
        for name, own in zip(shares.grouping.names, shares.reached.value, strict=True)
        if own[0] >= 0
    ]
    if len(names) > most:
        names = st.multiselect(
            "Groups", names, names[:3], max_selections=most, key=state.key(f"drawn {by}")
        )
    occasions = np.unique(np.linspace(0, last, MOST_DATES).round().astype(int)).tolist()
    dated = np.array(figures.over_time(by, occasions, part))
    lines = {name: Interval(*dated[..., shares.grouping.names.index(name)]) for name in names}
    if lines:
        dates = [occasion_name(figures.view, at, "short") for at in occasions]
        widgets.chart(charts.over_time(dates, lines), "The share at the target, over time")
        st.caption(say("groups.over_time"))
