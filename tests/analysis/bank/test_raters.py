import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rldm
from rldm.model.ratings import Ratings
from tests.support import SHARED, needs_shared


def ratings_of(levels):
    levels = np.array(levels)
    return Ratings(
        tuple((f"Q{at}", "A") for at in range(len(levels))),
        tuple("xyzw"[: levels.shape[1]]),
        levels,
    )


@needs_shared
def test_agreement_matches_the_reference():
    found = rldm.agreement(rldm.read_ratings(SHARED / "data/raters/ratings.csv"))
    expected = json.loads((SHARED / "data/raters/reference.json").read_text())
    assert found["alpha"] == pytest.approx(expected["alpha_ordinal"]["value"], abs=1e-9)
    assert found["alpha_low"] < found["alpha"] < found["alpha_high"]
    assert found["exact"] == pytest.approx(expected["all_three_raters"]["exact_agreement"])
    assert found["within_one"] == pytest.approx(
        expected["all_three_raters"]["within_one_agreement"]
    )
    kappas = {"-".join(each["raters"]): each["value"] for each in found["kappa"]}
    assert kappas == pytest.approx(
        {pair: each["kappa_quadratic"] for pair, each in expected["pairs"].items()}, abs=1e-9
    )


@given(st.integers(0, 1000))
def test_alpha_and_kappa_equal_their_definitions(seed):
    rng = np.random.default_rng(seed)
    levels = rng.integers(1, 7, (12, 4))
    levels[:, 2:][rng.random((12, 2)) < 0.3] = -1
    units = [[level for level in row if level >= 0] for row in levels]
    values = np.concatenate(units)

    def distance(a, b):
        between = ((values >= min(a, b)) & (values <= max(a, b))).sum()
        return (between - ((values == a).sum() + (values == b).sum()) / 2) ** 2

    observed = sum(
        distance(*pair) / (len(unit) - 1) for unit in units for pair in permutations(unit, 2)
    ) / len(values)
    found, (x, y) = rldm.agreement(ratings_of(levels)), levels.T[:2]
    assert found["alpha"] == pytest.approx(
        1 - observed / np.mean([distance(*pair) for pair in permutations(values, 2)])
    )
    assert found["kappa"][0]["value"] == pytest.approx(
        1 - ((x - y) ** 2).mean() / ((x[:, None] - y) ** 2).mean()
    )


@pytest.mark.parametrize(
    ("levels", "alpha", "said"),
    [([[2, 2], [4, 4], [3, 3]], 1, "agree on every"), ([[2, 2], [2, 2]], None, "same level")],
)
def test_perfect_agreement_gives_a_sentence_and_no_nan(levels, alpha, said):
    found = rldm.agreement(ratings_of(levels))
    assert found["alpha"] == alpha
    assert said in found["verdict"]
    assert "NaN" not in json.dumps(found)


def test_a_person_decides_every_difference_worst_first():
    ratings = ratings_of([[2, 2, 3], [4, 4, 4], [1, 5, 2]])
    assert rldm.disagreements(ratings)[["item", "proposal"]].to_numpy().tolist() == [
        ["Q2", 2],
        ["Q0", 2],
    ]
    with pytest.raises(rldm.RldmError, match="2 differences"):
        rldm.adjudicated(ratings)
    decided = ratings.decided({("Q2", "A"): rldm.Decision(5), ("Q0", "A"): rldm.Decision(3)})
    assert rldm.adjudicated(decided).required.tolist() == [[3], [4], [5]]


def test_a_level_that_one_rater_gave_alone_needs_a_decision():
    assert rldm.disagreements(ratings_of([[2, 2], [3, -1]]))["item"].tolist() == ["Q1"]
