from hypothesis import given
from hypothesis import strategies as st

import rldm
from rldm.model.changes.concepts import with_concepts
from rldm.model.changes.tagging import tagged, tagging_of, with_misconception
from rldm.model.keys import exact
from tests.support import bank

QUESTIONS, CONCEPTS = ["Q1", "Q2", "Q3"], ["Heat", "Light | sound"]
UNTAGGED = with_concepts(rldm.read_bank(bank("item,key\nQ1,A\nQ2,A\nQ3,A")), CONCEPTS)
CLICKS = st.tuples(st.sampled_from(QUESTIONS), st.sampled_from([*CONCEPTS, 1, 3, 6]))


@given(st.lists(CLICKS, max_size=10))
def test_no_click_loses_an_earlier_one(clicks):
    items, concepts, levels = UNTAGGED, {}, {}
    for question, choice in clicks:
        if choice in CONCEPTS:
            items, concepts[question] = tagged(items, [question], choice, None), choice
        elif question in concepts:
            items, levels[question] = tagged(items, [question], None, choice), choice
    for question in QUESTIONS:
        own = [concepts[question]] if question in concepts else []
        assert tagging_of(items, question) == (own, levels.get(question))
    assert items.tagged_questions == set(levels or concepts)


@given(st.text("ab:|,\\ 1", min_size=1).filter(str.strip))
def test_any_answer_can_be_labelled_and_unlabelled(answer):
    labelled = with_misconception(with_misconception(UNTAGGED, "Q1", "Z", "x"), "Q1", answer, "a|b")
    assert labelled.items[0].misconception_of == {exact("Z"): "x", exact(answer): "a|b"}
    assert with_misconception(labelled, "Q1", answer, "").misconceptions == ["x"]
