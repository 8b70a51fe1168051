from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rldm
from benchmarks.courses import as_files, diagnosed
from rldm.analysis.change.growth import since
from rldm.model.quiz import Judgement
from rldm.reports.cohort import change
from rldm.reports.learner import learner_report
from rldm.simulation.courses import Term, draw_course
from tests.support import ROOT, SAMPLE, bank, text

SPRING = ROOT / "sample_data" / "maths_class_spring.csv"


@pytest.fixture(scope="module")
def spring():
    return rldm.diagnose(SAMPLE[0], SPRING, earlier=[rldm.diagnose(*SAMPLE)])


def test_the_class_moved_where_it_was_retaught_by_its_own_marks(spring):
    view = spring.view
    changes = [since(view).for_cohort(view.by_name, at) for at in range(4)]
    assert [each.direction for each in changes] == ["unclear", "unclear", "up", "unclear"]
    items = pd.read_csv(SAMPLE[0], index_col=0).query("Fractions > 0").index
    before, now = (pd.read_csv(each, index_col=0).filter(items) for each in (SAMPLE[1], SPRING))
    assert changes[2][2:4] == pytest.approx(
        [np.nanmean(each[(before + now).notna()]) for each in (before, now)]
    )


def test_where_the_class_has_moved_a_smaller_gain_names_a_learner():
    named = []
    for gain in 0, 1.5:
        term = Term(quizzes=2, questions=24, again=24, gain=gain, step=0, absent=0)
        items, quizzes = as_files(draw_course(term, 0))
        for quiz, right in zip(quizzes.values(), (0, 7), strict=True):
            asked = quiz.columns[:24:3]
            quiz.loc["L00000", asked] = [1] * right + [0] * (8 - right)
        twice = {date: quiz.iloc[:, :24] for date, quiz in quizzes.items()}
        named.append(rldm.diagnose(items, twice).growth["change"][0])
    assert named == ["too few questions to tell", "moved up"]


def test_no_sentence_contradicts_a_teachers_level():
    view = diagnosed(draw_course(Term(quizzes=2, questions=36, again=36, gain=1.5), 0)).view
    row, at = np.argwhere(since(view).moves > 0)[0]
    assert "moved up" in str(learner_report(view, row).concepts[at].asides)
    course = view.course.judged(view.roster.ids[row], view.concepts[at], Judgement(1))
    judged = replace(view, course=course)
    assert "moved" not in str(learner_report(judged, row).concepts[at].asides)
    cards = change(since(judged), judged.by_name).sections[0].cards
    assert view.labels[row] not in str([each for each in cards if each.title == view.concepts[at]])


def test_an_easier_quiz_is_not_growth_and_old_questions_are_suggested():
    view = diagnosed(draw_course(Term(quizzes=2, questions=24, gain=0, step=0, easier=1.2), 1)).view
    assert not since(view).moves.any()
    _, lines, (_, again) = change(since(view), view.by_name)
    assert "cannot be told from easier questions" in lines[0]
    assert [len(card.lines) for card in again.cards] == [3, 3, 3]
    assert [item < 24 for item in since(view).asked_twice.to_ask_again(0)] == [True] * 3


def test_one_learner_who_truly_leaps_is_named_alone():
    items = "item,A\n" + "".join(f"I{n},{2 + n % 2}\n" for n in range(16))

    def quiz(able):
        rows = (f"s{n:03}" + f",{int(n < able)}" * 16 for n in range(20))
        return text("\n".join(["learner," + ",".join(f"I{n}" for n in range(16)), *rows]))

    growth = rldm.diagnose(bank(items), {"2026-09-07": quiz(10), "2026-11-30": quiz(11)}).growth
    assert growth.query("change != 'too few questions to tell'")["learner"].tolist() == ["s010"]
