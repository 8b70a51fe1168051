import numpy as np
import pytest

import rldm
from tests.support import simulated


@pytest.mark.parametrize("method", ["standard", "pa-dina"])
def test_fit_is_close_until_two_items_copy_each_other(method):
    items, responses = simulated(learners=2000, items=16, concepts=2)
    sound = rldm.model_fit(rldm.diagnose(items, responses, method).diagnosis)
    assert sound.pairs.empty
    assert sound.srmsr == pytest.approx(sound.by_chance, rel=0.3)
    np.testing.assert_allclose(sound.items["observed"], sound.items["predicted"], atol=0.02)
    responses.iloc[::3, 1] = responses.iloc[::3, 0]
    spoilt = rldm.model_fit(rldm.diagnose(items, responses, method).diagnosis)
    assert spoilt.pairs.iloc[0, :2].tolist() == ["Q001", "Q002"]


def test_dependent_pairs_are_in_the_verdict():
    items, answers = simulated(learners=300, items=40)
    answers[items.index[1]] = answers[items.index[0]]
    found = rldm.model_fit(rldm.diagnose(items, answers).diagnosis)
    assert "1 pair of items depends on each other" in found.verdict
