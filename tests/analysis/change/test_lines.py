import datetime

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact, norm

import rldm
from benchmarks.courses import as_files, diagnosed
from rldm.analysis.change.moves import _evidence
from rldm.charts.over_time import tracks
from rldm.reports.learner import learner_report
from rldm.simulation.courses import Term, draw_course

DAY = datetime.date(2026, 9, 7)


def course(marks, same_questions=False, method="standard"):
    """The first learner has these marks out of 12 each week, or is away. The rest are steady."""
    rng, quizzes = np.random.default_rng(0), {}
    chance = np.linspace(0.25, 0.9, 24)[:, None]
    for week, won in enumerate(marks):
        names = [f"Q{0 if same_questions else week}-{at:02}" for at in range(12)]
        answers = pd.DataFrame(1.0 * (rng.random((24, 12)) < chance), columns=names)
        answers.iloc[0] = np.nan if won is None else 1.0 * (np.arange(12) < won)
        quizzes[DAY + datetime.timedelta(weeks=week)] = answers.rename(index="L{:02}".format)
    asked = [*dict.fromkeys(name for quiz in quizzes.values() for name in quiz)]
    items = pd.DataFrame({"Heat": np.arange(len(asked)) % 3 + 1}, asked)
    return rldm.diagnose(items, quizzes, method)


def line(result):
    return result.history.query("learner == 'L00'")["level"].tolist()


@pytest.mark.parametrize("method", ["standard", "pa-dina", "pg-dina"])
@pytest.mark.parametrize("same_questions", [False, True])
def test_a_plain_fall_is_named_and_drawn(same_questions, method):
    result = course([12, 1], same_questions, method)
    moved = result.growth.query("change != 'too few questions to tell'")
    assert moved[["learner", "change"]].to_numpy().tolist() == [["L00", "moved down"]]
    assert learner_report(result.view, 0).concepts[0].asides == [
        "Since 7 September 2026: slipped back. The marks went from 12/12 to 1/12."
    ]
    before, now = line(result)
    assert before == 3 > now or method != "standard"
    assert [point.level for point in tracks(result.view, 0)[0].points] == [before, now]


def test_a_line_moves_on_the_date_of_the_answers_and_on_no_other():
    first, away, then, still = line(course([1, None, 12, None]))
    assert first == away < then == still


def test_a_dip_and_its_recovery_both_show():
    result = course([12, 0, 12])
    first, dip, last = line(result)
    assert first > dip < last
    assert result.growth["change"][0] == "moved up"


@pytest.mark.parametrize("seed", range(3))
def test_steady_learners_on_ever_easier_quizzes_have_level_lines(seed):
    result = diagnosed(draw_course(Term(gain=0, step=0, easier=0.4), seed))
    lines = result.history.dropna(subset="level").groupby(["learner", "concept"])
    assert (lines[["level", "low", "high", "p3"]].nunique() == 1).all(axis=None)
    last = result.history.query("date == date.max()").drop(columns="date")
    pd.testing.assert_frame_equal(last.reset_index(drop=True), result.levels)


def test_a_fall_that_the_whole_class_shares_on_new_questions_is_put_down_to_them():
    items, quizzes = as_files(draw_course(Term(quizzes=2, questions=36, absent=0), 0))
    first, second = quizzes.values()
    first.iloc[:], second.iloc[:, 3:] = 1, 0
    assert set(rldm.diagnose(items, quizzes).growth["change"]) == {"too few questions to tell"}


@pytest.mark.parametrize("marks", [(12, 12, 1, 12), (14, 15, 0, 3), (5, 20, 9, 10), (8, 8, 2, 8)])
def test_the_evidence_is_close_to_fishers_exact_test(marks):
    won, count, later_won, later_count = marks
    table = [[won, count - won], [later_won, later_count - later_won]]
    p = min(fisher_exact(table, alternative=side).pvalue for side in ("less", "greater"))
    runs = np.array([[count, won, 0.0], [later_count, later_won, 0.0]])
    assert abs(_evidence(*runs)) == pytest.approx(norm.isf(p), abs=0.1)
