"""The Try it page: one invented learner on a short quiz."""

import numpy as np
import streamlit as st

from rldm.analysis.classroom import Classroom
from rldm.model.assessment import Assessment
from rldm.model.assumed import assumed
from rldm.model.bank import ItemBank
from rldm.model.diagnosis import diagnose
from rldm.model.responses import Responses, Roster
from rldm.samples import short_quiz
from rldm.ui import widgets

APPLY = 3
RIGHT_AT_FIRST = 4, 3, 1  # the level up to which each concept starts ticked


def settings() -> tuple[ItemBank, float, float]:
    with st.container(horizontal=True, gap="large", vertical_alignment="bottom"):
        slip = st.slider("Slip: knows it, but gets it wrong", 1, 45, 8, format="%d%%", width=260)
        guess = st.slider("Guess: does not, but gets it right", 1, 50, 8, format="%d%%", width=260)
        without_apply = st.toggle("Remove the Apply questions")
    bank = short_quiz()
    return (
        bank.only(bank.required.max(axis=1) != APPLY) if without_apply else bank,
        slip / 100,
        guess / 100,
    )


def answers(bank: ItemBank) -> list[bool]:
    st.caption("Tick the questions that the learner got right.")
    right = {}
    for at, column in enumerate(st.columns(len(bank.concepts), border=True)):
        column.markdown(f"**{bank.concepts[at]}**")
        for level in np.unique(bank.required[:, at])[1:]:
            row = column.container(horizontal=True, vertical_alignment="center", gap="small")
            row.markdown(bank.scale.name(level), width=84)
            for position in np.flatnonzero(bank.required[:, at] == level):
                item = bank.items[position]
                right[item.id] = row.checkbox(
                    item.id,
                    bool(level <= RIGHT_AT_FIRST[at]),
                    f"try {item.id}",
                    help=widgets.plain(item.text),
                    persist_state="session",
                )
    return [right[item] for item in bank.ids]


def diagnosed(bank: ItemBank, right: list[bool], slip: float, guess: float) -> Classroom:
    responses = Responses.scored(
        Roster.of(["An invented learner"]), bank.ids, np.array([right], dtype=np.int8)
    )
    test = Assessment(bank, responses, calibration=assumed(bank, slip, guess))
    return Classroom(test, diagnose(test))


def sentences(room: Classroom) -> None:
    widgets.part(
        "headlines",
        [f"{concept}: {room.sentence(0, at)}" for at, concept in enumerate(room.concepts)],
    )
