import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rldm
from tests.support import bank, scored, text

POINTS = "item,points,A\nQ1,2,1\nQ2,2,2\nQ3,4,3\n"
KEYS = "item,key,A\nQ1,A,1\nQ2,B,2\nQ3,C,3\n"
WORDS = "item,key,A\nQ1,six,1\nQ2,Paris,2\nQ3,red,3\n"


def notes(items, results):
    reading = rldm.check(bank(items), text(results))
    reading.course()
    return " ".join(reading.notes())


@given(
    st.integers(0, 1000),
    st.sampled_from(["sum", "percent", "grade", "count", "weighted", "penalty"]),
)
def test_any_usual_total_passes_without_a_word(seed, kind):
    rng = np.random.default_rng(seed)
    right = rng.random((25, 8)) < 0.6
    totals = {
        "sum": 2 * right.sum(axis=1),
        "percent": (100 * right.mean(axis=1)).round(),
        "grade": (7 * right.mean(axis=1)).round(2),
        "count": right.sum(axis=1),
        "weighted": right @ rng.integers(1, 5, 8),
        "penalty": right.sum(axis=1) - 0.25 * (~right).sum(axis=1),
    }[kind]
    items = "item,key,A\n" + "".join(f"Q{at},A,2\n" for at in range(8))
    answers = np.where(right, "A", rng.choice(list("BCD"), right.shape))
    rows = (f"s{at},{','.join(own)},{totals[at]:g}\n" for at, own in enumerate(answers))
    assert notes(items, f"id,{','.join(f'Q{at}' for at in range(8))},Score\n{''.join(rows)}") == ""


@pytest.mark.parametrize(
    "rows",
    ["a,1,0.5,1,7\nb,0,1,0.75,5\nc,1,1,0,4", "a,100,50,100,7\nb,0,100,75,5\nc,100,100,0,4"],
    ids=["fractions", "percentages"],
)
def test_the_total_shows_that_cells_are_shares(rows):
    expected = {"a": "101", "b": "010", "c": "110"}
    assert scored("id,Q1,Q2,Q3,Total\n" + rows, POINTS, cells="marks") == expected


def test_a_wrong_key_is_named():
    results = "id,Q1,Q2,Q3,Total\na,A,D,C,3\nb,A,B,C,2\nc,B,D,A,1\nd,A,D,C,3\ne,C,A,C,1"
    with pytest.raises(rldm.ChoiceNeededError, match='if the key of Q2 were "D"') as stopped:
        scored(results, KEYS)
    assert stopped.value.choice == "ignore_totals"
    assert scored(results, KEYS, ignore_totals=True)["a"] == "101"


def test_an_unmarked_second_version_stops_the_reading():
    rows = ["A,B,C,3", "C,A,B,3", "A,B,D,2", "C,A,D,2", "D,B,C,2", "C,D,B,2", "A,B,C,3", "C,A,B,3"]
    results = "id,Q1,Q2,Q3,Total\n" + "".join(f"s{at},{row}\n" for at, row in enumerate(rows))
    with pytest.raises(rldm.ChoiceNeededError, match="another version"):
        scored(results, KEYS)


def test_the_total_rules_on_typed_answers():
    results = (
        "id,Q1,Q2,Q3,Score\na,6,Paris,red,3\nb,six,paris,red,2\nc,6,Lyon,blue,1\nd,five,Paris,Red,2"
    )
    assert scored(results, WORDS) == {"a": "111", "b": "101", "c": "100", "d": "011"}


def test_one_total_added_wrongly_is_a_note_and_many_stop():
    rows = "id,Q1,Q2,Q3,Total\na,2,2,4,8\nb,0,1,3,4\nc,2,0,0,2\nd,1,1,1,{}\ne,0,2,2,{}\nf,2,1,4,{}"
    assert "In row 5 it is 5, and the questions add up to 3" in notes(POINTS, rows.format(5, 4, 7))
    with pytest.raises(rldm.ChoiceNeededError, match="3 learners"):
        notes(POINTS, rows.format(5, 1, 2))


def test_questions_that_are_left_out_may_be_in_the_total():
    results = "id,Q1,Q2,Q3,Q4,Total\na,A,B,C,D,4\nb,A,A,C,A,2\nc,B,B,A,D,2"
    assert scored(results, KEYS, skip_unmatched=True) == {"a": "111", "b": "101", "c": "010"}


def test_a_total_under_any_heading_catches_a_wrong_key():
    rows = "Ann,A,B,A,{}\nBen,B,B,A,{}\nCai,B,A,A,{}\nDee,A,B,C,{}\nEli,C,C,C,{}"
    results = "name,Q1,Q2,Q3,Yhteensä\n" + rows
    with pytest.raises(rldm.ChoiceNeededError, match='if the key of Q3 were "A"'):
        scored(results.format(3, 2, 1, 2, 0), KEYS)
    assert scored(results.format(11, 12, 13, 11, 12), KEYS)["Dee"] == "111"  # their ages
