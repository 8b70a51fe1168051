"""Opening a sample or a test, and going to the page that it needs next."""

import streamlit as st

from rldm.model.course import Course
from rldm.samples import SAMPLES
from rldm.ui import widgets
from rldm.ui.session import state


def show_next_page(course: Course) -> None:
    ready = course.responses is not None and course.bank.tagged.any()
    page = "cohort" if ready else "raters" if course.ratings and not len(course.bank) else "bank"
    st.switch_page(widgets.page_file(page))


def open_test(course: Course) -> None:
    state.open_new(course)
    show_next_page(course)


def samples() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = None
        if st.button("Open the sample class", type="primary", icon=":material/play_arrow:"):
            chosen = SAMPLES["class"]
        with st.popover("More samples"):
            for name, sample in SAMPLES.items():
                if name != "class":
                    chosen = sample if st.button(sample.title, width="stretch") else chosen
                    st.caption(sample.about)
        st.caption("Every learner in the samples is invented.", width="content")
    if chosen:
        open_test(chosen.open())
