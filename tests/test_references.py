"""The public data sets, against the results of R's CDM and GDINA."""

import json

import numpy as np
import pandas as pd
import pytest

import rldm
from tests.support import SHARED, needs_shared, probabilities

pytestmark = needs_shared
SETS = ["ecpe", "fraction", "pgdina", "pie", "timss07_lee", "timss07_number", "timss11_aut"]


def run(name, method):
    return rldm.diagnose(
        SHARED / "data" / name / "items.csv", SHARED / "data" / name / "responses.csv", method
    )


def reference(name, file="reference"):
    return json.loads((SHARED / "data" / name / f"{file}.json").read_text())


@pytest.mark.parametrize("name", SETS)
def test_pa_dina_reaches_the_reference(name):
    result, expected = run(name, "pa-dina"), reference(name)
    assert result.summary["loglik"] == pytest.approx(expected["loglik"], abs=0.05)
    assert result.summary["parameters"] == expected["parameters"]
    assert result.summary["converged"]
    if name in ("ecpe", "pgdina"):
        for rate in "slip", "guess":
            np.testing.assert_allclose(
                result.items[rate], pd.Series(expected[rate])[result.items["item"]], atol=0.005
            )


@pytest.mark.parametrize("name", ["ecpe", "fraction", "timss07_number", "timss07_lee"])
def test_dina_reaches_the_reference(name):
    summary, expected = run(name, "dina").summary, reference(name)
    assert summary["loglik"] == pytest.approx(expected["loglik"], abs=0.1)
    assert summary["parameters"] == expected["parameters"]


@pytest.mark.parametrize("name", ["ecpe", "pgdina"])
def test_pg_dina_reaches_the_reference(name):
    summary, expected = run(name, "pg-dina").summary, reference(name, "reference_gdina")
    assert summary["loglik"] == pytest.approx(expected["loglik"], abs=0.1)
    assert summary["parameters"] == expected["parameters"]


@pytest.mark.parametrize("method", ["standard", "paper"])
@pytest.mark.parametrize("name", SETS)
def test_every_set_runs(name, method):
    result = run(name, method)
    assert result.summary["converged"]
    np.testing.assert_allclose(probabilities(result).sum(axis=1), 1)
