from dataclasses import replace

import numpy as np
import pytest
from scipy.special import entr

import rldm
from rldm.analysis.adaptive.follow_up import follow_up
from rldm.analysis.teaching.verdicts import Verdict
from rldm.model.assumed import assumed
from rldm.model.changes.quizzes import with_follow_up
from rldm.model.diagnosing import diagnose
from rldm.reports.worksheets import marking_sheet
from rldm.result import Result
from rldm.samples import SAMPLES
from tests.support import bank, sheet_of, simulated, text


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
    picks, test = follow_up(sample, sample.by_name), sample.course
    assert set(picks) == set(np.flatnonzero((sample.verdict == Verdict.CHECK).any(axis=1))) != set()
    for row, items in picks.items():
        first = test.bank.required[test.bank.ids.index(items[0].id)]
        assert (sample.verdict[row, first.argmax()], first.max()) == (Verdict.CHECK, 3)
    sheet = sheet_of(marking_sheet(sample, picks)).assign(correct=1)
    merged = with_follow_up(test, rldm.check(test.bank, sheet, blanks="unanswered").responses, None)
    after = replace(sample, course=merged, diagnosis=diagnose(merged))
    assert after.roster.ids == sample.roster.ids
    assert (after.verdict[list(picks)] == Verdict.CHECK).sum() < (
        sample.verdict == Verdict.CHECK
    ).sum()


@pytest.fixture(scope="module")
def weeks():
    course = SAMPLES["weeks"].open()
    return Result(course, diagnose(course))


def test_a_concept_left_for_weeks_is_offered_for_a_check(weeks):
    view = weeks.view
    assert view.stale.mean(axis=0).round().tolist() == [1, 0, 0, 0]
    picks = follow_up(view, view.by_name)
    assert len(picks) == 28
    recent = {each for quiz in view.course.quizzes[-3:] for each in quiz.responses.questions}
    sat_all = view.diagnosis.answered_on.any(axis=2).all(axis=0)
    assert not recent & {item.id for row, own in picks.items() if sat_all[row] for item in own}


def test_a_live_check_starts_from_the_courses_picture_and_moves_it(weeks):
    check = weeks.live_check(weeks.view.roster.ids[0], sure=0.99)
    before = check.view.diagnosis.reached[0]
    np.testing.assert_allclose(before[1:, 3], weeks.diagnosis.reached[0, 1:, 3], atol=0.05)
    right, wrong = (check.answer(each).view.diagnosis.reached[0].sum() for each in (True, False))
    assert wrong < before.sum() < right
