import numpy as np
import pytest

from benchmarks.classrooms import Setting, draw
from benchmarks.sampler import gap_from_sampler
from benchmarks.unlike import three_pl
from rldm.engine.fit import fit
from rldm.engine.models.ladder import draw_standing, typical_ladder
from rldm.engine.optimise import variational
from rldm.engine.records import Problem, Rates


def test_it_is_close_to_a_slow_sampler_on_sharp_steps_and_on_soft():
    sharp = draw(Setting(items=12, concepts=2), 1)
    soft = three_pl(np.random.default_rng(1), 0.7, (1, 2, 3, 4))
    cases = [
        (sharp.required, sharp.answers),
        (soft.items.to_numpy()[:16, :2], soft.answers.to_numpy()[:, :16]),
    ]
    assert max(gap_from_sampler(*case, sweeps=450) for case in cases) < 0.03


@pytest.mark.parametrize("correlation", [0, 0.6])
def test_a_large_sample_recovers_the_papers_model(correlation):
    setting = Setting(learners=5000, items=30, concepts=3, mixed=0.5, correlation=correlation)
    world = draw(setting, 2)
    found = fit(Problem(world.required, world.answers))
    assert np.abs(np.subtract(found.rates(), world.rates)).mean() < 0.02
    assert found.parameters.loading.mean() ** 2 == pytest.approx(correlation, abs=0.06)
    assert found.parameters.width.mean() < 0.15


def test_a_large_sample_recovers_soft_steps():
    rng, required = np.random.default_rng(3), draw(Setting(items=30, concepts=3), 3).required
    rates, thresholds = Rates(np.full(30, 0.15), np.full(30, 0.92)), np.linspace(-1, 1, 6)
    truth = typical_ladder(required, rates, np.tile(thresholds, (3, 1)), 0.8, 0.7, 0)
    chance = truth.chance(draw_standing(rng, truth.loading, 3, 3000))[:, 0].T
    found = fit(Problem(required, (rng.random(chance.shape) < chance).astype(np.int8))).parameters
    assert found.width.mean() == pytest.approx(0.7, abs=0.1)
    assert found.loading.mean() == pytest.approx(0.8, abs=0.04)


def test_running_out_of_rounds_is_not_convergence(monkeypatch):
    world = draw(Setting(), 1)
    problem = Problem(world.required, world.answers)
    assert fit(problem).estimation.converged
    monkeypatch.setattr(variational, "STEPS_A_ROUND", 2)
    for name in "OPENING", "SMALL":
        monkeypatch.setattr(variational, name, getattr(variational, name)._replace(most_rounds=1))
    assert not fit(problem).estimation.converged


def test_the_seed_moves_probabilities_only_a_little():
    world = draw(Setting(), 1)
    one, again, other = (
        fit(Problem(world.required, world.answers), seed=each) for each in (0, 0, 1)
    )
    np.testing.assert_array_equal(one.posterior, again.posterior)
    assert 0 < np.abs(one.posterior - other.posterior).mean() < 0.015


def test_a_long_test_loses_little_by_reusing_its_simulated_learners(monkeypatch):
    world = draw(Setting(items=350, concepts=5, mixed=0), 1)
    problem = Problem(world.required, world.answers)
    quick = fit(problem)
    for name in "OPENING", "SMALL":
        monkeypatch.setattr(variational, name, getattr(variational, name)._replace(simulated=3000))
    monkeypatch.setattr(variational, "SIMULATED_A_COORDINATE", 1000)
    assert np.abs(quick.posterior - fit(problem).posterior).mean() < 0.01
