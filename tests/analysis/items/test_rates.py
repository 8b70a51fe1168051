import rldm
from tests.support import simulated


def test_slip_and_guess_intervals_narrow_and_hold():
    widths = []
    for learners in 30, 3000:
        items = rldm.diagnose(*simulated(learners=learners, noise=(0.2, 0.2))).items
        assert ((items["slip_low"] <= 0.2) & (items["slip_high"] >= 0.2)).mean() > 0.85
        widths.append((items["guess_high"] - items["guess_low"]).median())
    assert widths[0] > 3 * widths[1]
