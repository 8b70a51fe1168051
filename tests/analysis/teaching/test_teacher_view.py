from dataclasses import replace

import numpy as np
import pytest

from rldm.analysis.teaching.next_steps import groups
from rldm.analysis.teaching.verdicts import Verdict
from rldm.model.quiz import Judgement
from rldm.sentences.cohort import headlines
from rldm.sentences.learner import level_sentence, quiz_sentence
from tests.support import simulated, view_of


def test_the_spread_counts_only_those_who_sat_and_no_untested_level(sample):
    spread = sample.spread(sample.by_name, 0)
    assert spread.sum() == pytest.approx(27)
    assert spread[5:].tolist() == [0, 0]
    assert sample.share_reached(sample.by_name)[0] == pytest.approx(spread[3:].sum() / 27)


def test_a_target_is_always_a_tested_level(sample):
    wishes = replace(sample.course, targets={"Fractions": 2, "Measurement": 6})
    assert replace(sample, course=wishes).targets.tolist() == [3, 3, 2, 3]


def test_headlines_name_what_to_reteach(sample):
    lines = headlines(sample, sample.by_name)
    assert lines[0].startswith("Reteach Fractions first")
    assert lines[-1] == f"{sample.labels[17]} answered nothing, and has no result."


def test_the_teacher_has_the_last_word_and_the_model_stays_beside_it(sample):
    row = int(np.argmax(sample.verdict[:, 2] == Verdict.NOT_YET))
    view = replace(
        sample,
        course=sample.course.judged(sample.roster.ids[row], "Fractions", Judgement(4)),
    )
    assert (view.verdict[row, 2], level_sentence(view, row, 2)) == (
        Verdict.REACHED,
        "Analyze (teacher's judgement)",
    )
    assert quiz_sentence(view, row, 2) == level_sentence(sample, row, 2)
    assert row in groups(view, view.by_name, 2)[-1].learners


def test_hidden_names_do_not_follow_the_register(sample):
    labels = replace(sample, hide_names=True).labels
    assert sorted(labels) == [f"Learner {number:02}" for number in range(1, 29)] != list(labels)


def test_without_apply_the_target_is_the_level_below_it():
    assert view_of(*simulated(levels=(2, 4), mixed=0)).targets.tolist() == [2] * 4
