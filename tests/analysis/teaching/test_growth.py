import numpy as np
import pytest

import rldm
from rldm.analysis.teaching.growth import Growth
from rldm.reports.learner import learner_report
from rldm.sentences.cohort import change_sentence, unmatched
from tests.support import ROOT, SAMPLE, bank, text, view_of

SPRING = ROOT / "sample_data" / "maths_class_spring.csv"


@pytest.fixture(scope="module")
def spring():
    return rldm.diagnose(SAMPLE[0], SPRING, earlier=[rldm.diagnose(*SAMPLE)])


def test_moved_up_follows_the_stated_rule(spring):
    before, now = spring.view.earlier[0].diagnosis, spring.diagnosis
    sure = ((1 - before.reached) * now.reached)[:, :, 1:5].max(axis=2) >= 0.9
    moves = Growth(spring.view.earlier[0], spring.view).moves
    np.testing.assert_array_equal(moves > 0, sure & before.assessed)
    assert set(spring.growth["change"]) <= {"moved up", "moved down", "too few questions to tell"}
    row = int(np.argmax(moves[:, 2] > 0))
    assert (
        learner_report(spring.view, row).concepts[2].since.startswith("Since last time: moved up")
    )


def test_the_class_moved_where_it_was_retaught(spring):
    growth = Growth(spring.view.earlier[0], spring.view)
    assert ["moved up" in change_sentence(growth, spring.view.by_name, at) for at in range(4)] == [
        False,
        False,
        True,
        False,
    ]


def test_a_harder_test_is_not_growth():
    heading = "learner,Q1,Q2,Q3,Q4\n"
    results = text(heading + "".join(f"s{number},1,1,1,1\n" for number in range(20)))
    easy, hard = (
        view_of(bank("item,A\n" + "".join(f"Q{n},{level}\n" for n in range(1, 5))), results)
        for level in (2, 5)
    )
    for growth in Growth(easy, hard), Growth(hard, easy):
        assert not growth.moves.any()
        assert "no level" in change_sentence(growth, easy.by_name, 0)


def test_doubtful_matches_are_shown_and_not_made():
    before = view_of(bank(), text('id,name,Q1\n1,"Elm, Ana",1\n2,Bo Fern,0\n3,Cy Moss,1'))
    now = view_of(bank(), text("id,name,Q1\n1,Ana Elm,1\n2,Di Reed,0\n9,Cy Moss,1"))
    growth = Growth(before, now)
    assert growth.rows.tolist() == [0, -1, -1]
    assert [doubt[:12] for doubt in unmatched(growth)] == ["The id 2 is ", "Cy Moss has "]


def test_rows_without_ids_are_never_matched_between_tests():
    view = view_of(bank(), text("Q1,Q2,Q3\n1,0,1\n0,0,1\n1,1,0"))
    assert Growth(view, view).rows.tolist() == [-1] * 3
