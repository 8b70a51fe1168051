from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rldm.analysis.teaching.verdicts import Verdict, verdicts
from rldm.reports.learner import learner_report
from rldm.sentences.fit import separability
from rldm.sentences.learner import level_sentence, level_word
from tests.support import bank, simulated, text, view_of


def test_one_learners_harder_question_changes_nobody_elses_claim():
    rows = "".join(
        f"s{number},{number % 2},{number % 2},{number % 2},{1 if number == 1 else ''}\n"
        for number in range(20)
    )
    view = view_of(bank("item,A\nQ1,3\nQ2,3\nQ3,3\nQ4,6"), text("learner,Q1,Q2,Q3,Q4\n" + rows))
    assert (level_sentence(view, 3, 0), level_word(view, 3, 0)) == (
        "At least Apply; no harder question was answered",
        "Apply or above",
    )
    assert [rung.state for rung in learner_report(view, 3).concepts[0].rungs[4:]] == [
        "untested"
    ] * 3


def view_with(asked, answers, by_floor):
    """One learner on one concept, with the band probabilities set by hand."""
    items = "Scale: Bloom\nitem,A\n" + "".join(f"Q{at},{level}\n" for at, level in enumerate(asked))
    heading = ",".join(f"Q{at}" for at in range(len(asked)))
    rows = f"learner,{heading}\na,{','.join(answers).replace('.', '')}\nb{',1' * len(asked)}"
    view = view_of(bank(items), text(rows))
    fit, own = view.diagnosis.fit, view.diagnosis.fit.pattern_of[0]
    fit.posterior[own] = by_floor
    fit.scored.level[own] = fit.bands.floor[np.argmax(by_floor)]
    return replace(view, diagnosis=replace(view.diagnosis))


@pytest.mark.parametrize(
    ("asked", "answers", "by_floor", "sentence"),
    [
        ([2, 3, 4], "110", [0, 0.1, 0.85, 0.05], "Apply"),
        ([2, 3, 4], "100", [0.05, 0.6, 0.3, 0.05], "Most likely Understand; could be Apply"),
        ([2, 3], "11", [0, 0.1, 0.9], "At least Apply; no harder question was asked"),
        ([3, 4], "00", [0.9, 0.1, 0], "Apply not shown yet; no easier question was asked"),
        ([1, 4], "00", [0.9, 0.1, 0], "Not shown yet"),
        ([2, 2, 4], "110", [0.1, 0.85, 0.05], "At least Understand; Apply was not tested"),
        ([2, 4], "10", [0.05, 0.75, 0.2], "Most likely Understand; could be Analyze"),
        ([2, 4], "10", [0.05, 0.85, 0.1], "Probably at least Understand"),
        ([2, 3, 4], "110", [0.05, 0.3, 0.35, 0.3], "At least Understand; could be Apply"),
        ([2, 3, 4], "110", [0.05, 0.35, 0.3, 0.3], "At least Understand"),
        (
            [2, 3, 4],
            "100",
            [0.3, 0.35, 0.3, 0.05],
            "Analyze not shown yet; lower levels are not certain",
        ),
        ([2, 3, 4], "101", [0.25, 0.25, 0.25, 0.25], "Not enough answers to tell yet"),
        ([2, 3], "..", [0.3, 0.3, 0.4], "Not assessed"),
        # Other concepts may outvote a learner's answers, but never in what is said of them.
        ([2, 3], "00", [0, 0.05, 0.95], "Not enough answers to tell yet"),
        ([2, 3], "11", [0.95, 0.05, 0], "Not enough answers to tell yet"),
    ],
)
def test_wording_follows_the_evidence(asked, answers, by_floor, sentence):
    assert level_sentence(view_with(asked, answers, by_floor), 0, 0) == sentence


@pytest.mark.parametrize(
    ("answers", "reached", "verdict"),
    [
        ("11", 0.81, "REACHED"),
        ("11", 0.79, "CHECK"),
        ("10", 0.14, "NOT_YET"),
        ("10", 0.16, "CHECK"),
        ("10", 0.99, "CHECK"),
        ("1.", 0.01, "CHECK"),
    ],
)
def test_a_verdict_needs_the_probability_and_an_answer(answers, reached, verdict):
    diagnosis = view_with([2, 3], answers, [0, 1 - reached, reached]).diagnosis
    assert verdicts(diagnosis, np.array([3]))[0, 0] == Verdict[verdict]


@settings(max_examples=15)
@given(st.integers(0, 1000))
def test_verdicts_never_contradict_a_learners_own_answers(seed):
    items, responses = simulated(seed, items=12, correlation=0.9, empty=0.2)
    view = view_of(items, responses, scale="Bloom")
    for (row, at), verdict in np.ndenumerate(view.verdict):
        asked, given = items[view.concepts[at]], responses.iloc[row]
        assert verdict != Verdict.REACHED or (given[asked >= view.targets[at]] == 1).any()
        assert verdict != Verdict.NOT_YET or (given[asked.between(1, view.targets[at])] == 0).any()


def test_separability_has_the_papers_statistics():
    diagnosis = view_with([1, 1, 2, 2, 3], "11100", [0, 0.3, 0.6, 0.1]).diagnosis
    table = separability(diagnosis).set_index("lower")
    assert table["gate"].tolist() == ["Strong", "Strong", "Weak", *["not tested"] * 3]
    row = table.loc[1]
    assert (row.items_lower, row.items_upper, row.learners, row.indeterminate, row.near_tie) == (
        2,
        2,
        1,
        1,
        0,
    )
    assert row.median_log_odds == pytest.approx(np.log(2))


def test_a_plain_q_matrix_is_never_worded_as_remember():
    items, responses = simulated(levels=(1,))
    view = view_of(items, responses)
    said = {level_sentence(view, row, at) for row in range(28) for at in range(4)}
    assert {"Shown", "Not shown yet"} <= said
    assert not any("Remember" in sentence or "At least" in sentence for sentence in said)
