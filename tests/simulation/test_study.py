from itertools import product

import numpy as np
import pytest
from scipy.stats import norm

import rldm
from rldm.simulation.ceiling import ceiling


def test_the_ceiling_is_the_best_rule_by_enumeration():
    world = rldm.Protocol(learners=300, items=6, concepts=2).world(0)
    profiles = np.array(list(product(range(7), repeat=2)))
    prior = np.diff([0, *norm(2, 3**0.5).cdf(np.arange(6) + 0.5), 1])[profiles].prod(axis=1)
    chance = np.array(world.rates)[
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


def test_ranges_hold_where_every_item_needs_nearly_every_concept():
    study = rldm.run_study(rldm.Protocol(learners=1000, repetitions=2), ["standard"])
    assert study.summary["coverage"][0] > 0.95
