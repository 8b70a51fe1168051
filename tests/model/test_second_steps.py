"""What a course says after one more small thing is added to it."""

import datetime
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rldm
from benchmarks.courses import as_files
from benchmarks.unlike import three_pl
from rldm.analysis.items.flags import find_flags
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.changes.quizzes import with_follow_up
from rldm.model.changes.tagging import tagged
from rldm.model.diagnosing import diagnose
from rldm.model.responses import Responses
from rldm.sentences.answers import next_stage
from rldm.sentences.cohort import headlines
from rldm.sentences.course import basis, scope
from rldm.simulation.courses import Term, draw_course
from rldm.storage.copies import for_cohort
from tests.support import ROOT, SAMPLE

DAY, WEEK = datetime.date(2026, 9, 7), datetime.timedelta(weeks=1)


def shares(result):
    return result.view.share_reached(result.view.by_name)


@pytest.mark.parametrize("question", ["Q01", "Q02"])
def test_one_easy_question_moves_next_to_nothing(question):
    files = (ROOT / "sample_data" / f"maths_week_{week}.csv" for week in range(1, 7))
    weeks = {DAY + at * WEEK: pd.read_csv(path) for at, path in enumerate(files)}
    warm_up = weeks[DAY].iloc[:, :3].assign(**{question: 1})
    six, seven = (
        rldm.diagnose(SAMPLE[0], weeks | more) for more in ({}, {DAY + 6 * WEEK: warm_up})
    )
    assert shares(seven) == pytest.approx(shares(six), abs=0.05)
    assert (seven.view.verdict != six.view.verdict).sum() <= 5


@pytest.mark.parametrize("days", [2, 60])
@pytest.mark.parametrize("seed", range(3))
def test_a_resit_that_only_corrects_answers_raises_the_class(seed, days):
    items, answers, _ = three_pl(rng := np.random.default_rng(seed), 0.7, (1, 2, 3, 4))
    resit = answers.mask(rng.random(answers.shape) < 0.25, 1)
    both = rldm.diagnose(items, {DAY: answers, DAY + datetime.timedelta(days): resit})
    assert (shares(both) > shares(rldm.diagnose(items, answers))).all()


def test_answers_given_afresh_to_the_same_questions_both_count():
    items, quizzes = as_files(draw_course(Term(quizzes=2, questions=24, again=24, absent=0), 0))
    assert (rldm.diagnose(items, quizzes).diagnosis.problem.answers >= 0).sum() == 28 * 72


@pytest.mark.parametrize("has_classes", [True, False])
def test_classes_that_sit_a_day_apart_have_missed_nothing(has_classes):
    items, quizzes = as_files(draw_course(Term(56, quizzes=3, absent=0), 0))
    days = {}
    for date, quiz in quizzes.items():
        named = quiz.assign(**{"class": ["7A"] * 28 + ["7B"] * 28}) if has_classes else quiz
        present = named.drop(["L00001", "L00002", "L00040"]) if date == max(quizzes) else named
        days |= {date: present[:"L00027"], date + datetime.timedelta(1): present["L00028":]}
    view = rldm.diagnose(items, days).view
    assert headlines(view, view.by_name)[-1].endswith("earlier ones: L00001, L00002 and L00040.")
    assert len(view.occasions) == 3
    pack = for_cohort(view, range(28, 56))
    np.testing.assert_allclose(diagnose(pack).reached, view.diagnosis.reached[28:], atol=1e-3)


def test_a_class_that_has_yet_to_sit_the_quiz_has_not_missed_it():
    items, quizzes = as_files(draw_course(Term(56, quizzes=2, absent=0), 0))
    first, second = (
        quiz.assign(**{"class": ["7A"] * 28 + ["7B"] * 28}) for quiz in quizzes.values()
    )
    view = rldm.diagnose(items, {DAY: first, DAY + WEEK: second[1:28]}).view
    assert headlines(view, view.by_name)[-1].startswith("L00000 missed the last quiz")


def test_a_follow_up_casts_no_doubt_on_a_key_and_dates_the_report():
    items, answers, _ = three_pl(np.random.default_rng(1), 0.7, (1, 2, 3, 4))
    spares = items.rename(index="X{}".format)
    first = rldm.diagnose(pd.concat([items, spares]), {DAY: answers})
    weakest = first.assessment.roster.only(np.argsort(answers.sum(axis=1).to_numpy())[:14])
    right = Responses.of_shares(weakest, spares.index, np.ones((14, len(spares))))
    course = with_follow_up(first.assessment, right, DAY + datetime.timedelta(3))
    view = TeacherView(course, diagnose(course))
    assert find_flags(view.diagnosis) == find_flags(first.diagnosis)
    assert scope(view) == "as of 10 September 2026"
    assert basis(view).startswith("This rests on 2 quizzes")


def test_questions_with_concepts_alone_stay_until_they_have_their_levels():
    items, quizzes = as_files(draw_course(Term(quizzes=2), 0))
    plain = rldm.diagnose(items.clip(upper=1), quizzes)
    course = plain.assessment
    for clicked in items.index[10:11], items.index[10:]:
        course = replace(course, bank=tagged(course.bank, clicked, None, 3))
        np.testing.assert_array_equal(diagnose(course).reached, plain.diagnosis.reached)
    assert next_stage(course).startswith(
        "10 questions still need their levels. Until then, results"
    )
    whole = diagnose(replace(course, bank=tagged(course.bank, items.index[:10], None, 2)))
    assert (len(whole.bank), set(whole.required.flat)) == (20, {0, 2, 3})


@pytest.mark.parametrize(("resitters", "most"), [(6, 0.1), (28, 0.15)])
def test_one_classs_gain_in_a_resit_is_not_handed_to_the_others(resitters, most):
    others, changes = np.arange(28, 84), []
    for rng in map(np.random.default_rng, range(4)):
        items, answers, _ = three_pl(rng, 0.7, (1, 2, 3, 4), 84)
        named = answers.assign(**{"class": np.repeat(["7A", "7B", "7C"], 28)})
        resit = named[:resitters].copy()
        resit[items.index] = 1 * (rng.random((resitters, len(items))) < 0.85)
        before = rldm.diagnose(items, named).view
        after = rldm.diagnose(items, {DAY: named, DAY + WEEK: resit}).view
        changes.append(after.share_reached(others) - before.share_reached(others))
    assert np.abs(changes).mean() < most
    pack = for_cohort(after, others[:28].tolist())
    np.testing.assert_allclose(diagnose(pack).reached, after.diagnosis.reached[28:56], atol=1e-3)
