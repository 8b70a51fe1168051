"""What the default method promises about a printed level, whatever the answers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rldm
from benchmarks import real, unlike
from benchmarks.common import data_set
from benchmarks.verdicts import calls
from rldm.analysis.teaching.next_steps import next_levels
from rldm.sentences.cohort import headlines
from rldm.sentences.learner import level_sentence
from tests.support import SHARED, bank, needs_shared, probabilities, simulated, text, view_of


def quizzes(seed):
    """One of the paper's kind, and one unlike it; both of single-concept questions."""
    soft = unlike.three_pl(np.random.default_rng(seed), 0.6, (1, 2, 3, 4))
    return simulated(seed, items=12, concepts=3, mixed=0, correlation=0.85), soft[:2]


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_doing_better_on_a_concept_never_prints_a_lower_level(seed):
    for items, responses in quizzes(seed):
        responses.iloc[0] = (items.iloc[:, 0] > 0).astype(np.int8)  # full marks, and nothing else
        diagnosis = rldm.diagnose(items, responses, scale="Bloom").diagnosis
        for at, concept in enumerate(diagnosis.concepts):
            own, level = responses.loc[:, items[concept] > 0].to_numpy(), diagnosis.level[:, at]
            no_worse = (own[:, None] >= own).all(axis=2)
            assert (level[:, None] >= level)[no_worse].all()
            assert (level[own.all(axis=1)] == items[concept].max()).all()


def test_one_right_answer_is_never_a_sure_level():
    items, responses = simulated(
        learners=300, items=13, mixed=0, correlation=0.9, noise=(0.02, 0.05)
    )
    responses = responses.mask(np.random.default_rng(0).random(responses.shape) < 0.4)
    view = view_of(items, responses)
    lone = (view.diagnosis.right_at.sum(axis=2) == 1) & (view.level > 0)
    likely = np.take_along_axis(view.diagnosis.reached, view.level[..., None], axis=2)[..., 0] > 0.9
    assert (lone & likely).any()
    said = {level_sentence(view, *cell) for cell in np.argwhere(lone).tolist()}
    assert not view.sure[lone].any()
    assert not any(sentence.startswith("At least") for sentence in said)


@pytest.mark.parametrize(("items", "options"), [(4, 2), (8, 2), (8, 4), (24, 2), (80, 4)])
def test_a_guessing_class_gets_few_levels_at_any_size_of_bank(items, options):
    given = []
    for seed in range(6):
        questions, responses = simulated(seed, items=items, mixed=0)
        luck = np.random.default_rng(seed).random(responses.shape) < 1 / options
        responses[:] = luck.astype(np.int8)
        given.append(
            rldm.diagnose(questions.assign(options=options), responses).diagnosis.level > 0
        )
    assert np.mean(given) < 0.1


def test_verdicts_hold_in_a_world_unlike_the_model(monkeypatch):
    monkeypatch.setattr(unlike, "CLASSES", 25)
    *_, claims, verdicts, given, reversed_ = unlike.row(0.7, (1, 2, 3, 4), False, 28, seed=0)
    claims, verdicts, given = (float(each.strip("%")) for each in (claims, verdicts, given))
    assert (claims < 5, verdicts < 10, given > 58, reversed_) == (True, True, True, "0")


def test_few_questions_leave_a_share_unsure_however_many_learners_sit_them():
    quiz = unlike.three_pl(np.random.default_rng(0), 0.7, (1, 2, 3, 4), learners=4000)
    diagnosis = rldm.diagnose(quiz.items, quiz.answers).diagnosis
    assert 0.04 < diagnosis.share_variance(np.arange(4000), 0, 3) ** 0.5 < 0.2


def test_nobody_is_sent_back_to_a_level_at_which_they_missed_nothing():
    view = view_of(*unlike.three_pl(np.random.default_rng(1), 0.5, (1, 2, 3, 4))[:2])
    for concept in range(3):
        steps = next_levels(view, np.arange(28), concept)
        missed = view.diagnosis.wrong_at[:, concept].cumsum(axis=1)[np.arange(28), steps] > 0
        assert (missed | (steps > view.level[:, concept])).all()


@pytest.mark.parametrize("answer", [0, 1])
def test_thousands_of_learners_with_the_same_answers_settle(answer):
    items, responses = simulated(learners=3000, items=15, concepts=3, mixed=0.2)
    result = rldm.diagnose(items, responses * 0 + answer)
    assert result.summary["converged"]
    assert np.abs(result.diagnosis.reached[:, :, 1] - answer).max() < 0.02


class TestMarksInBetween:
    ITEMS = "item,points,Essays\n" + "".join(f"Q{at},5,3\n" for at in range(6))

    def result(self, **options):
        rng = np.random.default_rng(0)
        marks = rng.binomial(5, rng.beta(8, 3, (28, 1)), (28, 6))
        self.marks = pd.DataFrame(marks, columns=[f"Q{at}" for at in range(6)])
        return rldm.diagnose(bank(self.ITEMS), self.marks, **options)

    def test_count_under_the_default(self):
        result = self.result()
        reached = result.diagnosis.reached[:, 0, 3]
        assert reached.mean() > 0.7
        assert np.corrcoef(reached, self.marks.sum(axis=1))[0, 1] > 0.85
        np.testing.assert_allclose(result.items["correct"], self.marks.mean() / 5, atol=1e-6)

    @pytest.mark.parametrize(
        "options", [{"pass_mark": 1}, {"pass_mark": 0.6}, {"method": "pa-dina"}]
    )
    def test_are_right_or_wrong_under_a_pass_mark_or_another_method(self, options):
        result = self.result(**options)
        right = (self.marks >= 5 * options.get("pass_mark", 1)).astype(int)
        plain = rldm.diagnose(bank(self.ITEMS.replace(",5,", ",1,")), right, options.get("method"))
        np.testing.assert_array_equal(probabilities(result), probabilities(plain))

    def test_that_leave_a_level_open_do_not_pass_it_by(self):
        view = self.result().view
        open_ = (view.level[:, 0] == 3) & (view.reached[:, 0] < 0.8)
        assert open_.any()
        assert (next_levels(view, np.flatnonzero(open_), 0) == 3).all()

    def test_are_not_full_marks(self):
        rows = "learner,Q0,Q1,Q2,Q3,Q4,Q5\na,5,5,5,5,5,5\nb,1,0,1,2,0,1\nc,4,4,3,4,5,4"
        view = view_of(bank(self.ITEMS), text(rows))
        assert view.level[:, 0].tolist() == [3, 0, 3]
        assert view.diagnosis.won_at[:, 0, 3].tolist() == [6, 1, 4.8]


def unsteady(name):
    folder = SHARED / "classes" / "unsteady"
    return [pd.read_csv(folder / f"{name}_{part}.csv", index_col=0) for part in ("bank", "results")]


@needs_shared
class TestOnSharedData:
    @pytest.mark.parametrize("name", ["flip", "flip_onelevel", "overclaim", "noreteach"])
    def test_one_answer_one_classmate_or_the_options_reverse_no_verdict(self, name):
        items, responses = unsteady(name)
        changed = responses.copy()
        changed.iloc[2, 0] = 1 - changed.iloc[2, 0]
        before = rldm.diagnose(items, responses).diagnosis
        without_options = items.drop(columns="options", errors="ignore")
        for other in (items, changed), (items, responses[:-1]), (without_options, responses):
            after = rldm.diagnose(*other).diagnosis
            assert not (calls(before)["verdict"] * calls(after)["verdict"] < 0).any()
            assert np.abs(before.reached.mean(axis=0) - after.reached.mean(axis=0)).max() < 0.15

    def test_a_class_that_averages_43_percent_has_something_to_reteach(self):
        view = view_of(*unsteady("noreteach"))
        assert headlines(view, view.by_name)[1].endswith("the one to reteach to everyone.")

    @pytest.mark.parametrize("name", ["ecpe", "timss11_aut"])
    def test_halves_of_a_real_test_agree(self, name):
        pairs = (real.halves(*each) for each in real.classes(data_set(name), 28, 12, seed=0))
        products = pd.concat(first * second for first, second in pairs)
        assert ((products < 0).sum() / (products != 0).sum() < [0.05, 0.1]).all()
