import numpy as np
import pytest

import rldm
from benchmarks.staff import simulated_accuracy
from benchmarks.unlike import three_pl
from rldm.model.assumed import assumed
from rldm.reports.cohort import flag_cards
from rldm.samples import SAMPLES
from tests.support import ROOT, bank, simulated


def test_the_workshop_samples_three_faults_are_found():
    science = SAMPLES["science"]
    result = rldm.diagnose(
        ROOT / "sample_data" / science.bank, ROOT / "sample_data" / science.results
    )
    assert [each.item for each in rldm.flags(result.diagnosis) if "key" in each.flag] == ["S14"]
    assert "marking of S14 is probably wrong" in result.summary["notes"][-1]
    assert "answered D" in flag_cards(result.room, rldm.flags(result.diagnosis))[-1].lines[1]
    assert rldm.tag_check(result.diagnosis)[0].name == "S07: also needs Matter at Analyze"
    assert rldm.outlook(result.assessment.bank).additions.iloc[0, :2].tolist() == ["Matter", 3]


def test_a_wrong_level_is_put_right_and_its_neighbours_are_left_alone():
    items, responses = simulated(1, learners=1000, items=24, concepts=2, levels=(2, 3, 4), mixed=0)
    wrong = items.copy()
    item = items.index[items.iloc[:, 0] == 3][0]
    wrong.loc[item, "Concept 01"] = 4
    result = rldm.diagnose(wrong, responses)
    (suggestion,) = rldm.tag_check(result.diagnosis)
    assert (
        suggestion.applied_to(result.assessment.bank).required.tolist() == items.to_numpy().tolist()
    )


@pytest.mark.parametrize("method", ["standard", "pa-dina"])
def test_fit_is_close_until_two_items_copy_each_other(method):
    items, responses = simulated(learners=2000, items=16, concepts=2)
    sound = rldm.model_fit(rldm.diagnose(items, responses, method).diagnosis)
    assert sound.pairs.empty
    assert sound.srmsr == pytest.approx(sound.by_chance, rel=0.3)
    np.testing.assert_allclose(sound.items["observed"], sound.items["predicted"], atol=0.02)
    responses.iloc[::3, 1] = responses.iloc[::3, 0]
    spoilt = rldm.model_fit(rldm.diagnose(items, responses, method).diagnosis)
    assert spoilt.pairs.iloc[0, :2].tolist() == ["Q001", "Q002"]


def test_leaving_an_item_out_is_diagnosing_without_it():
    items, responses = simulated()
    result, without = (
        rldm.diagnose(items, responses),
        rldm.diagnose(items, responses.drop(columns="Q003")),
    )
    changed = result.levels["level"] != without.levels["level"]
    found = rldm.leave_out(result.assessment, result.diagnosis, "Q003")
    assert found["without"].tolist() == without.levels["level"][changed].tolist() != []


def test_one_questions_accuracy_has_a_closed_form():
    # Half the class is past the threshold, and a normal ogive of spread s agrees with that side
    # with the orthant probability 1/2 + arcsin(1 / sqrt(1 + s²)) / π.
    items = rldm.read_bank(bank("item,A\nQ1,1"))
    ladder = assumed(items).parameters
    agreement = 0.5 + np.arcsin(1 / np.hypot(1, 1.7 / ladder.slope.item())) / np.pi
    expected = 0.5 + (ladder.ceiling - ladder.floor).item() * (agreement - 0.5)
    assert rldm.outlook(items).concepts["accuracy"][0] == pytest.approx(expected, abs=0.01)


def test_sharpness_tells_the_papers_steps_from_soft_ones_and_names_a_stray_item():
    items, responses = simulated(learners=600, concepts=2, levels=(2, 3, 4), mixed=0)
    easy = items.index[items.iloc[:, 0] == 2][0]
    items.loc[easy, "Concept 01"] = 4
    sharp = rldm.sharpness(rldm.diagnose(items, responses).diagnosis)
    assert (sharp.kind, sharp.items["item"].tolist()) == ("sharp", [easy])
    assert sharp.items["offset"][0] == pytest.approx(-2 / 1.6, abs=0.25)
    quiz = three_pl(np.random.default_rng(0), 0.9, (1, 2, 3, 4), learners=600)
    soft = rldm.sharpness(rldm.diagnose(quiz.items, quiz.answers).diagnosis)
    assert (soft.kind, soft.low < soft.width < soft.high) == ("soft", True)
    with pytest.raises(rldm.RldmError, match="standard method"):
        rldm.sharpness(rldm.diagnose(items, responses, "paper").diagnosis)


def test_planned_accuracy_is_that_of_a_fresh_simulation():
    items = rldm.read_bank(simulated(items=16, concepts=3)[0])
    planned = rldm.outlook(items, highest=5).concepts["accuracy"]
    np.testing.assert_allclose(planned, simulated_accuracy(items.required, 5, seed=0), atol=0.03)


def test_a_concept_never_tested_alone_is_named():
    (sentence,) = rldm.entangled(rldm.read_bank(bank("item,A,B\nQ1,2,0\nQ2,3,1\nQ3,1,2")))
    assert sentence.startswith("B is only ever tested together with A")


def test_slip_and_guess_intervals_narrow_and_hold():
    widths = []
    for learners in 30, 3000:
        items = rldm.diagnose(*simulated(learners=learners, noise=(0.2, 0.2))).items
        assert ((items["slip_low"] <= 0.2) & (items["slip_high"] >= 0.2)).mean() > 0.85
        widths.append((items["guess_high"] - items["guess_low"]).median())
    assert widths[0] > 3 * widths[1]
