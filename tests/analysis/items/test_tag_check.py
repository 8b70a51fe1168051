from dataclasses import replace

import rldm
from rldm.analysis.items.flags import find_flags
from rldm.model.changes.editing import with_details
from rldm.model.diagnosing import diagnose
from rldm.reports.cohort import flag_cards
from rldm.samples import SAMPLES
from tests.support import ROOT, SHARED, needs_shared, simulated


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


def test_tags_two_levels_off_are_sent_back_and_never_further():
    items, responses = simulated(2, learners=1000, items=40, levels=(1, 2, 3, 4), mixed=0)
    wrong, true = items.copy(), {}
    for concept, level, tag in zip(items, (2, 1, 4, 3), (4, 3, 2, 1), strict=True):
        item = items.index[items[concept] == level][0]
        wrong.loc[item, concept], true[item] = tag, level
    found = rldm.tag_check(rldm.diagnose(wrong, responses).diagnosis)
    assert {each.item for each in found} == set(true)
    assert all(abs(each.level - true[each.item]) < 2 for each in found)


@needs_shared
def test_the_four_wrong_tags_of_the_shared_class_are_put_right():
    files = (SHARED / "classes/wrong_tags" / name for name in ("bank.csv", "results.csv"))
    found = rldm.tag_check(rldm.diagnose(*files).diagnosis)
    assert {each.item: each.level for each in found} == {"Q04": 4, "Q06": 4, "Q07": 3, "Q13": 2}


def test_mending_one_fault_does_not_hide_the_other():
    course = SAMPLES["science"].open()
    mended = diagnose(replace(course, bank=with_details(course.bank, "S14", key="D")))
    assert [(each.item, each.fault) for each in find_flags(mended)] == [("S07", "high_slip")]
