import numpy as np
import pytest

from benchmarks.classrooms import Setting, draw
from rldm.engine.bands import Bands
from rldm.engine.fit import fit
from rldm.engine.inference import gibbs
from rldm.engine.inference.exact import Exact
from rldm.engine.methods import METHODS, PAPER, STANDARD
from rldm.engine.models.dina import MaximumLikelihood
from rldm.engine.models.population import FreeShares, Uniform
from rldm.engine.optimise import search
from rldm.engine.optimise.em import Model
from rldm.engine.optimise.quasi_newton import Control, maximise
from rldm.engine.patterns import find_patterns
from rldm.engine.plan import make_plan
from rldm.engine.records import Problem
from rldm.progress import silent


def set_up(kind):
    world = draw(Setting(items=10, concepts=2, empty=0.1), 3)
    bands, (patterns, _) = Bands.cut_by(world.required), find_patterns(world.answers)
    blocks = make_plan(world.required, bands, len(patterns), 1000, split=False).blocks
    items = MaximumLikelihood()
    population = Uniform(bands) if kind == "uniform" else FreeShares(bands, blocks[0], 28)
    start = np.append(items.coordinates(search.starting_rates(patterns)), population.start())
    model, exact = Model(items, population, 20), Exact(blocks, patterns)
    return lambda coordinates: model.em_step(coordinates, exact), start


@pytest.mark.parametrize("kind", ["uniform", "free"])
def test_gradient_is_the_slope_of_the_objective(kind):
    em_step, start = set_up(kind)
    nudges = 0.005 * np.eye(len(start))
    slopes = [
        (em_step(start + each).objective - em_step(start - each).objective) / 0.01
        for each in nudges
    ]
    np.testing.assert_allclose(em_step(start).gradient, slopes, atol=0.02)


@pytest.mark.parametrize("kind", ["uniform", "free"])
def test_objective_never_falls(kind):
    em_step, start = set_up(kind)
    reached = [maximise(em_step, start, Control(1e-6, steps)).objective for steps in range(1, 30)]
    assert (np.diff(reached) > -1e-4).all()
    assert reached[-1] > reached[0] + 1


def test_acceleration_ends_where_plain_em_does():
    em_step, start = set_up("uniform")
    point = em_step(start)
    for _ in range(3000):
        point = em_step(point.coordinates + point.step)
    outcome = maximise(em_step, start, Control(1e-4, 400))
    assert outcome.objective == pytest.approx(point.objective, abs=1e-3)
    assert outcome.converged


@pytest.mark.parametrize("method", ["paper", "pa-dina"])
def test_running_out_of_steps_is_not_convergence(monkeypatch, method):
    monkeypatch.setattr(search, "MOST_STEPS", 2)
    world = draw(Setting(), 1)
    assert not fit(Problem(world.required, world.answers), METHODS[method]).estimation.converged


@pytest.mark.parametrize("method", [STANDARD, PAPER], ids=["a sharp ladder", "paper"])
def test_sampling_agrees_with_exact_inference_and_is_seeded(method):
    world = draw(Setting(learners=200, empty=0.1), 4)
    problem = Problem(world.required, world.answers)
    exact, sampled, again = (
        fit(problem, method, known=world.truth if method is STANDARD else None, budget=budget)
        for budget in (None, 0, 0)
    )
    assert (exact.plan.inference, sampled.plan.inference) == ("exact", "sampled")
    assert sampled.estimation.converged
    assert np.abs(exact.bands.spread(exact.on_floors() - sampled.on_floors())).mean() < 0.01
    assert sampled.loglik == pytest.approx(exact.loglik, rel=0.002)
    np.testing.assert_array_equal(sampled.on_floors(), again.on_floors())


def test_sampling_that_has_not_settled_says_so(monkeypatch):
    world = draw(Setting(), 1)
    problem = Problem(world.required, world.answers)
    monkeypatch.setattr(gibbs, "MOST_COPIES", 1)
    monkeypatch.setattr(gibbs, "KEPT_SWEEPS", 2)
    assert not fit(problem, known=world.truth, budget=0).estimation.converged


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
    outcome = search.Search(Model(items, population, 20), silent, 1).with_revivals(
        population, exact, start
    )
    assert outcome.objective == pytest.approx(found.loglik, abs=0.1)
