import numpy as np
import pytest

import rldm
from rldm.engine.arrays import EMPTY
from rldm.model.bank import Item
from rldm.model.marking import is_right
from rldm.model.scoring import mostly_right
from tests.support import bank, scored, text

HEAD = "learner,Q1,Q2,Q3\n"
NO_POINTS = "item,A\nQ1,1\nQ2,2\nQ3,3\n"


def notes(results, **choices):
    return " ".join(rldm.check(bank(), text(results), **choices).scored.notes)


def test_only_full_marks_are_right_unless_a_pass_mark_is_set():
    results = HEAD + "a,1,2,0.5\nb,0,1,1"
    assert scored(results) == {"a": "110", "b": "001"}
    assert scored(results, pass_mark=0.5) == {"a": "111", "b": "011"}


def test_full_marks_never_come_from_the_highest_mark_seen():
    assert scored(HEAD + "a,1,1.5,1") == {"a": "101"}
    assert scored(HEAD + "a,4,3,1", NO_POINTS, full_marks=4) == {"a": "100"}


def test_the_files_full_marks_beat_the_banks():
    assert scored("learner,Q1 (3 marks),Q2 /1\na,1,1") == {"a": "01"}


def test_a_file_of_only_0_and_1_is_already_scored():
    assert scored(HEAD + "a,1,1,0") == {"a": "110"}


def test_blanks_can_count_as_wrong_but_the_absent_stay_absent():
    assert scored(HEAD + "a,1,,excused\nb,,,", blanks="wrong") == {"a": "10.", "b": "..."}


def test_odd_marks_are_pointed_out():
    assert "Q1 is out of 1, but has 1 mark of up to 11 (b)" in notes(HEAD + "a,1,2,1\nb,11,0,0")
    assert "below 0" in notes(HEAD + "a,1,2,-99")


def test_disagreeing_keys_are_reported_and_either_can_win():
    results = HEAD + "Key,A,AC,D\na,A,AC,D\nb,B,A,C"
    assert 'Q1 disagree: "A" in the file and "B" in the bank' in notes(results)
    assert scored(results) == {"a": "111", "b": "000"}
    assert scored(results, key_from="bank") == {"a": "011", "b": "100"}


def test_letter_keys_cannot_mark_words():
    with pytest.raises(rldm.RldmError, match="cannot be compared"):
        scored(HEAD + "a,three quarters,a quarter,the first")


@pytest.mark.parametrize(
    ("answer", "key", "right"),
    [
        ("c, a", "AC", True), ("A", "AC", False), ("b) seven", "B", True), ("0,50", ".5", True),
        ("x; y;", "x;y", True), ("None", "none.", True), ("dab", "bad", False), ("T", "true", True),
        ("1/2", "0.5", False), ("-3", "3", False),
    ],
)  # fmt: skip
def test_answers_match_keys(answer, key, right):
    assert is_right(Item("Q", key=key), answer) is right


def test_a_step_is_attempted_only_after_the_one_before():
    steps = "item,step,points,A\nQ1,1,4,2\nQ1,3,,4\nQ1,4,,5"
    assert scored("learner,Q1\na,0\nb,2\nc,3\nd,4\ne,", steps) == {
        "a": "0..",
        "b": "10.",
        "c": "110",
        "d": "111",
        "e": "...",
    }
    assert scored("learner,Q1 /8\na,5\nb,6", steps) == {"a": "10.", "b": "110"}


def test_a_mark_rounded_by_the_tool_still_reaches_the_pass_mark():
    assert scored("learner,Q1 /0.67,Q2 /0.67\na,0.33,0.32", pass_mark=0.5) == {"a": "10"}


@pytest.mark.parametrize("key_from", ["file", "bank"])
def test_the_best_attempt_is_the_best_under_the_key_in_use(key_from):
    results = HEAD + "Key,A,B,C\na,A,B,C\na,B,AC,D"
    assert scored(results, attempt="best", key_from=key_from) == {"a": "111"}


def test_half_marks_serve_as_a_right_answer():
    assert mostly_right(np.array([0.49, 0.5, np.nan])).tolist() == [0, 1, EMPTY]
