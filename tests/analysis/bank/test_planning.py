import numpy as np
import pytest

import rldm
from benchmarks.staff import simulated_accuracy
from rldm.model.assumed import assumed
from tests.support import bank, simulated


def test_one_questions_accuracy_has_a_closed_form():
    # Half the class is past the threshold, and a normal ogive of spread s agrees with that side
    # with the orthant probability 1/2 + arcsin(1 / sqrt(1 + s²)) / π.
    items = rldm.read_bank(bank("item,A\nQ1,1"))
    ladder = assumed(items).parameters
    agreement = 0.5 + np.arcsin(1 / np.hypot(1, 1.7 / ladder.slope.item())) / np.pi
    expected = 0.5 + (ladder.ceiling - ladder.floor).item() * (agreement - 0.5)
    assert rldm.outlook(items).concepts["accuracy"][0] == pytest.approx(expected, abs=0.01)


def test_planned_accuracy_is_that_of_a_fresh_simulation():
    items = rldm.read_bank(simulated(items=16, concepts=3)[0])
    planned = rldm.outlook(items, highest=5).concepts["accuracy"]
    np.testing.assert_allclose(planned, simulated_accuracy(items.required, 5, seed=0), atol=0.03)


def test_a_concept_never_tested_alone_is_named():
    (sentence,) = rldm.entangled(rldm.read_bank(bank("item,A,B\nQ1,2,0\nQ2,3,1\nQ3,1,2")))
    assert sentence.startswith("B is only ever tested together with A")
