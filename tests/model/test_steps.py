from itertools import product

import numpy as np
import pandas as pd
import pytest

import rldm
from tests.support import probabilities


def test_partial_credit_is_the_sequential_model():
    required, question = (
        np.array([[1, 0], [3, 0], [3, 4], [0, 2], [2, 5]]),
        np.array([0, 0, 0, 1, 1]),
    )
    items = pd.DataFrame(required, ["P"] * 3 + ["Q"] * 2, ["A", "B"]).assign(
        step=[1, 2, 3, 1, 2], points=[3, 3, 3, 2, 2]
    )
    marks = pd.DataFrame(
        np.random.default_rng(0).integers([4, 3], size=(40, 2)), columns=["P", "Q"]
    )
    result = rldm.diagnose(items, marks, "paper")
    profiles = np.array(list(product(range(7), repeat=2)))
    passing = np.where(
        (profiles[:, None] >= required).all(axis=2), 1 - result.items["slip"], result.items["guess"]
    )
    likelihood = np.ones((40, len(profiles)))
    for at, column in enumerate(marks):
        at_least = np.hstack(
            [np.ones((49, 1)), passing[:, question == at].cumprod(axis=1), np.zeros((49, 1))]
        )
        likelihood *= -np.diff(at_least)[:, marks[column]].T
    assert result.summary["loglik"] == pytest.approx(np.log(likelihood.mean(axis=1)).sum())
    expected = np.einsum(
        "np,pkl->nkl",
        likelihood / likelihood.sum(axis=1, keepdims=True),
        profiles[:, :, None] == np.arange(7),
    )
    np.testing.assert_allclose(probabilities(result), expected.reshape(-1, 7), atol=1e-8)
