import datetime
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import rldm
from benchmarks import focus, real
from benchmarks.common import data_set
from rldm.analysis.focus.beside_classes import compare_classes
from rldm.analysis.focus.beside_concepts import Questions, compare_concepts
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.diagnosing import diagnose
from rldm.reports.cohort import cohort_report
from rldm.reports.writer import ReportWriter
from rldm.sentences.cohort import headlines
from rldm.storage.copies import for_cohort
from tests.support import needs_shared, pdf_pages

CONCEPTS = ["Heat", "Light", "Sound"]


def sat(learners=28, questions=24, behind=0.0, ability=0.0, seed=0, start=0):
    """A bank and answers. The first 28 learners are `behind` on Light, in log odds."""
    rng, concept = np.random.default_rng(seed), np.arange(questions) % 3
    level = np.arange(questions) // 3 % 2 + 2
    names = [f"Q{start + at:02}" for at in range(questions)]
    items = pd.DataFrame(np.eye(3, dtype=int)[concept] * level[:, None], names, CONCEPTS)
    odds = rng.normal(ability, 1, learners)[:, None] + 3 - level
    odds[:28, concept == 1] -= behind
    answers = (rng.random(odds.shape) < expit(odds)).astype(int)
    return items, pd.DataFrame(answers, [f"L{row:02}" for row in range(learners)], names)


def in_classes(answers):
    return answers.assign(**{"class": [f"7{'ABC'[row // 28]}" for row in range(len(answers))]})


def said(result, cohort=None):
    return headlines(result.view, result.view.cohorts.get(cohort, result.view.by_name))


def test_a_weak_concept_is_named_with_the_marks_that_show_it():
    items, answers = sat(behind=2)
    result, light = rldm.diagnose(items, answers), items["Light"] > 0
    there, elsewhere = (answers.loc[:, part].mean(axis=None) for part in (light, ~light))
    assert said(result)[0].startswith(
        f"Reteach Light first: the class got {there:.0%} of the marks there, and {elsewhere:.0%} on"
    )
    assert result.focus.query("named")[["concept", "beside"]].to_numpy().tolist() == [
        ["Light", "concepts"]
    ]


def test_without_one_the_page_leads_with_the_questions_that_cost_most():
    items, answers = sat(seed=1)
    result = rldm.diagnose(items, answers)
    hardest = answers.mean().sort_values(kind="stable")
    lost, verdict, *_ = said(result)
    assert lost.startswith(f"The class lost most on {hardest.index[0]} ({hardest.iloc[0]:.0%} ")
    assert verdict.startswith("No concept stands out")
    assert not result.focus["named"].any()
    report = cohort_report(result.view, result.view, result.view.by_name)
    assert report.plan_reason.endswith(f"as the class lost most on {hardest.index[0]}.")


def test_a_concept_is_not_blamed_for_having_the_harder_levels():
    items, answers = sat(seed=1)
    easy_light = items.index[items["Light"] == 2][1:]
    kept = items.drop(easy_light)
    assert not rldm.diagnose(kept, answers[kept.index]).focus["named"].any()


def test_a_concepts_chance_is_that_of_every_way_to_deal_it():
    success = np.array([0.2, 0.35, 0.5, 0.9, 0.62, 0.71, 0.44, 0.83])
    uses = np.isin(range(8), [0, 2, 4])
    questions = Questions(np.column_stack([uses, ~uses]), np.ones(8, int), np.zeros(8, int))
    sums = np.array([success[[*each]].sum() for each in combinations(range(8), 3)])
    exact = (1 + np.sign((sums - success[uses].sum()).round(9)).mean()) / 2
    found = compare_concepts(np.tile(success, (10, 1)), questions)
    assert found.chance == pytest.approx([exact, 1 - exact], abs=0.03)


def test_other_classes_are_the_yardstick_and_a_pack_keeps_it():
    items, answers = sat(84, behind=1.5)
    result, light = rldm.diagnose(items, in_classes(answers)), items["Light"] > 0
    ours, theirs = (part.loc[:, light].mean(axis=None) for part in (answers[:28], answers[28:]))
    marks = f"{ours:.0%} of the marks there, and the other classes {theirs:.0%}."
    assert said(result, "7A")[0].startswith(f"Reteach Light first: the class got {marks}")
    assert any(line.startswith(f"7A is behind on Light: it got {marks}") for line in said(result))
    named = result.focus.query("named and beside == 'classes'")
    assert named[["class", "concept"]].to_numpy().tolist() == [["7A", "Light"]]
    pack = for_cohort(result.view, range(28))
    alone = TeacherView(pack, diagnose(pack))
    assert headlines(alone, alone.by_name)[0].startswith("Reteach Light first")


def test_hard_questions_count_against_no_class_that_has_last_years_to_go_by():
    items, last_year = sat(200, seed=2)
    _, answers = sat(seed=3)
    for each in last_year, answers:
        each.loc[:, items["Heat"] > 0] *= np.random.default_rng(0).random((len(each), 8)) < 0.6
    known = rldm.diagnose(items, last_year).calibration
    usual = rldm.diagnose(items, answers, calibration=known).focus
    assert not usual.query("beside == 'classes'")["named"].any()
    answers.loc[:, items["Sound"] > 0] *= np.random.default_rng(1).random((28, 8)) < 0.5
    behind = rldm.diagnose(items, answers, calibration=known).focus
    assert behind.query("named and beside == 'classes'")["concept"].tolist() == ["Sound"]


def test_a_bottom_set_is_not_behind_on_everything():
    sets, named = np.arange(84) // 28, []
    for seed in range(60):
        items, answers = sat(84, ability=sets - 1.0, seed=seed)
        luck = compare_classes(answers.to_numpy("f"), items.to_numpy() > 0, sets, 0.07)
        named.append(luck[0].min() < 0.07 / 3)
    assert np.mean(named) < 0.15


def test_a_gap_that_the_latest_quiz_has_closed_is_no_longer_named():
    (early, before), (late, after) = sat(behind=2.5), sat(questions=12, seed=5, start=24)
    items, day = pd.concat([early, late]), datetime.date(2026, 9, 7)
    assert rldm.diagnose(items, {day: before}).focus["named"].any()
    later = rldm.diagnose(items, {day: before, day + datetime.timedelta(7): after})
    assert not later.focus["named"].any()


def test_the_boards_summary_ranks_no_concept_but_on_evidence():
    pages = []
    for behind in 0, 2:
        view = rldm.diagnose(*sat(behind=behind, seed=1)).view
        pages.append(pdf_pages(ReportWriter(view).summary_pdf())[0])
    assert "No concept stands out" in pages[0]
    assert "Marks are lowest in Light" in pages[1]
    assert all(page.index("Heat") < page.rindex("Light") < page.index("Sound") for page in pages)


@needs_shared
def test_real_classes_are_seldom_told_of_a_concept_that_does_not_differ():
    rng = np.random.default_rng(0)
    drawn = real.classes(data_set("timss11_aut"), 28, 40, seed=0)
    named = [focus.rldm_alone(focus.dealt(items, rng), answers) for items, answers in drawn]
    assert np.mean([each is not None for each in named]) <= 0.3


def test_one_classs_gap_is_not_put_to_the_whole_year():
    items, answers = sat(84, behind=4)
    result = rldm.diagnose(items, in_classes(answers))
    assert said(result)[0].startswith("7A is behind on Light")
    assert "No concept stands out" in pdf_pages(ReportWriter(result.view).summary_pdf())[0]


def test_a_tiny_class_is_told_that_nothing_was_compared():
    items, answers = sat(4, behind=4)
    assert "too few learners" in said(rldm.diagnose(items, answers))[1]
