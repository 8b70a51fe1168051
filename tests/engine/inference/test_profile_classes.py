"""The engine against the paper's own computation, over all 7^K profiles."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from rldm.engine import levels
from rldm.engine.fit import fit
from rldm.engine.methods import PA_DINA, PAPER, PG_DINA
from rldm.engine.models.sharp import NODES, sharp_ladder
from rldm.engine.records import Dina, Problem, Rates


@st.composite
def problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    concepts, items, learners = (
        draw(st.integers(1, 3)),
        draw(st.integers(3, 8)),
        draw(st.integers(1, 12)),
    )
    required = rng.integers(1, 7, (items, concepts)) * (
        rng.random((items, concepts)) < draw(st.sampled_from([0, 0.4]))
    )
    required[np.arange(items), np.arange(items) % concepts] = rng.integers(1, 7, items)
    answers = rng.choice([1, 0, -1], (learners, items), p=[0.45, 0.35, 0.2])
    answers[0] = rng.integers(0, 2, items)
    return Problem(required.astype(np.int8), answers.astype(np.int8))


def enumerated(problem, rates):
    profiles = np.array(list(product(range(7), repeat=problem.required.shape[1])))
    ideal = (profiles[:, None, :] >= problem.required).all(axis=2)
    chance = np.where(ideal, rates.master, rates.guess)
    answers = problem.answers[:, None, :]
    likelihood = np.where(answers == 1, chance, np.where(answers == 0, 1 - chance, 1)).prod(axis=2)
    return profiles, ideal, chance, likelihood


def marginals(profiles, posterior):
    return np.einsum("np,pkl->nkl", posterior, profiles[:, :, None] == np.arange(7))


@given(problems())
def test_paper_method_equals_enumeration(problem):
    found = fit(problem, PAPER)
    profiles, _, chance, likelihood = enumerated(problem, found.parameters.rates)
    posterior = likelihood / likelihood.sum(axis=1, keepdims=True)
    by_level = marginals(profiles, posterior)

    assert found.loglik == pytest.approx(np.log(likelihood.mean(axis=1)).sum(), abs=1e-8)
    np.testing.assert_allclose(found.bands.spread(found.on_floors()), by_level, atol=1e-9)
    np.testing.assert_allclose(found.predict(), posterior @ chance, atol=1e-6)

    tied = np.log(likelihood) >= np.log(likelihood.max(axis=1, keepdims=True)) - 1e-5
    mean = tied @ profiles / tied.sum(axis=1, keepdims=True)
    np.testing.assert_array_equal(found.levels(), np.floor(mean + 0.5 + 1e-9))

    low, high = levels.interval(found.on_floors(), found.bands)
    for (learner, concept), bottom in np.ndenumerate(low):
        below, cuts = by_level[learner, concept].cumsum(), {0, 7, *problem.required[:, concept]}
        assert bottom == max(cut for cut in cuts if cut <= np.argmax(below > 0.025))
        assert (
            high[learner, concept]
            == min(cut for cut in cuts if cut > np.argmax(below >= 0.975)) - 1
        )


@given(problems())
def test_a_sharp_ladder_equals_enumeration(problem):
    (items, concepts), rng = problem.required.shape, np.random.default_rng(0)
    rates, loading = Rates(*rng.uniform([[0], [0.6]], [[0.4], [1]], (2, items))), 0.7
    thresholds = np.sort(rng.normal(size=(concepts, 7)))
    found = fit(problem, known=sharp_ladder(problem.required, rates, thresholds[:, 1:], loading))
    profiles, _, _, likelihood = enumerated(problem, rates)
    at_node = np.ones((len(profiles), len(NODES)))
    for concept, asked in enumerate(problem.required.T):
        floors = sorted({0, *asked})
        cuts = [-np.inf, *thresholds[concept, floors[1:]], np.inf]
        for floor, ceiling, under, over in zip(
            floors, [*floors[1:], 7], cuts, cuts[1:], strict=False
        ):
            standing = norm(loading * NODES, np.sqrt(1 - loading**2))
            inside = (floor <= profiles[:, concept]) & (profiles[:, concept] < ceiling)
            at_node[inside] *= (standing.cdf(over) - standing.cdf(under)) / (ceiling - floor)
    joint = likelihood * (at_node @ norm.pdf(NODES) / norm.pdf(NODES).sum())

    assert found.loglik == pytest.approx(np.log(joint.sum(axis=1)).sum(), abs=1e-7)
    expected = marginals(profiles, joint / joint.sum(axis=1, keepdims=True))
    np.testing.assert_allclose(found.bands.spread(found.on_floors()), expected, atol=1e-8)


@given(problems())
def test_free_shares_equal_enumeration_and_leave_no_class_wanting(problem):
    found = fit(problem, PA_DINA)
    rates, classes, shares = found.parameters
    profiles, ideal, _, likelihood = enumerated(problem, rates)
    is_floor = found.bands.is_floor[np.arange(profiles.shape[1]), profiles].all(axis=1)
    member = (ideal[:, None, :] == classes).all(axis=2) & is_floor[:, None]
    joint = likelihood * (member / member.sum(axis=0) @ shares) / shares.sum()
    evidence = joint.sum(axis=1, keepdims=True)

    assert found.loglik == pytest.approx(np.log(evidence).sum(), abs=1e-7)
    np.testing.assert_allclose(found.on_floors(), marginals(profiles, joint / evidence), atol=1e-8)
    # At a maximum, no profile would gain from a larger share.
    assert (likelihood / evidence).mean(axis=0).max() < 1.1


@given(problems())
def test_pg_dina_is_pa_dina_where_items_use_one_concept(problem):
    single = Problem(
        problem.required * (problem.required.cumsum(axis=1) == problem.required), problem.answers
    )
    single = Problem(single.required[:, single.required.any(axis=0)], single.answers)
    saturated = fit(single, PG_DINA)
    rescored = fit(single, PA_DINA, known=Dina(saturated.parameters.rates), learn_population=True)
    assert saturated.loglik == pytest.approx(rescored.loglik, abs=0.05)


def test_one_answer_follows_bayes_rule():
    known = Dina(Rates(np.array([0.2]), np.array([0.9])))
    found = fit(Problem(np.array([[3]]), np.array([[1]])), PAPER, known=known)
    assert found.on_floors()[0, 0, 3] == pytest.approx(4 * 0.9 / (4 * 0.9 + 3 * 0.2))
