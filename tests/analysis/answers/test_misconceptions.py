from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rldm
from benchmarks.misconceptions import Belief, planted
from rldm.analysis.answers.misconceptions import mid_p
from tests.support import bank, text


@given(st.lists(st.floats(0, 1), min_size=1, max_size=7), st.integers(0, 7))
def test_the_tail_equals_a_sum_over_every_outcome(chances, count):
    expected = sum(
        np.prod(np.where(outcome, chances, 1 - np.array(chances)))
        * ((sum(outcome) > count) + (sum(outcome) == count) / 2)
        for outcome in product([0, 1], repeat=len(chances))
    )
    assert mid_p(np.array([chances]), np.array([count]))[0] == pytest.approx(expected)


def shares(belief):
    classes = [planted(belief, [1, number]) for number in range(10)]
    named = np.concatenate([own.found.holds for own in classes])
    holds = np.concatenate([own.holds for own in classes])
    return named[holds].sum() / max(holds.sum(), 1), named[~holds].mean()


def test_most_holders_are_found_and_few_others():
    found, others = shares(Belief())
    assert (found > 0.65, others < 0.04) == (True, True)


def test_a_wrong_answer_that_tempts_everyone_names_few():
    assert shares(Belief(questions=12, lure=0.9, holders=0, harder=1.5))[1] < 0.08


def test_a_label_is_followed_across_weeks_until_it_fades():
    def week(first, ana):
        rows = [f"Ana,{ana},{ana},{ana}", "Bo,B,B,B", *(f"L{each},A,A,A" for each in range(9))]
        return text("\n".join([f"name,Q{first},Q{first + 1},Q{first + 2}", *rows]))

    items = bank("item,key,options\n" + "".join(f"Q{each},A,4\n" for each in range(1, 7)))
    labels = "Item;Answer;Misconception\n" + "".join(
        f"q{each};B;{'Adds' if each == 1 else 'adds'}\n" for each in range(1, 7)
    )
    weeks = {"2026-09-07": week(1, "B"), "2026-09-14": week(4, "A")}
    found = rldm.questions(weeks, items, misconceptions=text(labels)).misconceptions
    assert found.to_numpy().tolist() == [["Adds", "Ana", 3, 6, True], ["Adds", "Bo", 6, 6, False]]
