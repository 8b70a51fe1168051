"""Our own simulated answers, against their fit by R's CDM package."""

import json

import numpy as np
import pandas as pd
import pytest

import rldm
from tests.support import FIXTURES, probabilities, simulated

FOLDER = FIXTURES / "reference"
CDM = json.loads((FOLDER / "cdm.json").read_text())


def reference_data():
    return simulated(1, learners=600, items=16, concepts=2, levels=(1, 2), mixed=0.2, empty=0.05)


def fitted(method):
    return rldm.diagnose(FOLDER / "items.csv", FOLDER / "responses.csv", method)


def test_the_files_are_the_simulation():
    for name, table in zip(("items", "responses"), reference_data(), strict=True):
        np.testing.assert_array_equal(pd.read_csv(FOLDER / f"{name}.csv", index_col=0), table)


@pytest.mark.parametrize("method", ["pa-dina", "dina", "pg-dina"])
def test_the_likelihood_and_the_rates_are_those_of_r(method):
    result, expected = fitted(method), CDM[method]
    assert result.summary["loglik"] == pytest.approx(expected["loglik"], abs=0.01)
    assert result.summary["parameters"] == expected["parameters"]
    for rate in "slip", "guess":
        np.testing.assert_allclose(result.items[rate], expected[rate], atol=0.002)


@pytest.mark.parametrize("method", ["pa-dina", "pg-dina"])
def test_learners_levels_are_those_of_r(method):
    at_level = np.array(CDM[method]["profiles"])[:, :, None] == np.arange(2)
    expected = np.einsum("np,pkl->nkl", CDM[method]["posterior"], at_level).reshape(-1, 2)
    np.testing.assert_allclose(probabilities(fitted(method))[:10, :2], expected, atol=0.005)
