"""The Simulation page."""

import streamlit as st

from rldm.charts import screen
from rldm.reports.files import zipped
from rldm.reports.study import simulated_cohort_files
from rldm.simulation.study import Protocol, Study, as_course, run_study
from rldm.ui import widgets
from rldm.ui.session import opening, state

COLUMNS = {
    "method": "Method",
    "slip_mae": "Slip MAE",
    "guess_mae": "Guess MAE",
    "slip_mse": "Slip MSE",
    "guess_mse": "Guess MSE",
    "pmr": "PMR",
    "aamr": "AAMR",
    "band_accuracy": "Right band",
    "coverage": "Interval holds",
}


def protocol() -> Protocol:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        learners, items, concepts, repetitions, seed = (
            int(
                st.number_input(
                    label,
                    low,
                    high,
                    usual,
                    key=f"simulate {label}",
                    width=140,
                    persist_state="session",
                )
            )
            for label, low, high, usual in (
                ("Learners", 5, 20_000, 1000),
                ("Items", 2, 100, 20),
                ("Concepts", 1, 12, 5),
                ("Repetitions", 1, 100, 3),
                ("Seed", 0, 10**6, 0),
            )
        )
    with st.container(horizontal=True, gap="large"):
        low, high = st.slider(
            "Slip and guess lie between",
            0.01,
            0.5,
            (0.1, 0.4),
            key="simulate noise",
            width=350,
            persist_state="session",
        )
        correlation = st.slider(
            "Correlation between concepts",
            0.0,
            0.95,
            0.0,
            0.05,
            key="simulate correlation",
            width=350,
            persist_state="session",
        )
    return Protocol(learners, items, concepts, low, high, correlation, repetitions, seed)


def run(chosen: Protocol) -> Study | None:
    return state.on_request("Run the simulation", run_study, chosen)


def summary(chosen: Protocol, study: Study) -> None:
    formats = dict.fromkeys(list(COLUMNS.values())[1:5], ".3f") | dict.fromkeys(
        list(COLUMNS.values())[5:], ".1%"
    )
    widgets.table(study.summary[list(COLUMNS)].rename(columns=COLUMNS), "Results", formats)
    st.caption(
        "PMR is the share of learners with every level right, and AAMR the share of single levels "
        "right. The ceiling is the best that any rule could do, knowing the true parameters; it "
        "is left out where the profiles are too many."
        f"On average, {study.unmastered:.1f} of the {chosen.items} items are mastered by under 1% "
        "of learners, so no method can estimate their slip."
    )


def charts(study: Study) -> None:
    rates, claims = st.columns(2, gap="large")
    with rates:
        st.header("Slip and guess")
        methods = list(dict.fromkeys(study.items["method"]))
        method = st.segmented_control(
            "Method", methods, default=methods[0], required=True, label_visibility="collapsed"
        )
        items = study.items[study.items["method"] == method].head(400)
        series = {
            rate.title(): (items[rate], items[f"{rate}_estimate"]) for rate in ("guess", "slip")
        }
        widgets.chart(
            screen.against_truth(series, "True", "Estimated"),
            "True against estimated slip and guess",
        )
    with claims:
        st.header("Calibration plot")
        st.caption(
            "When a method gives a chance of having reached a level, how often is it so? On the "
            "line is honest."
        )
        series = {
            str(method): (rows["stated"], rows["true"])
            for method, rows in study.calibration.groupby("method")
        }
        widgets.chart(
            screen.against_truth(series, "Chance given", "Truly reached"), "Calibration plot"
        )
    with st.container(horizontal=True):
        widgets.download_table("Results (CSV)", "simulation.csv", study.summary)
        widgets.download_table("Every item (CSV)", "items.csv", study.items)


def one_cohort(chosen: Protocol) -> None:
    st.header("Look at one of the classes")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        repetition = int(st.number_input("Repetition", 1, chosen.repetitions, width=140)) - 1
        widgets.download(
            "Its files (zip)",
            "simulated class.zip",
            lambda: zipped(simulated_cohort_files(chosen.world(repetition))),
        )
        if st.button("Open it in the dashboard"):
            opening.open_course(as_course(chosen.world(repetition)))
