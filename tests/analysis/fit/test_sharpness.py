import numpy as np
import pytest

import rldm
from benchmarks.unlike import three_pl
from tests.support import simulated


def test_sharpness_tells_the_papers_steps_from_soft_ones_and_names_a_stray_item():
    items, responses = simulated(learners=600, concepts=2, levels=(2, 3, 4), mixed=0)
    easy = items.index[items.iloc[:, 0] == 2][0]
    items.loc[easy, "Concept 01"] = 4
    sharp = rldm.sharpness(rldm.diagnose(items, responses).diagnosis)
    assert (sharp.kind, sharp.items["item"].tolist()) == ("sharp", [easy])
    assert sharp.items["offset"][0] == pytest.approx(-2 / 1.6, abs=0.25)
    quiz = three_pl(np.random.default_rng(0), 0.9, (1, 2, 3, 4), learners=600)
    soft = rldm.sharpness(rldm.diagnose(quiz.items, quiz.answers).diagnosis)
    assert (soft.kind, soft.low < soft.width < soft.high) == ("soft", True)
    with pytest.raises(rldm.RldmError, match="standard method"):
        rldm.sharpness(rldm.diagnose(items, responses, "paper").diagnosis)
