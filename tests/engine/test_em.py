import numpy as np
import pytest

from benchmarks.classrooms import Setting, draw
from rldm.engine import gibbs, search
from rldm.engine.bands import Bands
from rldm.engine.em import Model, climb
from rldm.engine.exact import Exact
from rldm.engine.factor import CommonFactor
from rldm.engine.fit import Problem, fit
from rldm.engine.items import MaximumLikelihood, SharedBeta
from rldm.engine.methods import METHODS, PAPER, STANDARD
from rldm.engine.patterns import find_patterns
from rldm.engine.plan import make_plan
from rldm.engine.population import FreeShares
from rldm.progress import silent


def set_up(kind):
    world = draw(Setting(items=10, concepts=2, empty=0.1), 3)
    bands, (patterns, _) = Bands.cut_by(world.required), find_patterns(world.answers)
    blocks = make_plan(world.required, bands, len(patterns), 1000, split=False).blocks
    if kind == "standard":
        items, population = SharedBeta(np.array([0.25] * 3 + [np.nan] * 7)), CommonFactor(bands)
    else:
        items, population = MaximumLikelihood(), FreeShares(bands, blocks[0], 28)
    start = np.append(items.coordinates(search.starting_rates(patterns)), population.start())
    model, exact = Model(items, population, 20), Exact(blocks, patterns)
    return lambda coordinates: model.em_step(coordinates, exact), start


@pytest.mark.parametrize("kind", ["standard", "free"])
def test_gradient_is_the_slope_of_the_objective(kind):
    em_step, start = set_up(kind)
    nudges = 0.005 * np.eye(len(start))
    slopes = [
        (em_step(start + each).objective - em_step(start - each).objective) / 0.01
        for each in nudges
    ]
    np.testing.assert_allclose(em_step(start).gradient, slopes, atol=0.02)


@pytest.mark.parametrize("kind", ["standard", "free"])
def test_objective_never_falls(kind):
    em_step, start = set_up(kind)
    reached = [climb(em_step, start, 1e-6, steps).objective for steps in range(1, 30)]
    assert (np.diff(reached) > -1e-4).all()
    assert reached[-1] > reached[0] + 1


def test_acceleration_ends_where_plain_em_does():
    em_step, start = set_up("standard")
    point = em_step(start)
    for _ in range(600):
        point = em_step(point.coordinates + point.step)
    outcome = climb(em_step, start, 1e-4, 200)
    assert outcome.objective == pytest.approx(point.objective, abs=1e-3)
    assert outcome.converged


@pytest.mark.parametrize("method", ["standard", "paper", "pa-dina"])
def test_running_out_of_steps_is_not_convergence(monkeypatch, method):
    monkeypatch.setattr(search, "MOST_STEPS", 2)
    world = draw(Setting(), 1)
    assert not fit(Problem(world.required, world.answers), METHODS[method]).converged


def test_a_large_sample_recovers_the_truth():
    world = draw(Setting(learners=6000, items=30, concepts=3, mixed=0.3), 2)
    found = fit(Problem(world.required, world.answers), STANDARD)
    assert np.abs(found.parameters.rates - world.truth.rates).mean() < 0.015
    assert found.parameters.loading == pytest.approx(world.truth.loading, abs=0.03)


@pytest.mark.parametrize("method", [STANDARD, PAPER], ids=["standard", "paper"])
def test_sampling_agrees_with_exact_inference_and_is_seeded(method):
    world = draw(Setting(learners=200, empty=0.1), 4)
    problem = Problem(world.required, world.answers)
    exact, sampled, again = (
        fit(problem, method),
        fit(problem, method, budget=0),
        fit(problem, method, budget=0),
    )
    assert (exact.plan.inference, sampled.plan.inference) == ("exact", "sampled")
    assert sampled.converged
    assert np.abs(exact.bands.spread(exact.on_floors() - sampled.on_floors())).mean() < 0.01
    assert sampled.loglik == pytest.approx(exact.loglik, rel=0.002)
    np.testing.assert_array_equal(sampled.on_floors(), again.on_floors())


def test_restarts_leave_the_hill_on_which_guessers_are_masters(monkeypatch):
    def given_a_level():
        world = draw(Setting(), 0)
        shares = []
        for seed in range(12):
            luck = (np.random.default_rng(seed).random(world.answers.shape) < 0.5).astype(np.int8)
            found = fit(Problem(world.required, luck, np.full(24, 0.5)))
            shares.append((found.on_floors().argmax(axis=2) > 0).mean())
        return np.mean(shares)

    guarded = given_a_level()
    monkeypatch.setattr(search, "OTHER_STARTS", ())
    assert guarded < 0.1
    assert guarded <= given_a_level()


def test_sampling_that_has_not_settled_says_so(monkeypatch):
    world = draw(Setting(), 1)
    problem = Problem(world.required, world.answers)
    monkeypatch.setattr(gibbs, "MOST_COPIES", 1)
    monkeypatch.setattr(gibbs, "KEPT_SWEEPS", 2)
    assert not fit(problem, known=world.truth, budget=0).converged


def test_a_class_that_died_out_early_comes_back():
    world = draw(Setting(learners=300, items=10, concepts=2), 5)
    found = fit(Problem(world.required, world.answers), METHODS["pa-dina"])
    (patterns, _), (block,) = find_patterns(world.answers), found.plan.blocks
    population, items = FreeShares(found.bands, block, 300), MaximumLikelihood()
    shares = population.recall(found.parameters)
    shares[shares.argmax()] = 0
    start, exact = (
        np.append(items.coordinates(found.parameters.rates), shares),
        Exact([block], patterns),
    )
    outcome = search.search(Model(items, population, 20), start, found.plan, exact, None, silent)
    assert outcome.objective == pytest.approx(found.loglik, abs=0.1)
