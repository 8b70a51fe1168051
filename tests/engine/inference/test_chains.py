"""A course's passes against sums over every path of standings, and against the closed form."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rldm.engine.inference.grid import Beliefs
from rldm.engine.inference.weights import Evidence
from rldm.engine.models import drift
from rldm.engine.models.ladder_prior import LadderPrior
from rldm.engine.models.motion import Moving
from rldm.engine.models.needs import Needs
from rldm.engine.models.schedule import Schedule
from rldm.engine.models.standings import STANDING_PRIOR, STANDINGS
from rldm.engine.patterns import Patterns

ITEM, OCCASION = np.array([0, 1, 2, 3, 0, 4, 5]), np.array([0, 0, 1, 1, 2, 2, 2])
LEARNERS = 6


def case(seed, required):
    rng, needs = np.random.default_rng(seed), Needs(np.array(required))
    schedule = Schedule(needs, ITEM, OCCASION, np.array([0, 2.0, 9.0]), 1 + seed % 3 != OCCASION)
    prior = Moving(LadderPrior(needs, np.full(6, np.nan), np.ones(6), 6), schedule, True)
    x = prior.start[:, None] + rng.normal(0, 0.3, (len(prior.start), 1))
    right, asked = rng.integers(0, 2, (7, LEARNERS)), rng.random((7, LEARNERS)) < 0.8
    counts = ((asked * each).astype(np.float32) for each in (right, 1 - right))
    return prior, x, Patterns(*counts, np.ones(LEARNERS))


def beliefs(prior, x, patterns):
    ladder = prior.ladder(x)
    return Beliefs(ladder, Evidence.of(patterns, ladder.worth), 6)


@pytest.mark.parametrize("weeks", [0.1, 1, 30])
def test_a_standing_keeps_the_class_spread_and_forgets_at_the_stated_rate(weeks):
    ((steps,),) = drift.transitions(drift.decay(np.array([0.2]), np.array([weeks])))
    np.testing.assert_allclose(STANDING_PRIOR @ steps, STANDING_PRIOR, atol=1e-6)
    kept = (STANDING_PRIOR * STANDINGS) @ steps @ STANDINGS / (STANDING_PRIOR @ STANDINGS**2)
    assert -np.log(kept) == pytest.approx(0.2**2 * weeks / 2, rel=0.03)


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_the_passes_equal_a_sum_over_every_path(seed):
    prior, x, patterns = case(seed, [[1], [2], [3], [2], [4], [1]])
    found = beliefs(prior, x, patterns)
    chance = found.ladder.chance(np.tile(STANDINGS, (3, 1)))[:, 0]
    first, second = (each[0] for each in np.concatenate(found.ladder.transitions))
    logs = np.log(chance)[..., None] * patterns.right[:, None]
    logs += np.log(1 - chance)[..., None] * patterns.wrong[:, None]
    own = [np.exp(logs[at == OCCASION].sum(axis=0)) for at in range(3)]
    paths = np.einsum("a,ab,bc,al,bl,cl->abcl", STANDING_PRIOR, first, second, *own)
    np.testing.assert_allclose(found.loglik[0], np.log(paths.sum(axis=(0, 1, 2))), atol=0.005)
    for node, others in enumerate([(1, 2), (0, 2), (0, 1)]):
        expected = paths.sum(axis=others) / paths.sum(axis=(0, 1, 2))
        np.testing.assert_allclose(found.posterior[node, 0], expected, atol=0.004)


@pytest.mark.parametrize(("both", "within"), [(0, 0.01), (2, 0.15)])
def test_the_scores_are_the_slopes_of_the_likelihood_and_of_the_prior(both, within):
    prior, x, patterns = case(1, [[1, 0], [0, 2], [3, 0], [2, 0], [both, 4], [1, 0]])
    found, nudges = beliefs(prior, x, patterns), 0.01 * np.eye(len(x))[:, :, None]
    up, down = (
        [beliefs(prior, x + way * d, patterns).loglik.sum() for d in nudges] for way in (1, -1)
    )
    gradient = prior.chain(x, found.ladder, found.scores()).sum(axis=(1, 2))
    np.testing.assert_allclose(gradient, np.subtract(up, down) / 0.02, atol=within)
    slopes = [(prior.log_density(x + d)[0] - prior.log_density(x - d)[0]) / 0.02 for d in nudges]
    np.testing.assert_allclose(prior.log_density(x)[1], slopes, atol=0.01)
