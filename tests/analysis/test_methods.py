from itertools import product

import numpy as np
import pytest

import rldm
from rldm.engine import plan
from rldm.engine.ceiling import ceiling
from tests.support import simulated


def test_methods_are_compared_on_the_same_items():
    items, responses = simulated(learners=60, items=10, concepts=2, levels=(2, 4), mixed=0)
    responses["Q001"] = 1
    found = rldm.compare(items, responses)
    table = found.table.set_index("method")
    assert table["parameters"].to_dict() == {
        "standard": 18 + 5,
        "paper": 18,
        "pa-dina": 18 + 8,
        "dina": 18 + 3,
        "pg-dina": 18 + 8,
    }
    assert table["loglik"]["paper"] == rldm.diagnose(items, responses, "paper").summary["loglik"]
    assert table["heldout_log_loss"].idxmin() in found.verdict
    assert list(found.profile("L000000")) == ["concept", *table.index]


def test_a_method_too_large_does_not_stop_the_others(monkeypatch):
    monkeypatch.setattr(plan, "CLASS_NODES", 100)
    table = rldm.compare(*simulated(items=16)).table.set_index("method")
    assert table["note"][["pa-dina", "pg-dina"]].tolist() == ["too large to run"] * 2
    assert table["loglik"][["standard", "paper", "dina"]].notna().all()


def test_the_ceiling_is_the_best_rule_by_enumeration():
    from scipy.stats import norm

    world = rldm.Protocol(learners=300, items=6, concepts=2).world(0)
    profiles = np.array(list(product(range(7), repeat=2)))
    prior = np.diff([0, *norm(2, 3**0.5).cdf(np.arange(6) + 0.5), 1])[profiles].prod(axis=1)
    chance = world.truth.rates[
        (profiles[:, None] >= world.required).all(axis=2).astype(int), np.arange(6)
    ]
    posterior = prior * np.where(world.answers[:, None] == 1, chance, 1 - chance).prod(axis=2)
    marginals = np.einsum("np,pkl->nkl", posterior, profiles[:, :, None] == np.arange(7))
    whole = (profiles[posterior.argmax(axis=1)] == world.levels).all(axis=1).mean()
    assert ceiling(world) == pytest.approx(
        (whole, (marginals.argmax(axis=2) == world.levels).mean()), abs=0.01
    )


def test_no_method_beats_the_ceiling_and_the_study_is_seeded():
    protocol = rldm.Protocol(learners=1500, items=15, concepts=2, repetitions=2)
    study = rldm.run_study(protocol)
    summary = study.summary.set_index("method")
    assert summary["aamr"].idxmax() == "ceiling"
    assert summary["guess_mae"]["standard"] < 0.03
    assert study.summary.equals(rldm.run_study(protocol).summary)
