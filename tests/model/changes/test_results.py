from dataclasses import replace

import numpy as np
import pytest

import rldm
from rldm.model.changes.results import extended
from rldm.model.diagnosis import diagnose
from rldm.model.scoring import score
from tests.support import (
    bank,
    text,
)


def test_a_calibrated_test_can_keep_answers_to_spare_questions(sample):
    test = replace(sample.course, calibration=sample.diagnosis.calibration())
    spare = rldm.check(test.bank, text(f"learner,X01\n{sample.roster.ids[0]},1")).responses
    np.testing.assert_allclose(
        diagnose(extended(test, spare)).on_floors[1:], sample.diagnosis.on_floors[1:], atol=1e-6
    )


HEAD = "learner,Q1,Q2,Q3\n"


def test_late_sitters_and_follow_ups_are_added_and_nothing_is_lost():
    old = rldm.check(bank(), text("learner,class,Q1,Q2\na,7A,1,\nb,7A,,"))
    new = rldm.check(bank(), text(HEAD + "c,1,1,1\nb,0,1,\na,0,0,1"))
    both = extended(old.course(), new.responses).responses
    assert (both.roster.ids, set(both.roster.cohorts)) == (("a", "b", "c"), {"7A"})
    assert score(old.bank, both).answers.tolist() == [[1, 0, 1], [0, 1, -1], [1, 1, 1]]


def added(old, new, **choices):
    test = extended(
        rldm.check(bank(), text(old), **choices).course(),
        rldm.check(bank(), text(new)).responses,
    )
    return dict(
        zip(
            test.responses.roster.ids,
            score(test.bank, test.responses).answers.tolist(),
            strict=True,
        )
    )


def test_an_absent_learners_late_answer_makes_nothing_else_wrong():
    assert added(HEAD + "a,1,0,\nb,,,", "learner,Q1\nb,1", blanks="wrong") == {
        "a": [1, 0, 0],
        "b": [1, -1, -1],
    }


def test_added_results_never_merge_two_children():
    assert len(added("name,class,Q1,Q2\nAna,4A,1,", "name,class,Q1,Q2\nAna,4B,0,0")) == 2
    assert len(added("Q1,Q2\n1,\n1,0\n0,0", "Q1,Q2\n0,0\n1,1\n0,1")) == 6
    with pytest.raises(rldm.RldmError, match="May Lee here, but Amy Lee"):
        added("id,name,Q1\n1,Amy Lee,1", "id,name,Q1\n1,May Lee,1")


@pytest.mark.parametrize(("key_from", "first"), [("file", 1), ("bank", 0)])
def test_a_late_sitter_is_marked_by_the_tests_key(key_from, first):
    found = added(HEAD + "Key,A,AC,D\na,A,AC,D", HEAD + "b,A,AC,D", key_from=key_from)
    assert found == {"a": [first, 1, 1], "b": [first, 1, 1]}
