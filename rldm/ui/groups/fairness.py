"""The tab on the fairness of questions."""

import streamlit as st

from rldm.analysis.groups.fairness import find_fairness
from rldm.charts import groups as charts
from rldm.reports.table_files import csv_bytes
from rldm.sentences import groups as said
from rldm.ui import widgets
from rldm.ui.session import state
from rldm.words import say

ON_A_PAGE = 6


def show() -> None:
    course = (view := state.require_answers()).course
    if not course.roster.groups:
        st.info("This compares subgroups. Keep a column such as Gender, under *Columns kept*.")
        return
    fairness = state.remember(find_fairness, view)
    flags = {by: said.flags_of(fairness, by) for by in course.roster.groups}
    ways = sorted(flags, key=lambda by: -len(flags[by]))
    by = st.selectbox(
        "By",
        ways,
        format_func=lambda own: own + f" ({len(flags[own]):,} flagged)" * bool(flags[own]),
        width=340,
    )
    widgets.part("headlines", said.fairness_sentences(fairness, by))
    for number, (compared, at) in enumerate(
        widgets.paged(flags[by], ON_A_PAGE, state.key(f"flags {by}"))
    ):
        words, picture = st.container(border=True).columns(2, vertical_alignment="center")
        question = course.bank.questions[fairness.questions[at]]
        words.markdown(f"**{widgets.plain(question.question)}** {widgets.plain(question.text)}")
        words.write(widgets.plain(said.flag_sentence(fairness, compared, at)))
        with picture:
            drawn = charts.matched(
                fairness.matching.picture(compared, at), said.group_name(by, compared.group)
            )
            widgets.chart(
                drawn, f"Share right on {question.question}, by score", key=f"matched {number}"
            )
    st.caption(say("fairness.advice"))
    widgets.download(
        "Every question (CSV)", "fairness.csv", lambda: csv_bytes(fairness.table(), True)
    )
