import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rldm
from tests.support import SAMPLE, bank, probabilities, simulated, text


def by_cell(result):
    return result.levels.set_index(["learner", "concept"]).sort_index()


def test_tables_have_the_fixed_columns():
    result = rldm.diagnose(*SAMPLE)
    assert " ".join(result.levels) == "learner concept level low high p0 p1 p2 p3 p4 p5 p6"
    assert " ".join(result.items).startswith("item slip guess correct answered flags")
    assert " ".join(result.separability) == (
        "concept lower upper gate items_lower items_upper learners indeterminate median_log_odds "
        "near_tie"
    )
    assert " ".join(result.summary).startswith(
        "method inference converged iterations loglik parameters aic bic"
    )
    assert result.summary["bic"] == pytest.approx(
        np.log(27) * result.summary["parameters"] - 2 * result.summary["loglik"]
    )
    assert result.predict().shape == (28, 36)


@pytest.mark.parametrize("read", [{}, {"index_col": 0}], ids=["first column", "index"])
def test_frames_give_what_paths_give(read):
    frames = (pd.read_csv(path, **read) for path in SAMPLE)
    pd.testing.assert_frame_equal(rldm.diagnose(*frames).levels, rldm.diagnose(*SAMPLE).levels)


@pytest.mark.parametrize(
    ("method", "size"),
    [("standard", {}), ("paper", {}), ("pa-dina", {}), ("paper", {"items": 40, "concepts": 12})],
    ids=["standard", "paper", "pa-dina", "sampled"],
)
def test_reordering_changes_no_result(method, size):
    items, responses = simulated(empty=0.1, **size)

    def shuffled(frame):
        return frame.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)

    one, other = (
        rldm.diagnose(items, responses, method),
        rldm.diagnose(shuffled(items), shuffled(responses), method),
    )
    pd.testing.assert_frame_equal(by_cell(one), by_cell(other), check_exact=True)
    assert one.summary["inference"] == (
        "grid" if method == "standard" else "sampled" if size else "exact"
    )


@settings(max_examples=15)
@given(st.integers(0, 1000))
def test_nobody_is_above_the_hardest_question_that_they_got_right(seed):
    items, responses = simulated(seed, items=12, correlation=0.9, empty=0.2)
    levels = rldm.diagnose(items, responses, scale="Bloom").levels.dropna()
    for learner, concept, level, low, high in levels.iloc[:, :5].itertuples(index=False):
        assert low <= level <= min(high, (items[concept] * (responses.loc[learner] == 1)).max())


def test_absent_learner_gets_no_level_and_changes_nobody():
    items, responses = simulated()
    with_absent = rldm.diagnose(items, responses.reindex([*responses.index, "away"]))
    assert with_absent.levels.tail(4)[["level", "low", "high"]].isna().all(axis=None)
    np.testing.assert_allclose(
        probabilities(with_absent)[:-4], probabilities(rldm.diagnose(items, responses)), atol=1e-3
    )
    assert with_absent.summary["learners"] == 28


def test_one_learner_one_item_one_concept_is_answered_from_the_priors():
    result = rldm.diagnose(bank("item,Sums\nQ1,3"), text("learner,Q1\n007,1"))
    assert result.levels.iloc[0, :5].tolist() == ["007", "Sums", 3, 0, 6]
    assert "only 1 learner" in result.summary["notes"][0]


def test_items_that_the_test_did_not_use_cut_no_band():
    result = rldm.diagnose(
        bank("item,A,B\nQ1,2,0\nQ2,5,0\nQ3,0,1\nQ4,4,0"), text("learner,Q1,Q4\na,1,\nb,0,")
    )
    assert set(result.levels["concept"]) == {"A"}
    assert result.levels["p2"].tolist() == result.levels["p6"].tolist()
    assert result.predict().notna().all(axis=None)


def test_paper_drops_an_item_that_everyone_got_right_and_standard_keeps_it():
    items, responses = simulated()
    responses["Q001"] = 1
    assert np.isnan(rldm.diagnose(items, responses, "paper").items["slip"][0])
    assert rldm.diagnose(items, responses).items["slip"][0] < 0.2


def test_a_class_that_guesses_is_told_so_and_gets_few_levels():
    items, responses = simulated()
    responses[:] = (np.random.default_rng(1).random(responses.shape) < 0.25).astype(np.int8)
    result = rldm.diagnose(items.assign(options=4), responses)
    assert (result.levels["level"] > 0).mean() < 0.1
    assert any("no better than guessing" in note for note in result.summary["notes"])


def test_a_scale_of_three_levels_has_no_fourth():
    result = rldm.diagnose(
        bank("item,A\nQ1,Knowing\nQ2,Applying"), text("learner,Q1,Q2\na,1,1\nb,0,1")
    )
    assert result.levels["high"].max() == 3
    np.testing.assert_allclose(probabilities(result)[:, :4].sum(axis=1), 1)
