import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import rldm
from rldm.simulation.worlds import correlated_standing


def sat(questions, correlation, learners=3000):
    rng, concept = np.random.default_rng(0), np.repeat([0, 1, 2], questions)
    chance = expit(1.7 * correlated_standing(rng, learners, 3, correlation)[:, concept])
    names = [f"Q{at:03}" for at in range(len(concept))]
    answers = pd.DataFrame(1 * (rng.random(chance.shape) < chance), columns=names)
    items = pd.DataFrame(np.eye(3, dtype=int)[concept], names, [*"ABC"])
    return items, answers.rename(index="L{}".format), chance[:, 0]


def first_concept(items, answers):
    return rldm.added_value(rldm.diagnose(items, answers, "dina").diagnosis).iloc[0]


def test_the_figures_are_how_well_each_score_explains_the_true_one():
    items, answers, true = sat([6, 8, 8], 0.7)
    scores = answers.iloc[:, :6].sum(axis=1), answers.sum(axis=1)
    found = first_concept(items, answers)
    assert [found.own, found.total] == pytest.approx(
        [np.corrcoef(true, score)[0, 1] ** 2 for score in scores], abs=0.03
    )


def test_the_questions_that_it_asks_for_are_about_enough():
    short = first_concept(*sat([4, 15, 15], 0.9)[:2])
    assert short.verdict == f"No. With about {short.more_questions:.0f} more questions, it would."
    assert (
        first_concept(*sat([4 + 2 * int(short.more_questions), 15, 15], 0.9)[:2]).verdict == "Yes."
    )


def test_too_little_gives_no_figure():
    assert first_concept(*sat([1, 5, 5], 0.5)[:2]).verdict.startswith("Cannot tell")
    assert np.isnan(first_concept(*sat([5, 5, 5], 0.5, learners=6)[:2]).own)
