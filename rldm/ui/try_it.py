"""The Try it page: one invented learner on a short quiz."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.models.ladder import Ladder
from rldm.model.assumed import assumed
from rldm.model.bank import ItemBank
from rldm.model.calibration import Calibration
from rldm.model.course import Course
from rldm.model.diagnosing import diagnose
from rldm.model.responses import Responses, Roster
from rldm.samples import short_quiz
from rldm.sentences.learner import level_sentence
from rldm.ui import widgets

APPLY = 3
USUAL_NOISE = 15  # percent, of slips and of guesses
BEHIND = 0.6  # standard deviations, which puts the middle of the class at Remember
RIGHT_AT_FIRST = 4, 3, 1  # the level up to which each concept starts ticked


def settings() -> Calibration:
    slider: dict[str, Any] = {"format": "%d%%", "width": 240, "persist_state": "session"}
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        slip = st.slider(
            "Slip: knows it, but gets it wrong", 1, 45, USUAL_NOISE, key="try slip", **slider
        )
        guess = st.slider(
            "Guess: does not, but gets it right", 1, 50, USUAL_NOISE, key="try guess", **slider
        )
        width = widgets.step_width()
    without_apply = st.toggle(
        "Remove the Apply questions", key="try without", persist_state="session"
    )
    bank = short_quiz()
    bank = bank.only(bank.required.max(axis=1) != APPLY) if without_apply else bank
    return invented_class(bank, slip / 100, guess / 100, width)


def invented_class(bank: ItemBank, slip: float, guess: float, width: float) -> Calibration:
    """One of beginners. Noisy answers draw a level towards the class's, which must not lift it."""
    usual = assumed(bank, slip, guess, width)
    ladder = usual.parameters
    assert isinstance(ladder, Ladder)
    harder = replace(ladder, position=ladder.position + BEHIND, threshold=ladder.threshold + BEHIND)
    return replace(usual, parameters=harder)


def answers(bank: ItemBank) -> list[bool]:
    """Draw a pill for each question, and return whether each is switched on as right."""
    st.caption("Switch on the questions that the learner got right.")
    right: set[int] = set()
    for at, concept in enumerate(bank.concepts):
        own = np.flatnonzero(bank.required[:, at]).tolist()
        names = {
            f"{bank.scale.name(bank.required[row, at])} {'ab'[number % 2]}": row
            for number, row in enumerate(own)
        }
        kept = st.session_state.setdefault("try answers", {})
        usual = [
            name
            for name, row in names.items()
            if kept.get((at, name), bank.required[row, at] <= RIGHT_AT_FIRST[at])
        ]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{concept}**", width=110)
            chosen = st.pills(
                concept,
                list(names),
                selection_mode="multi",
                default=usual,
                key=f"try {concept} {len(own)}",
                label_visibility="collapsed",
                wrap=True,
            )
        kept |= {(at, name): name in chosen for name in names}
        right |= {names[name] for name in chosen}
    return [row in right for row in range(len(bank))]


def diagnosed(quiz: Calibration, right: list[bool]) -> TeacherView:
    bank = quiz.bank
    responses = Responses.scored(
        Roster.of(["An invented learner"]), bank.ids, np.array([right], dtype=np.int8)
    )
    test = Course.of_test(bank, responses, calibration=quiz)
    return TeacherView(test, diagnose(test))


def sentences(view: TeacherView) -> None:
    widgets.part(
        "headlines",
        [f"{concept}: {level_sentence(view, 0, at)}" for at, concept in enumerate(view.concepts)],
    )


def questions(view: TeacherView) -> None:
    with st.expander("The questions"):
        bank = view.course.bank
        rows = [(bank.needs(row), item.text) for row, item in enumerate(bank.items)]
        widgets.table(pd.DataFrame(rows, columns=["Needs", "Question"]), "The questions")
