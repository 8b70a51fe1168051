import datetime

import numpy as np
import pytest

import rldm
from benchmarks.courses import as_files, diagnosed
from rldm.model.changes.quizzes import with_follow_up
from rldm.model.diagnosing import diagnose
from rldm.model.responses import Responses
from rldm.samples import SAMPLES
from rldm.simulation.courses import Term, draw_course


def test_shared_questions_recover_the_gain_and_many_learners_the_drift():
    term = Term(learners=1500, quizzes=2, questions=24, again=24, gain=0.6, step=0.0, absent=0)
    still = diagnosed(draw_course(term, 1)).diagnosis.fit.motion
    assert still.shift[:, 0].mean() == pytest.approx(-0.6, abs=0.1)
    moving = diagnosed(draw_course(Term(**vars(term) | {"step": 0.7}), 1)).diagnosis.fit.motion
    assert still.drift.mean() < 0.25 < 0.45 < moving.drift.mean()


def test_an_absent_learner_keeps_a_picture_that_grows_less_sure():
    items, quizzes = as_files(draw_course(Term(questions=24, absent=0), 2))
    for date in list(quizzes)[2:]:
        quizzes[date] = quizzes[date].iloc[8:]
    then, now = (
        rldm.diagnose(items, dict([*quizzes.items()][:weeks])).levels.query("learner < 'L00008'")
        for weeks in (2, 6)
    )
    assert now["level"].notna().all()
    assert (then["high"] - then["low"]).mean() < (now["high"] - now["low"]).mean()


def test_nothing_is_said_of_a_date_before_a_learners_first_answer():
    items, quizzes = as_files(draw_course(Term(quizzes=3, absent=0), 3))
    quizzes[min(quizzes)] = quizzes[min(quizzes)].iloc[1:]
    for method in "standard", "dina":
        history = rldm.diagnose(items, quizzes, method).history.query("learner == 'L00000'")
        assert history["level"].isna().tolist() == [True] * 3 + [False] * 6


@pytest.mark.parametrize("method", ["standard", "pa-dina", "dina"])
def test_a_calibration_serves_a_course_that_has_outgrown_it(method):
    items, quizzes = as_files(taught := draw_course(Term(quizzes=3, questions=15), 4))
    known = rldm.diagnose(items, quizzes[min(quizzes)], method).calibration
    found = rldm.diagnose(items, quizzes, calibration=known).diagnosis
    assert found.counted.all()
    assert (
        np.corrcoef(found.reached[:, :, 1:].sum(axis=2).ravel(), taught.ability[-1].ravel())[0, 1]
        > 0.6
    )


@pytest.mark.parametrize("right", [0, 1])
def test_one_learners_check_months_later_leaves_the_class_where_it_was(right):
    course = SAMPLES["weeks"].open()
    old = course.quizzes[0].responses.questions[-2:]
    answers = Responses.of_shares(course.roster.only([0]), old, np.full((1, 2), right))
    later = with_follow_up(course, answers, datetime.date.today() + datetime.timedelta(weeks=12))
    before, after = (diagnose(each).reached[:, :, 3] for each in (course, later))
    np.testing.assert_allclose(after[1:].mean(axis=0), before[1:].mean(axis=0), atol=0.04)
    assert np.sign(after[0, 0] - before[0, 0]) == 2 * right - 1
