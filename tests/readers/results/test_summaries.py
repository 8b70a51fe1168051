import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rldm
from benchmarks.reading import SUMMARIES, mark_book, outcome
from tests.support import scored, text

PLAIN = "item,points,A\nQ1,3,1\nQ2,3,2\nQ3,3,3\nQ4,3,3\n"
MARKS = np.array(
    [[3, 1, 0, 2], [1, 2, 3, 0], [0, 3, 1, 3], [2, 0, 2, 2], [3, 3, 1, 1], [1, 1, 2, 3]]
)
NAMES = ["Ana Elm", "Bo Fern", "Cy Moss", "Di Reed", "Ed Sage", "Flo Ash"]
TOP = "Oppilas,Q1,Q2,Q3,Q4\n"


def lines(labels, rows):
    cells = (",".join(f"{each:g}" for each in row) for row in rows)
    return "".join(f"{label},{row}\n" for label, row in zip(labels, cells, strict=True))


@pytest.mark.parametrize("kind", SUMMARIES)
@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_summary_is_known_in_any_language(kind, gap):
    results = TOP + lines(NAMES, MARKS) + gap + lines(["Luku"], [SUMMARIES[kind](MARKS)])
    assert list(scored(results + "* poissa = ei arvosanaa", PLAIN)) == NAMES


def test_a_last_learner_with_full_marks_stays_above_an_average():
    marks = np.vstack([MARKS, [3] * 4])
    for name in "Gus Lind", "Gus":
        results = TOP + lines([*NAMES, name, "Ka"], [*marks, marks.mean(axis=0).round(2)])
        assert list(scored(results, PLAIN)) == [*NAMES, name]


def test_each_stacked_class_may_have_its_own_average():
    others = [name.replace(" ", " Van ") for name in NAMES]
    parts = ((NAMES, MARKS), (others, 3 - MARKS))
    results = "\n".join(
        lines([*who, "Ka"], [*own, own.mean(axis=0).round(1)]) for who, own in parts
    )
    assert list(scored(TOP + results, PLAIN)) == NAMES + others


@given(st.integers(0, 10_000), st.booleans(), st.booleans())
def test_no_learner_is_lost_in_silence(seed, gaps, total):
    book = mark_book(np.random.default_rng(seed), gaps, total, summaries=False)
    assert outcome(book) in ("right", "a learner lost, with a note")


def test_columns_of_sums_are_no_questions_without_a_bank():
    total = MARKS.sum(axis=1)
    rows = np.column_stack(
        [MARKS[:, :2], MARKS[:, :2].sum(axis=1), MARKS[:, 2:], total, (total / 0.12).round()]
    )
    reading = rldm.check(None, text("Oppilas,Q1,Q2,Osa,Q3,Q4,Yht,Pros\n" + lines(NAMES, rows)))
    assert (reading.bank.ids, reading.doubt) == (("Q1", "Q2", "Q3", "Q4"), None)


def test_counts_under_columns_of_letters_are_no_learner():
    results = "id,Q1,Q2,Q3\nKey,A,B,C\na,A,B,C\nb,A,C,C\nc,B,B,C\nd,A,B,D\nOikein,3,3,3"
    assert list(scored(results)) == list("abcd")


def test_each_class_may_end_in_its_mean_with_no_gap():
    others, second = [f"{name}son" for name in NAMES], MARKS[::-1] // 2
    results = TOP + lines([*NAMES, "Ka 4A"], [*MARKS, MARKS.mean(axis=0).round(2)])
    results += lines([*others, "Ka 4B"], [*second, second.mean(axis=0).round(2)])
    assert list(scored(results, PLAIN)) == [*NAMES, *others]


def test_the_commonest_marks_may_end_a_run_of_summaries():
    summaries = [MARKS.mean(axis=0).round(2), MARKS.max(axis=0), [3, 1, 1, 2]]
    results = TOP + lines([*NAMES, "Media", "Massimo", "Moda"], [*MARKS, *summaries])
    assert list(scored(results, PLAIN)) == NAMES


def test_full_marks_may_stand_first_under_any_label():
    assert list(scored(TOP + lines(["Maks poeng", *NAMES], [[3] * 4, *MARKS]), PLAIN)) == NAMES


@pytest.mark.parametrize("name", ["Zoe van Dijk", "Zoe dell"])
def test_a_last_learner_who_got_all_right_stays_whatever_their_name(name):
    results = TOP + lines([*NAMES, name], [*MARKS // 2, [1] * 4])
    assert list(scored(results, PLAIN)) == [*NAMES, name]
