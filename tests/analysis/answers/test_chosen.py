from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rldm
from rldm.analysis.answers.chosen import sittings
from rldm.analysis.teaching.course_view import CourseView
from rldm.errors import ChoiceNeededError
from rldm.model.changes.corrections import with_mark
from rldm.model.changes.learners import deleted
from rldm.reports.answers import question_card
from rldm.reports.mark_book import mark_book
from rldm.storage.copies import for_cohort, with_codes
from tests.support import FIXTURES, SHARED, bank, needs_shared, text

KEYS = "item,key\nQ1,A\nQ2,B"
RESULTS = "name,class,Q1,Q2\nAna,7A,A,C\nBo,7A,D,C\nCy,7B,D,B\nDi,7B,,C"


def asked(course, question):
    return sittings(course)[0].questions[question]


@given(st.lists(st.tuples(*[st.sampled_from("ABCD")] * 2), min_size=2, max_size=12))
def test_options_and_scores_are_plain_counts(rows):
    frame = pd.DataFrame(rows, columns=["Q1", "Q2"]).rename(index="s{}".format)
    found = rldm.questions(frame.rename_axis("learner"), bank(KEYS))
    counts = found.options.set_index(["item", "answer"])["learners"].to_dict()
    assert counts == frame.melt().value_counts().to_dict()
    assert found.scores["marks"].tolist() == [(one == "A") + (two == "B") for one, two in rows]


def test_answers_are_kept_beside_the_exports_marks():
    found = rldm.questions(FIXTURES / "layouts/google_forms.csv").options
    assert set(found["right"]) == {0, 1}
    assert not found["answer"].isin(["0", "1"]).all()


def test_a_card_splits_each_answer_by_class_and_names_who_gave_it():
    view = CourseView(rldm.questions(text(RESULTS), bank(KEYS)).course)
    card = question_card(view, asked(view.course, "Q2"), view.by_name)
    assert (card.right, card.cohorts) == ("25% right", ["7A", "7B"])
    wrong = card.bars[0]
    assert (wrong.answer, wrong.learners, wrong.by_cohort) == ("C", 3, ["100%", "50%"])
    assert wrong.names == [("7A", "Ana and Bo"), ("7B", "Di")]


def test_a_corrected_mark_takes_the_answer_that_was_read_with_it():
    course = rldm.questions(text(RESULTS), bank(KEYS)).course
    question = asked(with_mark(course, 0, "Bo", "Q1", 1), "Q1")
    assert sorted((each.answer, len(each.rows)) for each in question.options) == [
        ("A", 1),
        ("D", 1),
    ]
    assert question.share_right(np.arange(4)) == 2 / 3


def test_each_stage_says_what_the_next_would_add():
    stages = {
        None: "Pick the right answers to 2 questions",
        KEYS: "Give each question a concept",
        "item,key,concept\nQ1,A,Heat\nQ2,B,Light": "Give each question a level too",
    }
    for items, line in stages.items():
        assert rldm.questions(text(RESULTS), items and bank(items)).summary()[-1].startswith(line)
    done = rldm.questions(text(RESULTS), bank("item,key,Heat\nQ1,A,2\nQ2,B,3"))
    assert done.summary() == [
        'Q2: 25% right. 3 learners answered "C".',
        'Q1: 33% right. 2 learners answered "D".',
    ]
    assert done.scores.iloc[1].tolist() == ["Ana", "Heat", 1, 2, 1, 2]


@needs_shared
def test_the_miskeyed_item_of_sat12_leads_and_is_the_only_one_doubted():
    folder = SHARED / "data/sat12"
    first, *rest = rldm.questions(folder / "options.csv", folder / "key.csv").summary()
    assert first.startswith("Item.32") and "Check the key: 92 of the 152" in first
    assert "Check the key" not in str(rest)


@pytest.mark.parametrize(
    ("results", "items", "choice"),
    [
        ("name,Q1,Q2\nAna,5,4\nBo,1,1", "item,Heat\nQ1,1\nQ2,1", "full_marks"),
        ("name,Q1\nAna,Paris\nBo,paris", "item,key\nQ1,Paris", "close_answers"),
        ("name,Q1,Q2,Q3\nAna,1,,\nBo,,1,\nCy,1,,1", None, "blanks"),
    ],
)
def test_scores_wait_for_whatever_a_diagnosis_would_ask(results, items, choice):
    with pytest.raises(ChoiceNeededError) as raised:
        rldm.questions(text(results), items and bank(items))
    assert raised.value.choice == choice


def test_the_mark_book_weighs_points_counts_blanks_and_skips_what_does_not_count():
    items = bank("item,points,key,Heat\nQ1,1,,1\nQ2,1,,1\nQ3,8,,2\nQ4,1,,1\nQ5,1,,1")
    results = text("name,Q1,Q2,Q3,Q4,Q5\nAna,0,0,8,1,B\nBo,1,,,1,C\nCy,,,,,")
    course = replace(rldm.questions(results, items).course, left_out=frozenset({"Q4"}))
    book = mark_book(CourseView(course), np.arange(3)).fillna(-1)
    assert list(book)[1:] == ["Marks (out of 10)", "Overall %", "Heat %"]
    assert book.iloc[:, 1:].to_numpy().tolist() == [[8, 80, 80], [1, 10, 10], [-1, -1, -1]]


def test_a_label_finds_its_answer_in_another_form():
    items = bank("item,key,misconceptions\nQ1,A,d: ratio 1:2 flipped\nQ2,B,")
    options = rldm.questions(text(RESULTS), items).options.set_index(["item", "answer"])
    assert options["misconception"]["Q1", "D"] == "ratio 1:2 flipped"


def test_keys_and_then_levels_can_come_later(tmp_path):
    course = rldm.CourseFile(tmp_path / "course.rldm")
    course.add(text(RESULTS))
    assert rldm.questions(course.path, bank(KEYS)).scores["marks"].tolist() == [1, 0, 1, 0]
    for items in KEYS, "item,concept\nQ1,Heat\nQ2,Heat", "item,Heat\nQ1,2\nQ2,3":
        course.add(bank=bank(items), questions="same")
    assert rldm.diagnose(course.path).diagnosis.required.tolist() == [[2], [3]]


def test_a_labelled_answer_goes_with_the_learner_who_typed_it():
    results = text("name,class,Q1,Q2\nAna,7A,Zed told me,B\nBo,7B,soil,A\nCy,7B,light,A")
    items = bank("item,key,misconceptions,Heat\nQ1,light,Zed told me: x | soil: x,1\nQ2,A,B: x,2")
    view = rldm.diagnose(items, results).view
    copies = with_codes(view.course), for_cohort(view, [1, 2]), deleted(view.course, "Ana")
    labels = [[item.misconceptions for item in each.bank.items] for each in copies]
    assert labels == [["", "B: x"], ["soil: x", "B: x"], ["soil: x", "B: x"]]
