import pytest

import rldm
from tests.support import bank, text

RESULTS = "learner,Q1,Q3\ns100,1,0\ns101,0,1"


@pytest.mark.parametrize(
    ("options", "results", "message"),
    [
        ({"scale": "SOLO"}, RESULTS, "cannot be compared"),
        ({}, RESULTS.replace("s1", "t1"), "No learner's id is in both"),
    ],
)
def test_an_earlier_test_that_cannot_be_compared_is_refused(options, results, message):
    earlier = rldm.diagnose(bank(), text(results), **options)
    with pytest.raises(rldm.RldmError, match=message):
        rldm.diagnose(bank(), text(RESULTS), earlier=[earlier])


def test_earlier_tests_are_the_first_quizzes_and_all_their_answers_count():
    earlier = [rldm.diagnose(bank(), text(RESULTS), title=title) for title in "ab"]
    result = rldm.diagnose(bank(), text(RESULTS), earlier=earlier, title="c")
    assert [each.title for each in result.assessment.quizzes] == ["a", "b", "c"]
    assert result.diagnosis.answered_at.sum() == 12
    assert result.history["date"].isna().all()


def test_doubtful_learners_stay_apart_and_are_pointed_out():
    before = rldm.diagnose(bank(), text('id,name,Q1\n1,"Elm, Ana",1\n2,Bo Fern,0\n3,Cy Moss,1'))
    results = text("id,name,Q1\n1,Ana Elm,1\n2,Di Reed,0\n9,Cy Moss,1")
    result = rldm.diagnose(bank(), results, earlier=[before])
    assert result.diagnosis.learners == ("1", "2 (Bo Fern)", "3", "2", "9")
    assert result.growth["learner"].tolist() == ["1"]
    assert "Cy Moss (3) and Cy Moss (9) never sat the same quiz" in str(result.summary["notes"])


def test_rows_without_ids_are_never_matched_between_tests():
    results = text("Q1,Q2,Q3\n1,0,1\n0,0,1\n1,1,0")
    with pytest.raises(rldm.RldmError, match="No learner's id is in both"):
        rldm.diagnose(bank(), results, earlier=[rldm.diagnose(bank(), results)])


def test_a_test_that_another_already_holds_counts_once():
    autumn = rldm.diagnose(bank(), text(RESULTS), title="Autumn")
    winter = rldm.diagnose(bank(), text(RESULTS), title="Winter", earlier=[autumn])
    spring = rldm.diagnose(bank(), text(RESULTS), title="Spring", earlier=[autumn, winter])
    assert [each.title for each in spring.assessment.quizzes] == ["Autumn", "Winter", "Spring"]


@pytest.mark.parametrize("date", ["2026-09-01", "2026-09-07"])
def test_the_order_that_the_user_gives_stands_above_the_files_dates(date):
    earlier = rldm.diagnose(bank(), text(RESULTS, "a 2026-09-07.csv"))
    result = rldm.diagnose(bank(), text(RESULTS, f"b {date}.csv"), earlier=[earlier])
    assert [each.title[0] for each in result.assessment.quizzes] == ["a", "b"]
    assert len(result.view.occasions) == 2
