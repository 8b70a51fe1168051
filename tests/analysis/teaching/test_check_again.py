import numpy as np

from rldm.analysis.teaching.check_again import misfits
from tests.support import simulated, view_of


def test_hard_right_and_easy_wrong_fits_no_profile():
    items, responses = simulated(learners=60, items=30, mixed=0, noise=(0.05, 0.15))
    responses.iloc[5] = (items.max(axis=1) > 3).astype(np.int8)
    view = view_of(items, responses)
    found = [each.learner for each in misfits(view, view.by_name)]
    assert 5 in found
    assert len(found) < 5


def test_a_learner_who_gets_only_the_hard_questions_right_is_a_misfit():
    items, responses = simulated(learners=200, items=40, mixed=0, noise=(0.05, 0.2))
    responses.iloc[0] = (items.max(axis=1) >= 4).astype(np.int8)
    view = view_of(items, responses)
    found = [each.learner for each in misfits(view, np.arange(200))]
    assert found[0] == 0
    assert len(found) < 6
