from dataclasses import replace

import numpy as np
import pytest

import rldm
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.changes.corrections import with_mark
from rldm.model.changes.quizzes import with_follow_up
from rldm.model.diagnosing import diagnose
from rldm.reports.learner import answers_behind
from tests.support import BANK, added, marks, text

HEAD = "learner,Q1,Q2,Q3\n"
CLASS = "id,name,class,Q1,Q3\n1,Sam Lee,7A,1,0\n2,Sam Lee,7B,0,0\n3,Cy Moss,7B,1,1\n4,Di Reed,7A,,"


def test_a_corrected_file_does_exactly_what_is_said_and_loses_nothing():
    course = added(BANK, CLASS, 7)[0].commented("2", "The other Sam").commented("3", "Late")
    course, lines = added(
        course,
        "id,name,Q1,Q3\n1,Sam Lee,1,1\n2,Sam Lee,0,\n4,Di Reed,0,1\n5,Eve Ash,1,1",
        7,
        quiz=1,
    )
    assert lines[-6:] == [
        'It belongs to "results", dated 7 September 2026.',
        "Sam Lee (1): Q3 from 0 to 1.",
        "Sat it late: Di Reed.",
        "Not in this file, and keep their marks: Cy Moss.",
        "Have empty cells in it, and keep those marks: Sam Lee (2).",
        "New to the course: Eve Ash.",
    ]
    assert marks(course) == {"1": "11", "2": "00", "3": "11", "4": "01", "5": "11"}
    assert course.roster.cohorts == ("7A", "7B", "7B", "7A", "")
    assert course.comments == {"2": "The other Sam", "3": "Late"}


def test_an_absent_learners_late_answer_makes_nothing_else_wrong():
    course = added(BANK, HEAD + "a,1,0,\nb,,,", 7, blanks="wrong")[0]
    assert marks(added(course, "learner,Q1\nb,1", quiz=1)[0]) == {"a": "100", "b": "1.."}


@pytest.mark.parametrize(("key_from", "expected"), [("file", "111"), ("bank", "011")])
def test_a_late_sitter_is_marked_by_the_quizs_key(key_from, expected):
    course = added(BANK, HEAD + "Key,A,AC,D\na,A,AC,D", 7, key_from=key_from)[0]
    assert marks(added(course, HEAD + "b,A,AC,D")[0]) == {"a": expected, "b": expected}


def test_a_mended_key_also_marks_those_whom_the_new_file_lacks():
    course = added(BANK, HEAD + "Key,A,AC,D\na,B,AC,D\nlate,B,AC,D", 7)[0]
    course, lines = added(course, HEAD + "Key,B,AC,D\na,B,AC,D", quiz=1)
    assert marks(course) == {"a": "111", "late": "111"}
    assert "late: Q1 from 0 to 1." in lines


def test_a_mark_corrected_by_hand_outlasts_the_same_export_but_not_a_changed_one():
    course = with_mark(added(BANK, HEAD + "a,0,2,1\nb,0,0,0", 7)[0], 0, "a", "Q2", 1)
    assert diagnose(course).shares[0].tolist() == [0, 0.5, 1]
    again, lines = added(course, HEAD + "a,0,2,1\nb,0,0,0\nc,1,2,1", 7)
    assert (diagnose(again).shares[0, 1], "No mark changes." in lines) == (0.5, True)
    again, lines = added(course, HEAD + "a,0,0,1\nb,0,2,0", quiz=1)
    assert (diagnose(again).shares[0, 1], "a: Q2 from 1 to 0." in lines) == (0, True)
    assert marks(with_mark(course, 0, "b", "Q1", None))["b"] == ".00"
    with pytest.raises(rldm.RldmError, match="from 0 to 2"):
        with_mark(course, 0, "a", "Q2", 3)


def test_a_follow_up_shows_as_unanswered_for_nobody_else_and_moves_nobody_else(sample):
    course = replace(sample.course, calibration=sample.diagnosis.calibration())
    spare = rldm.check(course.bank, text(f"learner,X01\n{sample.roster.ids[0]},1")).responses
    course = with_follow_up(course, spare, None)
    view = TeacherView(course, diagnose(course))
    np.testing.assert_allclose(
        view.diagnosis.on_floors[1:], sample.diagnosis.on_floors[1:], atol=1e-6
    )
    shown = [
        [each.item for _, own in answers_behind(view, row, 0) for each in own] for row in (0, 1)
    ]
    assert ["X01" in own for own in shown] == [True, False]
