"""Choosing the method, and calibrating once to score later."""

from dataclasses import replace

import streamlit as st

from rldm.analysis.fit.likelihood import fit_figures
from rldm.engine.methods import METHODS
from rldm.errors import RldmError
from rldm.model.calibration import Calibration
from rldm.model.course import Course
from rldm.ui import widgets
from rldm.ui.session import state
from rldm.words import counted, listed, say


def _try(changed: Course) -> None:
    """Apply a changed setting if the course can be fitted under it, and else show why not."""
    try:
        if changed.counting:
            state.diagnosis_of(changed)
    except RldmError as error:
        widgets.problem(error)
        return
    state.update(changed)
    st.rerun()


def show() -> None:
    course = state.require_course()
    method, calibration = st.columns(2, gap="large")
    with method:
        _method(course)
    with calibration:
        _calibration(course)
    diagnosis = state.require_view().diagnosis
    figures = fit_figures(diagnosis)
    if figures["iterations"]:
        st.caption(
            f"This fit: {figures['inference']} inference, "
            f"{'converged' if figures['converged'] else 'not converged'} "
            f"after {figures['iterations']:,} steps; log-likelihood {figures['loglik']:,.1f}; "
            f"{figures['parameters']:,} parameters."
        )
    if diagnosis.method.can_calibrate:
        widgets.download(
            "Calibration from this fit",
            "calibration.json",
            lambda: diagnosis.calibration().to_json().encode(),
        )


def _method(course: Course) -> None:
    st.header("Method")
    names = list(METHODS)
    chosen = st.radio(
        "Method",
        names,
        names.index(course.method),
        captions=[each.about for each in METHODS.values()],
        key=state.key(f"method {course.method}"),
        disabled=course.calibration is not None,
        label_visibility="collapsed",
    )
    if chosen != course.method:
        _try(replace(course, method=chosen))


def _calibration(course: Course) -> None:
    st.header("Calibration")
    if calibration := course.calibration:
        mark = f" Its pass mark is {calibration.pass_mark:.0%}." if calibration.pass_mark else ""
        learners = counted(calibration.learners, "learner")
        st.write(f"Scored with a calibration from {learners}.{mark}")
        if calibration.dropped:
            st.caption(widgets.plain(say("fit.dropped", items=listed(calibration.dropped))))
        learn = st.checkbox(
            "Keep its questions, but learn this class's own level", course.learn_class
        )
        if learn != course.learn_class:
            _try(replace(course, learn_class=learn))
        if st.button("Stop using it"):
            state.update(course.with_standard_method())
            st.rerun()
        return
    st.write(
        "A calibration from a large group scores a small class, or one late learner, with no new "
        "fit. It holds the answer keys, and nothing about any learner."
    )
    if file := st.file_uploader("Use a calibration.json", key=state.key("calibration")):
        calibration = Calibration.from_json(file.getvalue(), file.name)
        _try(replace(course, calibration=calibration, method=calibration.method.name))
