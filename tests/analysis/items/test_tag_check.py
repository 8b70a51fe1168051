import rldm
from rldm.analysis.items.flags import find_flags
from rldm.reports.cohort import flag_cards
from rldm.samples import SAMPLES
from tests.support import ROOT, simulated


def test_the_workshop_samples_three_faults_are_found():
    science = SAMPLES["science"]
    result = rldm.diagnose(
        ROOT / "sample_data" / science.bank, ROOT / "sample_data" / next(iter(science.results))
    )
    assert [each.item for each in find_flags(result.diagnosis) if each.fault.doubts_key] == ["S14"]
    assert "marking of S14 is probably wrong" in result.summary["notes"][-1]
    assert 'chose "D"' in flag_cards(result.view)[-1].lines[1]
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


def test_the_check_judges_under_the_standard_method_whichever_is_chosen():
    files = ROOT / "sample_data/science_items.csv", ROOT / "sample_data/science_class.csv"
    one, other = (
        rldm.tag_check(rldm.diagnose(*files, own).diagnosis) for own in ("standard", "dina")
    )
    assert one == other
