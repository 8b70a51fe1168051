import numpy as np
import pytest

from rldm.sentences.items import flags
from tests.support import simulated, view_of


@pytest.mark.parametrize(
    ("spoil", "flag"),
    [
        (lambda answers, luck: 1 - answers, "probably the wrong key"),
        (lambda answers, luck: answers | (luck < 0.6), "high guess"),
        (lambda answers, luck: answers & (luck < 0.5), "high slip"),
        (lambda answers, luck: answers | True, "everyone right"),
    ],
)
def test_a_spoilt_item_is_flagged_and_no_other(spoil, flag):
    items, responses = simulated(
        learners=800, items=30, concepts=2, levels=(2, 3, 4), noise=(0.05, 0.2)
    )
    responses["Q001"] = spoil(responses["Q001"], np.random.default_rng(0).random(800)).astype(int)
    assert [(each.item, each.flag) for each in flags(view_of(items, responses).diagnosis)] == [
        ("Q001", flag)
    ]
