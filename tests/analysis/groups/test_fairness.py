import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, false_discovery_control

import rldm
from benchmarks.groups import BIASED, District, files, flags, sat
from rldm.analysis.groups.fairness import find_fairness
from rldm.analysis.groups.mantel_haenszel import Counts, mantel_haenszel
from rldm.analysis.groups.many_tests import benjamini_hochberg
from rldm.analysis.teaching.course_view import CourseView
from rldm.sentences.groups import fairness_sentences, flags_of
from tests.support import SHARED, needs_shared


def test_one_stratum_is_the_plain_two_by_two_table():
    a, b, c, d = 60, 20, 25, 35
    found = mantel_haenszel(Counts(*np.array([[[c]], [[d]]])), Counts(*np.array([[[a]], [[b]]])))
    assert found.chi2 == pytest.approx(chi2_contingency([[a, b], [c, d]]).statistic * 139 / 140)
    assert found.delta == pytest.approx(-2.35 * np.log(a * d / (b * c)))
    assert found.delta_sd == pytest.approx(2.35 * np.sqrt(1 / a + 1 / b + 1 / c + 1 / d))
    assert found.grade == 2


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_the_correction_is_scipys(p):
    assert benjamini_hochberg(np.array([np.nan, *p]))[1:] == pytest.approx(
        false_discovery_control(p)
    )


@needs_shared
@pytest.mark.parametrize(("name", "column"), [("msatb", "gender"), ("verbal", "Gender")])
def test_unpurified_figures_are_the_published_ones(name, column):
    course = rldm.questions(SHARED / f"data/{name}/scored.csv", group=column).course
    found = rldm.fairness(course, purify=False).query("group == '1'")
    known = pd.read_csv(SHARED / f"data/{name}/mantel_haenszel.csv")
    for figure in "chi2", "p", "delta":
        assert found[figure].tolist() == pytest.approx(known[figure].tolist(), abs=1e-4)


@needs_shared
def test_the_districts_two_biased_items_come_first():
    folder = SHARED / "classes/district"
    forms = [folder / "form_A.csv", folder / "form_B.csv"]
    found = rldm.diagnose(folder / "district_bank.xlsx", forms, group="English Learner").fairness
    found = found.query("group == 'Y'").sort_values("p")
    assert found["item"].tolist()[:2] == ["M4-013", "M4-098"]
    assert found["flagged"].tolist()[:3] in ([True, True, False], [True, False, False])


@pytest.mark.parametrize("forms", [False, True])
def test_a_biased_item_is_flagged_and_a_weaker_group_is_no_bias(forms):
    found = pd.DataFrame(
        flags(District(gap=0.7, loss=0.6, forms=forms), [3, number]) for number in range(6)
    )
    assert found[BIASED].sum() >= 5
    assert found.drop(columns=BIASED).to_numpy().mean() < 0.02


def test_a_picture_has_the_flags_own_figures():
    answers = sat(District(loss=0.6), [3, 0]).answers
    found = find_fairness(CourseView(rldm.questions(answers, group="subgroup").course))
    compared, at = flags_of(found, "subgroup")[0]
    means = [each.mean() for each in found.matching.picture(compared, at)]
    assert means == pytest.approx(
        [compared.tested.observed[at], compared.tested.expected[at]], abs=0.02
    )


@pytest.mark.parametrize(
    ("learners", "said"), [(60, "too small to tell"), (150, "larger groups to tell")]
)
def test_small_groups_are_never_called_fair(learners, said):
    district = District(learners)
    course = rldm.questions(files(district, sat(district, [1]).answers), group="subgroup").course
    lines = " ".join(fairness_sentences(find_fairness(CourseView(course)), "subgroup"))
    assert said in lines
    assert "no large difference" not in lines
