import json

import numpy as np
import pandas as pd
import pytest

import rldm
from tests.support import FIXTURES, ROOT, SAMPLE, bank, probabilities, simulated, text


@pytest.mark.parametrize("method", ["standard", "paper", "pa-dina", "dina"])
def test_scores_one_learner_as_the_whole_fit_did(method, tmp_path):
    items, responses = simulated(learners=300, items=12, concepts=2)
    whole = rldm.diagnose(items, responses, method)
    whole.write(tmp_path)
    late = rldm.diagnose(items, responses[7:8], calibration=tmp_path / "calibration.json")
    np.testing.assert_allclose(probabilities(late), probabilities(whole)[14:16], atol=1e-4)
    assert (late.summary["iterations"], late.summary["method"]) == (0, method)
    assert "L0000" not in (tmp_path / "calibration.json").read_text()


@pytest.mark.parametrize("method", ["standard", "pa-dina"])
def test_a_subset_of_items_is_the_rest_unanswered(method):
    items, responses = simulated(learners=300)
    calibration, few = (
        rldm.diagnose(items, responses, method).calibration,
        list(items.index[:7]),
    )
    alone = rldm.diagnose(items.loc[few], responses[few][:3], calibration=calibration)
    padded = responses[:4].astype(float)
    padded.iloc[:3, 7:] = np.nan
    within = rldm.diagnose(items, padded, calibration=calibration)
    np.testing.assert_allclose(alone.predict(), within.predict()[few][:3], atol=1e-4)


def test_refuses_a_bank_whose_levels_differ():
    items, responses = simulated()
    calibration = rldm.diagnose(items, responses).calibration
    items.iloc[0, 0] = 6
    with pytest.raises(rldm.RldmError, match=r"Q001 needed .* but the bank says"):
        rldm.diagnose(items, responses, calibration=calibration)


def test_can_keep_the_items_and_learn_the_class():
    items, responses = simulated(learners=1500)
    whole, strong = (
        rldm.diagnose(items, responses),
        responses.loc[responses.sum(axis=1).nlargest(300).index[::10]],
    )
    frozen, own = (
        rldm.diagnose(items, strong, calibration=whole.calibration, learn_class=each)
        for each in (False, True)
    )
    np.testing.assert_array_equal(own.items["slip"], whole.items["slip"])
    assert own.summary["loglik"] > frozen.summary["loglik"] + 5


@pytest.mark.parametrize(
    "damage",
    [{"draws": {}}, {"items": {}}, {"keys": 1}, {"pass_mark": 7}, {"format": 9}, {"method": 1}],
)
def test_a_damaged_one_is_named(damage, tmp_path):
    content = json.loads(rldm.diagnose(*SAMPLE).calibration.to_json()) | damage
    (tmp_path / "c.json").write_text(json.dumps(content))
    with pytest.raises(rldm.RldmError, match=r"c\.json"):
        rldm.diagnose(*SAMPLE, calibration=tmp_path / "c.json")


@pytest.mark.parametrize(
    "damage", [{"width": [-1]}, {"width": []}, {"loading": [2]}, {"items": {}}, {"concepts": {}}]
)
def test_damaged_draws_are_refused(damage):
    calibration = rldm.diagnose(*SAMPLE).calibration
    content = json.loads(calibration.to_json())
    content["draws"] |= {
        name: each * len(calibration.parameters) if each else each for name, each in damage.items()
    }
    with pytest.raises(rldm.RldmError, match="damaged"):
        calibration.from_json(json.dumps(content), "c.json")


def test_a_small_groups_calibration_says_that_it_knows_less():
    items, responses = simulated(learners=2030)
    sure = []
    for group in responses[30:42], responses[30:]:
        calibration = rldm.diagnose(items, group).calibration
        calibration = calibration.from_json(calibration.to_json(), "c.json")
        reached = rldm.diagnose(items, responses[:30], calibration=calibration).diagnosis.reached
        sure.append(np.abs(reached - 0.5).mean())
    assert sure[0] < sure[1] - 0.01


@pytest.mark.parametrize("again", [False, True], ids=["as released", "saved again"])
def test_format_1_gives_the_probabilities_that_it_gave(again, tmp_path):
    result = rldm.diagnose(*SAMPLE, calibration=FIXTURES / "calibration-1.json")
    if again:
        result.write(tmp_path)
        result = rldm.diagnose(*SAMPLE, calibration=tmp_path / "calibration.json")
    gave = pd.read_csv(FIXTURES / "calibration-1-levels.csv")
    pd.testing.assert_frame_equal(result.levels[: len(gave)], gave, check_dtype=False, atol=1e-6)


def test_format_1_can_still_learn_a_class():
    frozen, own = (
        rldm.diagnose(*SAMPLE, calibration=FIXTURES / "calibration-1.json", learn_class=each)
        for each in (False, True)
    )
    assert own.items["slip"].equals(frozen.items["slip"])
    assert 0 < np.abs(probabilities(own) - probabilities(frozen)).mean() < 0.02


@pytest.mark.parametrize("method", ["standard", "pa-dina"])
def test_one_made_under_another_key_is_refused(method, tmp_path):
    items, results = (ROOT / "sample_data" / f"science_{part}.csv" for part in ("items", "class"))
    rldm.diagnose(items, results, method).write(tmp_path)
    calibration, mended = tmp_path / "calibration.json", pd.read_csv(items, index_col=0)
    mended.loc["S14", "key"] = "a"
    assert rldm.diagnose(mended, results, calibration=calibration).summary["calibrated"]
    mended.loc["S14", "key"] = "D"
    with pytest.raises(rldm.RldmError, match='key of S14 was "A", but it is now "D"'):
        rldm.diagnose(mended, results, calibration=calibration)
    with pytest.raises(rldm.RldmError, match="key of S14"):
        rldm.live_check(mended, calibration)


def test_the_key_that_counts_is_the_one_that_marked_the_answers():
    items, results = (
        bank("item,key,A\nQ1,B,1\nQ2,C,2"),
        text("learner,Q1,Q2\nKey,A,C\nx,A,C\ny,B,D"),
    )
    calibration = rldm.diagnose(items, results).calibration
    assert calibration.keys == {"Q1": "A", "Q2": "C"}
    with pytest.raises(rldm.RldmError, match="key of Q1"):
        rldm.diagnose(items, results, calibration=calibration, key_from="bank")


@pytest.mark.parametrize("pass_mark", [None, 0.5])
def test_marks_are_taken_as_they_were_when_it_was_made(pass_mark, tmp_path):
    items, _ = simulated(items=8, concepts=2)
    marks = pd.DataFrame(np.random.default_rng(0).integers(0, 5, (28, 8)), columns=items.index)
    whole = rldm.diagnose(items.assign(points=4), marks, pass_mark=pass_mark)
    whole.write(tmp_path)
    late = rldm.diagnose(
        items.assign(points=4), marks[:1], calibration=tmp_path / "calibration.json"
    )
    np.testing.assert_allclose(probabilities(late), probabilities(whole)[:2], atol=1e-5)
    with pytest.raises(rldm.RldmError, match=r"was made with .*pass mark"):
        rldm.diagnose(items.assign(points=4), marks, calibration=whole.calibration, pass_mark=1)


@pytest.mark.parametrize("answer", [0, 1])
def test_a_class_at_either_extreme_can_be_learnt(answer):
    items, responses = simulated(learners=300, items=12, concepts=2)
    calibration = rldm.diagnose(items, responses).calibration
    own = rldm.diagnose(
        items, responses[:28] * 0 + answer, calibration=calibration, learn_class=True
    )
    assert own.summary["converged"]
    assert np.abs(own.diagnosis.reached[:, :, 3] - answer).max() < 0.05


def test_a_live_check_takes_a_share_of_full_marks():
    items, _ = simulated(items=8, concepts=1, levels=(3,))
    marks = pd.DataFrame(np.random.default_rng(0).integers(1, 5, (28, 8)), columns=items.index)
    items = items.assign(points=4)
    check = rldm.live_check(items, rldm.diagnose(items, marks).calibration, sure=1)
    assert check.selector.is_graded(check.next_item)
    reached = [check.answer(share).levels["p3"][0] for share in (False, 0.5, 0.75, True)]
    assert reached == sorted(set(reached))
