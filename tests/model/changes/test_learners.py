import pytest

import rldm
from rldm.model.changes.learners import merged, split
from rldm.model.quiz import Judgement
from tests.support import BANK, added, marks


@pytest.fixture
def twins():
    course = added(BANK, "id,name,Q1\n101,Ana Elm,1\n102,Bo Fern,0", 7)[0]
    course = added(course, "id,name,Q3\n101,Ana Elm,1\n909,Bob Fern,1", 14)[0]
    return (
        course.commented("102", "One")
        .commented("909", "Two")
        .judged("909", "Decimals", Judgement(2))
    )


def test_a_merge_keeps_every_answer_and_word_and_is_remembered(twins):
    course = merged(twins, "102", "909")
    assert (marks(course, 0)["102"], marks(course, 1)["102"]) == ("0", "1")
    assert (course.comments, list(course.judgements)) == (
        {"102": "One\n\nTwo"},
        [("102", "Decimals")],
    )
    assert added(course, "id,name,Q2\n909,Bob Fern,2", 21)[0].roster.names == ("Ana Elm", "Bo Fern")


def test_where_both_answered_the_kept_learners_answer_counts():
    course = added(BANK, "id,Q1,Q3\n101,0,1\n102,1,\n103,0,0", 7)[0]
    assert marks(merged(course, "102", "101")) == {"102": "11", "103": "00"}


def test_a_split_gives_back_the_quiz_and_the_id(twins):
    course = split(merged(twins, "102", "909"), "102", [1], "Bob Fern")
    assert (course.roster, course.known_as) == (twins.roster, {})
    assert marks(course, 1) == marks(twins, 1)
    with pytest.raises(rldm.RldmError, match="not all"):
        split(twins, "101", [0, 1], "Someone")


def test_a_name_that_was_mistyped_once_gives_way():
    course, names = BANK, []
    for day, name in enumerate(["ben", "Ben Oak", "Ben Oak"]):
        rows = f"id,name,Q1\n5001,{name},1\n5002,Ana Elm,0"
        course = added(
            course, rows, 1 + 7 * day, quiz="new", questions="same", doubtful_learners="same"
        )[0]
        names.append(course.roster.names[0])
    assert names == ["ben", "ben", "Ben Oak"]


def test_of_two_merged_learners_levels_the_kept_ones_stands():
    course = added(BANK, "id,Q1\n501,1\n502,0")[0]
    for who, level in ("501", 1), ("502", 3):
        course = course.judged(who, "Fractions", Judgement(level))
    assert merged(course, "501", "502").judgements == {("501", "Fractions"): Judgement(1)}
