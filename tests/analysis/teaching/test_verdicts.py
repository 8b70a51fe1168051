import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rldm
from benchmarks.courses import as_files
from benchmarks.unlike import three_pl
from rldm.analysis.teaching.verdicts import Verdict
from rldm.model.quiz import Judgement
from rldm.sentences.learner import level_sentence, level_word, tally
from rldm.simulation.courses import Term, draw_course
from tests.support import bank, simulated, text

RANK = {"not yet": 0, "check again": 1, "reached": 2}


def pairs_against_the_marks(result, items, quizzes):
    """Counted from the files, pair by pair."""
    ranks = result.verdicts.pivot(index="learner", columns="concept", values="verdict")
    count = 0
    for concept in ranks:
        parts = [quiz.filter(items.index[items[concept] > 0]) for quiz in quizzes]
        marks = np.column_stack([part.sum(axis=1) for part in parts])
        papers = pd.concat(parts, axis=1).notna().to_numpy()
        rank = ranks.loc[quizzes[0].index, concept].map(RANK).to_numpy(float)
        more = (marks[:, None] >= marks).all(axis=2) & (marks[:, None] > marks).any(axis=2)
        count += (more & (papers[:, None] == papers).all(axis=2) & (rank[:, None] < rank)).sum()
    return count


@settings(max_examples=12)
@given(st.integers(0, 1000), st.sampled_from([12, 28, 700]), st.sampled_from(["standard", "dina"]))
def test_more_marks_never_give_a_worse_verdict(seed, learners, method):
    rng = np.random.default_rng(seed)
    items, answers, _ = three_pl(rng, 0.6, (1, 2, 3, 4), learners)
    points = rng.integers(1, 6, len(items))
    marks = rng.binomial(points, 0.15 + 0.7 * answers)
    marks = pd.DataFrame(marks, answers.index, answers.columns).mask(rng.random(marks.shape) < 0.03)
    result = rldm.diagnose(items.assign(points=points), marks, method)
    assert pairs_against_the_marks(result, items, [marks]) == 0


@pytest.mark.parametrize("learners", [28, 600])
def test_nor_do_at_least_as_many_in_every_quiz(learners):
    items, quizzes = as_files(draw_course(Term(learners, quizzes=3), 1))
    result = rldm.diagnose(items, quizzes)
    assert pairs_against_the_marks(result, items, list(quizzes.values())) == 0
    assert (result.verdicts["verdict"] != "check again").mean() > 0.5


def test_one_odd_script_does_not_undo_a_year_groups_verdicts():
    items, answers, _ = three_pl(np.random.default_rng(0), 0.7, (1, 2, 3, 4), 1500)
    before = rldm.diagnose(items, answers).view.verdict[:, 0]
    answers.iloc[0] = [1] * 8 + [0] * 16
    after = rldm.diagnose(items, answers).view.verdict[:, 0]
    assert (after == Verdict.REACHED).sum() > 0.9 * (before == Verdict.REACHED).sum() > 50


def stated_range(sentence, names):
    """The lowest and the highest level that a sentence leaves open, read as a teacher would."""
    named = [names.index(each) for each in re.findall("|".join(names[1:]), sentence)]
    if sentence == "Not shown yet":
        return 0, 0
    if sentence in names or sentence.startswith("Most likely"):
        return min(named) * ("not certain yet" not in sentence), max(named)
    denied = re.search(r"([A-Z]\w+) not shown yet", sentence)
    low = named[0] if "t least" in sentence else 0
    return low, names.index(denied[1]) - 1 if denied else 9


@pytest.mark.parametrize("target", [2, 3, 4])
def test_the_sentence_on_a_level_agrees_with_the_verdict_on_any_target(target):
    view = rldm.diagnose(*simulated(3, learners=120, items=40, levels=(1, 2, 3, 4), mixed=0)).view
    view = replace(view, course=replace(view.course, targets=dict.fromkeys(view.concepts, target)))
    for (row, at), verdict in np.ndenumerate(view.verdict):
        sentence = level_sentence(view, row, at)
        low, high = stated_range(sentence, view.scale.names)
        assert (low >= target) == (verdict == Verdict.REACHED), sentence
        if "probably not" not in sentence and "not certain yet" not in sentence:
            assert (high < target) == (verdict == Verdict.NOT_YET), sentence
        if verdict != Verdict.REACHED and view.secure[row, at] >= target:
            assert (verdict, level_word(view, row, at)[:8]) == (Verdict.CHECK, "Probably")


def test_the_file_and_the_grid_have_the_marks_on_the_script():
    result = rldm.diagnose(bank(), text("name,Q1,Q2,Q3\nAna,1,1.5,\nBo,0,,1"))
    assert [tally(result.view, 0, 0), tally(result.view, 1, 0)] == ["2.5/3", "0/1"]
    table = pd.read_csv(io.BytesIO(result.files()["verdicts.csv"]))
    assert [*table] == ["learner", "concept", "target", "verdict", "marks", "out_of"]
    assert table.iloc[0, 4:].tolist() == [2.5, 3]
    assert table.iloc[1, 3:].isna().all()
    judged = result.assessment.judged("Bo", "Fractions", Judgement(4))
    assert replace(result, assessment=judged).verdicts["verdict"][2] == "reached"


def test_classes_that_sat_one_paper_on_different_days_are_held_to_the_same_marks():
    items, answers, _ = three_pl(np.random.default_rng(0), 0.6, (1, 2, 3, 4), 90)
    days = {"2026-09-07": answers[:42], "2026-09-08": answers[42:84], "2026-09-25": answers[84:]}
    assert pairs_against_the_marks(rldm.diagnose(items, days), items, [answers]) == 0
