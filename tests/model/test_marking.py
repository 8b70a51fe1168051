import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rldm
from rldm.model.bank import Item
from rldm.model.changes.editing import with_key
from rldm.model.key_checks import unused_key
from rldm.model.marking import Marker, is_right
from rldm.model.scoring import score
from tests.support import FIXTURES, bank, scored, text

TRICKY = [
    "bb", "Bb", "BB", "CO", "Co", "co", "E. coli", "E. histolytica", "E", "e", "ABC", "CAB",
    "A, B, C", "a/b", "b/a", "ab", "A/B", "B/A", "1", "1,000", "1000", "1.000", "1.0", "5,302",
    "5302", "5.302", "x²", "x2", "10²", "102", "Paris", "paris", "Paris.", "True", "true", "T", "t",
    "2; 3", "3; 2", "Na", "-", "+", "abs", "NA", "5 mW", "5 MW", "5mW", "1 1/2", "11/2",
]  # fmt: skip
OPTIONS = st.sampled_from(TRICKY) | st.text("aAbB01,./; ", min_size=1, max_size=4).map(
    lambda each: " ".join(each.split())
).filter(bool)


def quiz(answers, key, **details):
    """Each learner also answers a question in words, so that nobody is absent."""
    content = io.StringIO()
    rows = ([f"s{at}", answer, "seven"] for at, answer in enumerate(answers))
    csv.writer(content, quoting=csv.QUOTE_ALL).writerows([["id", "Q1", "Q2"], *rows])
    items = rldm.read_bank(bank("item,A\nQ1,2\nQ2,2"))
    own = Item("Q1", key=key, **details), Item("Q2", key="seven")
    return replace(items, items=own), text(content.getvalue())


def marks(answers, key, details=None, **choices):
    found = rldm.check(*quiz(answers, key, **details or {}), cells="answers", **choices).scored
    return "".join(".01"[each + 1] for each in found.answers[:, 0])


@settings(max_examples=400)
@given(st.lists(OPTIONS, min_size=2, max_size=5, unique=True), st.data())
def test_two_different_options_are_never_both_right(options, data):
    key = data.draw(st.sampled_from(options) | OPTIONS)
    try:
        found = marks(options, key)
    except rldm.RldmError:
        found = marks([*options, key], key, close_answers="wrong")[:-1]
    assert found.count("1") <= 1
    assert key not in options or found[options.index(key)] == "1"


@pytest.mark.parametrize(
    ("key", "other"),
    [
        ("1,000", "1"), ("bb", "BB"), ("bb", "Bb"), ("CO", "Co"), ("E. coli", "E. histolytica"),
        ("CAB", "ABC"), ("a/b", "b/a"), ("10²", "102"), ("5 mW", "5 MW"), ("1 1/2", "11/2"),
        ("+", "-"), ("K", "Na"), ("sin", "abs"),
    ],
)  # fmt: skip
def test_a_different_answer_is_wrong_without_asking(key, other):
    assert marks([key, other], key) == "10"


@pytest.mark.parametrize(
    ("key", "answers"),
    [
        ("5302", ["5,302", "12"]),
        ("Paris", ["Paris", "paris"]),
        ("2.0", ["2", "2.00"]),
        ("CO", ["Co", "x"]),
        ("ABC", ["CAB", "D"]),
        ("Na", ["na", "Cl"]),
        ("AB", ["A+B", "D"]),
        ("C", ["C. elegans", "D"]),
    ],
)
def test_a_close_answer_is_for_the_user_to_rule_on(key, answers):
    with pytest.raises(rldm.ChoiceNeededError, match=f'for the key "{key}" of Q1') as asked:
        marks(answers, key)
    assert asked.value.choice == "close_answers"
    assert marks(answers, key, close_answers="right")[0] == "1"
    assert marks(answers, key, {"reject": answers[1]}, accept={"Q1": answers[0]}) == "10"


@pytest.mark.parametrize(
    ("key", "typed"), [("Paris", "paris."), ("0.5", ",50"), ("5 cm", "5cm"), ("B", "b) seven")]
)
def test_the_one_other_form_of_the_key_is_right(key, typed):
    assert marks([typed, typed, "C"], key) == "110"


def test_a_test_of_letters_takes_them_in_any_case_and_order():
    results = 'learner,Q1,Q2,Q3\na,b,CA,d\nb,B,AC,D\nc,B,"a, c",A'
    assert scored(results) == {"a": "111", "b": "111", "c": "110"}


def test_a_question_can_have_several_right_answers():
    items = "item,key,accept,A\nQ1,six,6 | VI,1\nQ2,x,,1"
    assert scored("id,Q1,Q2\na,6,x\nb,VI,x\nc,six,x\nd,5,x", items) == {
        "a": "11",
        "b": "11",
        "c": "11",
        "d": "01",
    }


def test_a_sign_for_no_answer_counts_once_it_is_made_the_key():
    reading = rldm.check(*quiz(["-", "plus", "BLANK"], "plus"))
    assert reading.scored.answers[:, 0].tolist() == [-1, 1, -1]
    found = score(with_key(reading.bank, "Q1", "-"), reading.responses)
    assert found.answers[:, 0].tolist() == [1, 0, -1]


@pytest.mark.parametrize(
    ("layout", "key", "obstacle", "remarked"),
    [
        ("scanner", "A", "file_key", [0, 1]),
        ("google_forms", "2/6", "file_marks", [0, 1]),
        ("gradescope", "A", "no_answers", None),
        ("zipgrade", "A", "versions", None),
    ],
)
def test_an_edited_key_says_why_it_is_not_used_and_remark_uses_it(layout, key, obstacle, remarked):
    items, file = (
        with_key(rldm.read_bank(bank()), "Q1", key),
        FIXTURES / "layouts" / f"{layout}.csv",
    )
    reading = rldm.check(items, file)
    assert unused_key(Marker(items, reading.responses), items.items[0]).obstacle == obstacle
    assert reading.scored.answers[:, 0].tolist() == [1, 0]
    if remarked:
        assert rldm.check(items, file, remark=["Q1"]).scored.answers[:, 0].tolist() == remarked


def test_an_accepted_answer_is_right_though_the_tool_gave_it_nothing():
    heading = "Timestamp,Total score,Name,Capital?,Capital? [Score]\n"
    answers = ("Ana", "Rome", 1), ("Bo", "Roma", 0), ("Cy", "Roma", 0), ("Di", "Milan", 0)
    results = heading + "".join(
        f"2026/01/05 9:00:00 AM GMT,{mark}.00 / 1,{name},{answer},{mark}.00 / 1\n"
        for name, answer, mark in answers
    )
    items = "item,text,accept,A\nQ1,Capital?,Roma,2"
    assert scored(results, items) == {"Ana": "1", "Bo": "1", "Cy": "1", "Di": "0"}


def test_a_typed_answer_that_the_teacher_rejected_is_wrong():
    item = Item("Q1", key="Paris")
    assert (is_right(item, "paris"), is_right(item._replace(reject="paris"), "paris")) == (
        True,
        False,
    )
