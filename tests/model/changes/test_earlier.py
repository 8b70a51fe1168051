import pytest

import rldm
from rldm.model.changes.earlier import moved_earlier, without_earlier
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


def test_earlier_tests_can_be_reordered_and_removed():
    earlier = [rldm.diagnose(bank(), text(RESULTS), title=title) for title in "abc"]
    test = rldm.diagnose(bank(), text(RESULTS), earlier=earlier).assessment
    assert [each.title for each in without_earlier(moved_earlier(test, 2), 0).earlier] == ["c", "b"]
