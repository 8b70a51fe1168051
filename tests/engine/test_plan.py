from itertools import product

import numpy as np
import pytest

from benchmarks.classrooms import six_level_test
from rldm import TooLargeError
from rldm.engine.bands import Bands
from rldm.engine.fit import fit
from rldm.engine.methods import PA_DINA, PG_DINA
from rldm.engine.patterns import find_patterns
from rldm.engine.plan import make_plan
from rldm.engine.records import Problem


def test_levels_two_and_three_cut_three_bands():
    bands = Bands.cut_by(np.array([[2], [3]]))
    assert (bands.floor.tolist(), bands.width.tolist()) == ([0, 2, 3], [2, 1, 4])


def test_single_concept_questions_cost_the_sum_of_their_bands():
    required = np.kron(np.eye(40, dtype=int), np.arange(1, 7)[:, None])
    assert make_plan(required, Bands.cut_by(required), 30, 1000, split=True).classes == (7,) * 40


@pytest.mark.parametrize("items", [12, 150])
def test_classes_are_the_distinct_ideal_answers(items):
    required = six_level_test(5, items, 4, 1).required
    ideal = {
        (profile >= required).all(axis=1).tobytes()
        for profile in np.array(list(product(range(7), repeat=4)))
    }
    (block,) = make_plan(required, Bands.cut_by(required), 5, 10**4, split=False).blocks
    assert {row.tobytes() for row in block.meets[:, block.need_of]} == ideal
    assert len(block) == len(ideal)


@pytest.mark.parametrize("method", [PA_DINA, PG_DINA])
def test_a_method_too_large_to_run_names_one_that_can(method):
    world = six_level_test(3000, 60, 15, 1)
    with pytest.raises(TooLargeError, match="Use the standard method"):
        fit(Problem(world.required, world.answers), method)


def test_patterns_count_learners_but_not_the_absent():
    patterns, pattern_of = find_patterns(np.array([[1, 0], [-1, -1], [1, 0], [0, -1]]))
    assert patterns.weight[pattern_of].tolist() == [2, 0, 2, 1]
    assert np.array(patterns.totals).tolist() == [[2, 0], [1, 2]]


def test_a_bank_of_too_many_tags_is_refused_before_any_work():
    with pytest.raises(TooLargeError, match="6,000 tags is more than the limit of 5,000"):
        fit(Problem(np.ones((1000, 6), dtype=np.int8), np.ones((2, 1000), dtype=np.int8)))
