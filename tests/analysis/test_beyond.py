"""Partial credit, the next question, and progress."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import entr

import rldm
from rldm.analysis.adaptive.follow_up import follow_up
from rldm.analysis.teaching.claims import Verdict
from rldm.analysis.teaching.growth import Growth
from rldm.model.assumed import assumed
from rldm.model.changes.merging import extended
from rldm.model.diagnosis import diagnose
from rldm.reports.learner import learner_report
from rldm.reports.worksheets import marking_sheet
from tests.support import ROOT, SAMPLE, bank, probabilities, room_of, simulated, text

SPRING = ROOT / "sample_data" / "maths_class_spring.csv"


def test_partial_credit_is_the_sequential_model():
    required, question = (
        np.array([[1, 0], [3, 0], [3, 4], [0, 2], [2, 5]]),
        np.array([0, 0, 0, 1, 1]),
    )
    items = pd.DataFrame(required, ["P"] * 3 + ["Q"] * 2, ["A", "B"]).assign(
        step=[1, 2, 3, 1, 2], points=[3, 3, 3, 2, 2]
    )
    marks = pd.DataFrame(
        np.random.default_rng(0).integers([4, 3], size=(40, 2)), columns=["P", "Q"]
    )
    result = rldm.diagnose(items, marks, "paper")
    profiles = np.array(list(product(range(7), repeat=2)))
    passing = np.where(
        (profiles[:, None] >= required).all(axis=2), 1 - result.items["slip"], result.items["guess"]
    )
    likelihood = np.ones((40, len(profiles)))
    for at, column in enumerate(marks):
        at_least = np.hstack(
            [np.ones((49, 1)), passing[:, question == at].cumprod(axis=1), np.zeros((49, 1))]
        )
        likelihood *= -np.diff(at_least)[:, marks[column]].T
    assert result.summary["loglik"] == pytest.approx(np.log(likelihood.mean(axis=1)).sum())
    expected = np.einsum(
        "np,pkl->nkl",
        likelihood / likelihood.sum(axis=1, keepdims=True),
        profiles[:, :, None] == np.arange(7),
    )
    np.testing.assert_allclose(probabilities(result), expected.reshape(-1, 7), atol=1e-8)


def test_the_next_item_has_the_most_information_by_enumeration():
    items, responses = simulated(learners=200, items=14, concepts=2, mixed=0)
    responses = responses.astype(float)
    responses.iloc[:5, 6:] = np.nan
    result = rldm.diagnose(items, responses)
    learners, spare = responses.index[:5], items.index[6:]

    def doubt(item, answer):
        """The entropy of the band on the item's concept, had it been answered so."""
        supposed = responses.assign(**{item: answer})
        found = rldm.diagnose(items, supposed, calibration=result.calibration).diagnosis
        return entr(found.on_floors[:5, items.loc[item].argmax()]).sum(axis=1)

    chance = result.predict()[:5]
    information = {
        item: doubt(item, responses[item])
        - chance[item] * doubt(item, 1)
        - (1 - chance[item]) * doubt(item, 0)
        for item in spare
    }
    for learner in learners:
        chosen, own = (
            result.next_items(learner),
            {item: information[item][learner] for item in spare},
        )
        assert own[chosen[0]] > 0.9 * max(own.values())
        assert len(set(chosen) & set(spare)) == 3
    assert result.next_items(responses.index[9]) == []


def test_later_picks_allow_for_earlier_ones():
    items = "item,A,B\nQ1,2,2\n" + "".join(f"A{n},3,0\nB{n},0,3\n" for n in range(3))
    result = rldm.diagnose(
        bank(items), text("learner,Q1\na,1"), calibration=assumed(rldm.read_bank(bank(items)))
    )
    assert {item[0] for item in result.next_items("a", 2)} == {"A", "B"}


def test_follow_up_asks_about_what_is_open_and_its_marks_settle_it(sample):
    picks, test = follow_up(sample, sample.by_name), sample.assessment
    assert set(picks) == set(np.flatnonzero((sample.verdict == Verdict.CHECK).any(axis=1))) != set()
    for row, items in picks.items():
        first = test.bank.required[test.bank.ids.index(items[0].id)]
        assert (sample.verdict[row, first.argmax()], first.max()) == (Verdict.CHECK, 3)
    marks = rldm.check(
        test.bank, marking_sheet(sample, picks).assign(correct=1), blanks="unanswered"
    ).responses
    merged = extended(test, marks)
    after = replace(sample, assessment=merged, diagnosis=diagnose(merged))
    assert after.roster.ids == sample.roster.ids
    assert (after.verdict[list(picks)] == Verdict.CHECK).sum() < (
        sample.verdict == Verdict.CHECK
    ).sum()


def test_a_live_check_finds_a_learners_levels_and_can_be_undone():
    items = rldm.read_bank(
        bank(
            "item,A,B\n"
            + "".join(f"A{n}{m},{n},0\nB{n}{m},0,{n}\n" for n in range(1, 7) for m in range(8))
        )
    )
    check = rldm.live_check(items, assumed(items, width=0), sure=0.9)
    first = check.next_item
    assert check.answer(True).undo().next_item == first
    while check.next_item:
        check = check.answer((items.required[items.ids.index(check.next_item)] <= [4, 1]).all())
    assert check.levels["level"].tolist() == [4, 1]
    assert check.sureness >= 0.9
    assert len(check.asked) < 20
    assert rldm.live_check(items, length=1).answer(False).next_item is None


@pytest.fixture(scope="module")
def spring():
    return rldm.diagnose(SAMPLE[0], SPRING, earlier=[rldm.diagnose(*SAMPLE)])


def test_moved_up_follows_the_stated_rule(spring):
    before, now = spring.room.earlier[0].diagnosis, spring.diagnosis
    sure = ((1 - before.reached) * now.reached)[:, :, 1:5].max(axis=2) >= 0.9
    moves = Growth(spring.room.earlier[0], spring.room).moves
    np.testing.assert_array_equal(moves > 0, sure & before.assessed)
    assert set(spring.growth["change"]) <= {"moved up", "moved down", "too few questions to tell"}
    row = int(np.argmax(moves[:, 2] > 0))
    assert (
        learner_report(spring.room, row).concepts[2].since.startswith("Since last time: moved up")
    )


def test_the_class_moved_where_it_was_retaught(spring):
    growth = Growth(spring.room.earlier[0], spring.room)
    assert [
        "moved up" in growth.for_class(spring.room.by_name, at).sentence for at in range(4)
    ] == [False, False, True, False]


def test_a_harder_test_is_not_growth():
    heading = "learner,Q1,Q2,Q3,Q4\n"
    results = text(heading + "".join(f"s{number},1,1,1,1\n" for number in range(20)))
    easy, hard = (
        room_of(bank("item,A\n" + "".join(f"Q{n},{level}\n" for n in range(1, 5))), results)
        for level in (2, 5)
    )
    for growth in Growth(easy, hard), Growth(hard, easy):
        assert not growth.moves.any()
        assert "no level" in growth.for_class(easy.by_name, 0).sentence


def test_doubtful_matches_are_shown_and_not_made():
    before = room_of(bank(), text('id,name,Q1\n1,"Elm, Ana",1\n2,Bo Fern,0\n3,Cy Moss,1'))
    now = room_of(bank(), text("id,name,Q1\n1,Ana Elm,1\n2,Di Reed,0\n9,Cy Moss,1"))
    growth = Growth(before, now)
    assert growth.rows.tolist() == [0, -1, -1]
    assert [doubt[:12] for doubt in growth.doubts()] == ["The id 2 is ", "Cy Moss has "]


def test_rows_without_ids_are_never_matched_between_tests():
    room = room_of(bank(), text("Q1,Q2,Q3\n1,0,1\n0,0,1\n1,1,0"))
    assert Growth(room, room).rows.tolist() == [-1] * 3


def test_one_learners_harder_question_changes_nobody_elses_claim():
    rows = "".join(
        f"s{number},{number % 2},{number % 2},{number % 2},{1 if number == 1 else ''}\n"
        for number in range(20)
    )
    room = room_of(bank("item,A\nQ1,3\nQ2,3\nQ3,3\nQ4,6"), text("learner,Q1,Q2,Q3,Q4\n" + rows))
    assert (room.sentence(3, 0), room.word(3, 0)) == (
        "At least Apply; no harder question was answered",
        "Apply+",
    )
    assert [rung.state for rung in learner_report(room, 3).concepts[0].rungs[4:]] == [
        "untested"
    ] * 3


def test_a_calibrated_test_can_keep_answers_to_spare_questions(sample):
    test = replace(sample.assessment, calibration=sample.diagnosis.calibration())
    spare = rldm.check(test.bank, text(f"learner,X01\n{sample.roster.ids[0]},1")).responses
    np.testing.assert_allclose(
        diagnose(extended(test, spare)).on_floors[1:], sample.diagnosis.on_floors[1:], atol=1e-6
    )
