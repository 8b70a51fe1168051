from dataclasses import replace

import numpy as np
import pytest

import rldm
from rldm.model.changes import concepts, editing
from rldm.model.diagnosing import diagnose
from rldm.model.quiz import Judgement
from rldm.model.scale import SCALES
from rldm.model.scoring import score


def test_an_untouched_table_is_the_same_bank(sample):
    bank = sample.course.bank
    assert editing.same_bank(editing.from_frame(editing.to_frame(bank), bank), bank)


def test_results_follow_a_renamed_question(sample):
    test, frame = sample.course, editing.to_frame(sample.course.bank)
    frame.loc[0, "question"] = "First"
    renamed = editing.with_bank(test, editing.from_frame(frame, test.bank), {"Q01": "First"})
    np.testing.assert_array_equal(
        score(renamed.bank, renamed.quizzes[0].responses).answers, sample.diagnosis.answers
    )


def test_targets_follow_a_renamed_concept(sample):
    renamed = concepts.with_concept_renamed(
        replace(sample.course, targets={"Fractions": 2}), "Fractions", "Parts"
    )
    assert (renamed.targets, renamed.bank.concepts[2]) == ({"Parts": 2}, "Parts")


def test_a_shorter_scale_never_lowers_tags_by_itself(sample):
    with pytest.raises(rldm.RldmError, match="no level 4"):
        editing.with_scale(sample.course.bank, SCALES["timss"])


def test_levels_and_a_calibration_follow_a_renamed_concept(sample):
    test, who = (
        replace(sample.course, calibration=sample.diagnosis.calibration()),
        sample.roster.ids[0],
    )
    renamed = concepts.with_concept_renamed(
        test.judged(who, "Fractions", Judgement(2)), "Fractions", "Parts"
    )
    assert diagnose(renamed).calibrated
    assert list(renamed.judgements) == [(who, "Parts")]
