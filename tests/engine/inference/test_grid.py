"""The grid against sums over every combination of standings, and against plain simulation."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from rldm.engine.bands import Bands
from rldm.engine.inference import marginals
from rldm.engine.inference.cavity import held_out_mastery
from rldm.engine.inference.grid import Beliefs
from rldm.engine.inference.points import PointBeliefs, Points
from rldm.engine.inference.weights import Evidence
from rldm.engine.models.cohort_shift import CohortShift
from rldm.engine.models.ladder_prior import LadderPrior
from rldm.engine.models.ladder_rates import mean_rates
from rldm.engine.models.needs import Needs
from rldm.engine.patterns import Patterns
from rldm.progress import silent
from rldm.simulation.worlds import draw_bank

ITEMS, LEARNERS = 8, 10


def case(seed, joint=0, graded=False):
    """A prior on two concepts, a point near its centre, and answers. `joint` items need both."""
    rng = np.random.default_rng(seed)
    required = draw_bank(rng, ITEMS, 2, mixed=0)
    required[:joint] = rng.integers(1, 7, (joint, 2))
    worth = rng.uniform(1, 3, ITEMS) if graded else np.ones(ITEMS)
    prior = LadderPrior(Needs(required), np.full(ITEMS, np.nan), worth, 6)
    x = prior.start[:, None] + rng.normal(0, 0.3, (len(prior.start), 1))
    right = (
        rng.integers(0, 5, (ITEMS, LEARNERS)) / 4
        if graded
        else rng.integers(0, 2, (ITEMS, LEARNERS))
    )
    asked = rng.random(right.shape) < 0.85
    right, wrong = ((asked * each).astype(np.float32) for each in (right, 1 - right))
    return prior, x, Patterns(right, wrong, np.ones(LEARNERS))


def integrated(ladder, patterns):
    """Standings on a fine square, their prior, each item's chance, and each learner's joint."""
    axis = np.linspace(-5, 5, 161)
    standing = np.array([each.ravel() for each in np.meshgrid(axis, axis)])
    correlation = ladder.loading[0] ** 2
    precision = np.linalg.inv([[1, correlation], [correlation, 1]])
    prior = np.exp(-(standing * (precision @ standing)).sum(axis=0) / 2)
    passed = np.ones((ITEMS, len(prior)))
    for item, concept, (position,) in zip(
        ladder.needs.item, ladder.needs.concept, ladder.position, strict=True
    ):
        passed[item] *= expit(1.7 * (standing[concept] - position) / ladder.width)
    chance = ladder.floor + (ladder.ceiling - ladder.floor) * passed
    right, wrong = (each.T * ladder.worth for each in (patterns.right, patterns.wrong))
    prior /= prior.sum()
    return (
        standing,
        prior,
        chance,
        prior * np.exp(right @ np.log(chance) + wrong @ np.log(1 - chance)),
    )


def past(ladder, standing):
    """(concepts, levels from 1, points), with a point on a threshold shared between its sides."""
    return ((standing[:, None] - ladder.threshold) * 16 + 0.5).clip(0, 1)


@settings(max_examples=12)
@pytest.mark.parametrize(("joint", "within"), [(0, 0.015), (1, 0.03), (4, 0.08)])
@given(st.integers(0, 10**6), st.booleans())
def test_posteriors_are_those_of_direct_integration(joint, within, seed, graded):
    prior, x, patterns = case(seed, joint, graded and not joint)
    x[:12] = np.sort(x[:12].reshape(2, 6), axis=1).reshape(12, 1)
    ladder, bands = prior.ladder(x), Bands.cut_by(prior.needs.required)
    standing, _, chance, joint_chance = integrated(ladder, patterns)
    posterior = joint_chance / joint_chance.sum(axis=1, keepdims=True)
    found = marginals.score(ladder, patterns, bands, silent)

    np.testing.assert_allclose(found.loglik, np.log(joint_chance.sum(axis=1)), atol=3 * within)
    np.testing.assert_allclose(
        marginals.predictions(ladder, patterns), posterior @ chance.T, atol=within
    )
    for band in np.flatnonzero(bands.floor):
        reached = posterior @ past(ladder, standing)[bands.concept[band], bands.floor[band] - 1]
        np.testing.assert_allclose(bands.from_band_up(found.bands, band), reached, atol=within)


def test_graded_marks_on_joint_items_come_close():
    prior, x, patterns = case(0, joint=2, graded=True)
    ladder = prior.ladder(x)
    _, _, chance, joint_chance = integrated(ladder, patterns)
    expected = joint_chance @ chance.T / joint_chance.sum(axis=1, keepdims=True)
    assert np.abs(marginals.predictions(ladder, patterns) - expected).mean() < 0.01


@pytest.mark.parametrize("shifted", [False, True], ids=["whole", "class shift"])
@pytest.mark.parametrize(
    ("joint", "graded", "within"), [(0, False, 0.01), (0, True, 0.02), (1, False, 0.05)]
)
def test_scores_are_the_slopes_of_the_log_likelihood(shifted, joint, graded, within):
    prior, x, patterns = case(1, joint, graded)
    if shifted:
        prior = CohortShift(prior.ladder(x))
        x = prior.start[:, None] + 0.2

    def beliefs(x):
        ladder = prior.ladder(x)
        return Beliefs(ladder, Evidence.of(patterns, ladder.worth), 8)

    nudges, found = 0.01 * np.eye(len(x))[:, :, None], beliefs(x)
    slopes = [(beliefs(x + each).loglik - beliefs(x - each).loglik).sum() / 0.02 for each in nudges]
    gradient = prior.chain(x, found.ladder, found.scores()).sum(axis=(1, 2))
    np.testing.assert_allclose(gradient, slopes, atol=within)


def test_points_give_the_integral_and_its_slopes():
    prior, x, patterns = case(4, joint=ITEMS, graded=True)

    def beliefs(x):
        ladder = prior.ladder(x)
        return PointBeliefs(Points(ladder), Evidence.of(patterns, ladder.worth))

    ladder, found = prior.ladder(x), beliefs(x)
    *_, joint_chance = integrated(ladder, patterns)
    np.testing.assert_allclose(found.loglik[0], np.log(joint_chance.sum(axis=1)), atol=0.03)
    nudges = 0.01 * np.eye(len(x))[:, :, None]
    slopes = [(beliefs(x + each).loglik - beliefs(x - each).loglik).sum() / 0.02 for each in nudges]
    for scores in found.scores(), found.total_scores(np.ones((LEARNERS, 1), np.float32)):
        np.testing.assert_allclose(
            prior.chain(x, ladder, scores).sum(axis=(1, 2)), slopes, atol=0.02
        )


def test_the_priors_gradient_is_its_slope():
    prior, x, _ = case(2, joint=3)
    x = x + np.random.default_rng(0).normal(0, 0.5, (len(x), 6))
    nudges = 1e-5 * np.eye(len(x))[:, :, None]
    slopes = [(prior.log_density(x + d)[0] - prior.log_density(x - d)[0]) / 2e-5 for d in nudges]
    np.testing.assert_allclose(prior.log_density(x)[1], slopes, atol=1e-5)


def test_slip_guess_and_held_out_mastery_keep_the_papers_meaning():
    prior, x, patterns = case(3, joint=2)
    ladder = replace(prior.ladder(x), width=np.array([0.8]))
    standing, weight, chance, joint_chance = integrated(ladder, patterns)
    masters, needs = np.ones_like(chance), ladder.needs
    np.multiply.at(masters, needs.item, past(ladder, standing)[needs.concept, needs.level - 1])
    for rate, among in zip(mean_rates(ladder), (1 - masters, masters), strict=True):
        np.testing.assert_allclose(rate, (among * chance) @ weight / (among @ weight), atol=0.01)

    own = (
        chance[:, None] ** patterns.right[..., None]
        * (1 - chance[:, None]) ** patterns.wrong[..., None]
    )
    without = joint_chance / own
    expected = (without * masters[:, None]).sum(axis=2) / without.sum(axis=2)
    np.testing.assert_allclose(held_out_mastery(ladder, patterns), expected.T, atol=0.04)
