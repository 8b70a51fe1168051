from itertools import product

import numpy as np
import pytest

from rldm.model.assumed import USUAL_WIDTH
from rldm.model.course import Course
from rldm.model.diagnosing import diagnose
from rldm.model.responses import Responses, Roster
from rldm.samples import short_quiz
from rldm.ui.try_it import USUAL_NOISE, invented_class


@pytest.mark.parametrize("width", [0, USUAL_WIDTH])
def test_noisier_questions_raise_no_level(width):
    bank, right_by_level = short_quiz(), list(product(range(3), repeat=4))
    answers = [[at < right for right in each for at in (0, 1)] * 3 for each in right_by_level]
    responses = Responses.scored(
        Roster.of([*map(str, right_by_level)]), bank.ids, np.array(answers, np.int8)
    )
    usual, noisy = (
        diagnose(
            Course.of_test(bank, responses, calibration=invented_class(bank, rate, rate, width))
        ).level
        for rate in (USUAL_NOISE / 100, 0.3)
    )
    assert (noisy <= usual).all()
    flawless_to = [right_by_level.index((2,) * level + (0,) * (4 - level)) for level in range(5)]
    assert usual[flawless_to, 0].tolist() == [0, 1, 2, 3, 4]
