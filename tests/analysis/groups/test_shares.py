import numpy as np
import pytest

import rldm
from benchmarks.courses import as_files
from benchmarks.groups import FOCAL, District, sat
from rldm.analysis.groups.shares import GroupFigures
from rldm.simulation.courses import DIFFICULTY, Term, draw_course


def test_a_gap_is_not_shrunk_as_the_mean_of_posteriors_is():
    items, answers, ability, focal = sat(District(4000, 24, 8, gap=0.8), [1])
    result = rldm.diagnose(items, answers, group="subgroup")
    has, reached = ability > DIFFICULTY[result.view.targets], result.view.reached
    true, plain = (each[focal].mean() - each[~focal].mean() for each in (has, reached))
    (row,) = result.gaps.query("group == @FOCAL and part == ''").itertuples()
    assert row.gap_low < true < row.gap_high < plain + 0.01
    assert row.beyond_noise
    assert row.group == FOCAL


def test_groups_change_no_level_and_small_ones_have_no_figures():
    items, answers, *_ = sat(District(80), [2])
    answers.insert(0, "School", ["Elm"] * 40 + ["elm "] * 5 + ["Oak"] * 28 + ["Ash"] * 7)
    result = rldm.diagnose(items, answers, group="school")
    assert result.levels.equals(rldm.diagnose(items, answers.iloc[:, 2:]).levels)
    table = result.groups.query("by == 'School'")
    assert list(table) == ["by", "group", "concept", "learners", "reached", "low", "high"]
    assert table.groupby("group")["learners"].first().to_dict() == {"Ash": 7, "Elm": 45, "Oak": 28}
    assert set(table.dropna()["group"]) == {"Elm"}


def test_another_method_gives_the_standard_ones_figures():
    items, answers, *_ = sat(District(120), [2])
    one, other = (
        rldm.diagnose(items, answers, method, group="subgroup").groups
        for method in ("standard", "dina")
    )
    assert one.equals(other)


def test_a_groups_line_moves_only_where_questions_asked_twice_show_it():
    term = Term(300, quizzes=3, questions=18, gain=0, step=0, absent=0, easier=0.4, again=9)
    items, quizzes = as_files(draw_course(term, 1))
    quizzes[max(quizzes)].iloc[:100] *= np.random.default_rng(0).random((100, 27)) < 0.3
    quizzes[min(quizzes)].insert(0, "School", ["Elm"] * 100 + ["Oak"] * 200)
    figures = GroupFigures.of(rldm.diagnose(items, quizzes, group="School").view)
    elm, oak = figures.over_time("School", [0, 1, 2], 0).value.T
    assert [elm[-1], oak[-1]] == pytest.approx(figures.shares("School").reached.value[:, 0])
    assert elm[-1] < elm[0] - 0.1
    assert np.ptp(oak) == 0


def test_no_figure_rests_on_a_few_who_answered_a_concept():
    items, answers, *_ = sat(District(120, focal=0.5), [2])
    answers.loc[answers.index[61:], items.index[items["Concept 00"] > 0]] = np.nan
    result = rldm.diagnose(items, answers, group="subgroup")
    table = result.gaps.query("by == 'subgroup'").set_index(["part", "group"])
    assert table.loc["Concept 00", ["reached", "gap"]].isna().all(axis=None)
    assert table.loc["Concept 01", ["reached", "gap"]].notna().all(axis=None)
