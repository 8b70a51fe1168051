import numpy as np
import pytest

from benchmarks.courses import diagnosed
from rldm.analysis.teaching.next_steps import groups, next_levels, priorities
from rldm.analysis.teaching.verdicts import Verdict
from rldm.reports.cohort import group_cards
from rldm.reports.learner import learner_report
from rldm.sentences.learner import step_name
from rldm.simulation.courses import Term, draw_course

VERDICTS = {
    "start_lower": Verdict.NOT_YET,
    "teach": Verdict.NOT_YET,
    "check": Verdict.CHECK,
    "go_on": Verdict.REACHED,
}


@pytest.fixture(scope="module", params=[1, 6])
def view(request):
    return diagnosed(draw_course(Term(quizzes=request.param, questions=20, concepts=5), 3)).view


def test_a_group_has_one_grid_word_and_lists_what_it_missed(view):
    for concept in range(5):
        found = groups(view, view.by_name, concept)
        assert len(found) <= 4
        everyone = np.concatenate([group.learners for group in found])
        assert sorted(everyone) == np.flatnonzero(view.known[:, concept]).tolist()
        for group in found:
            assert set(view.verdict[group.learners, concept]) == {VERDICTS[group.kind]}
            for item, count in group.missed:
                assert view.diagnosis.required[item, concept] == group.level
                assert count == (view.diagnosis.answers[group.learners, item] == 0).sum()


def test_a_next_step_that_is_not_the_groups_is_said(view):
    for concept in range(5):
        cards = group_cards(view, view.by_name, concept).cards
        for group, card in zip(groups(view, view.by_name, concept), cards, strict=True):
            for row, step in zip(
                group.learners, next_levels(view, group.learners, concept), strict=True
            ):
                lines = [line for line in card.lines if view.labels[row] in line]
                said = [f"is {step_name(view.scale, step)} for" in line for line in lines]
                assert said == [True] * int(step != group.level)


def test_priorities_are_few_and_each_has_its_own_missed_question(view):
    for row in range(28):
        found = priorities(view, row)
        missed = [each.missed for each in found if each.missed is not None]
        assert len(found) <= 3
        assert len(set(missed)) == len(missed)
        assert not view.diagnosis.evidence.answers[row, missed].any()


def test_few_who_work_alone_are_sent_past_their_next_step(view):
    for concept in range(5):
        for group in groups(view, view.by_name, concept):
            passed = next_levels(view, group.learners, concept) < group.level
            assert group.kind != "go_on" or passed.mean() <= 0.25


def test_priorities_are_the_concepts_not_yet_reached_in_the_banks_order(view):
    for row, verdicts in enumerate(view.verdict):
        concepts = [each.concept for each in priorities(view, row)]
        assert concepts == sorted(concepts)
        if not_yet := np.flatnonzero(verdicts == Verdict.NOT_YET).tolist():
            assert {*concepts} <= {*not_yet}
            page = str(learner_report(view, row).priorities)
            assert [at for at, name in enumerate(view.concepts) if name in page] == not_yet


def test_the_question_to_go_over_is_on_its_concept_and_within_reach(view):
    diagnosis, predicted = view.diagnosis, view.diagnosis.predict()
    chosen, missed = [], []
    for row in range(28):
        for concept, _, asking in priorities(view, row):
            if asking is not None:
                item, asks = diagnosis.askings.item[asking], diagnosis.required[:, concept] > 0
                assert asks[item]
                chosen.append(predicted[row, item])
                missed.append(predicted[row, asks & (diagnosis.answers[row] == 0)].max())
    assert np.mean(chosen) > np.mean(missed) - 0.03
    assert min(chosen) > 0.2
