import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rldm import RldmError
from rldm.model.changes import concepts, learners, quizzes
from rldm.model.changes.corrections import with_mark
from rldm.model.quiz import Judgement
from rldm.storage import format
from rldm.storage.members import members_of
from rldm.storage.undo import MOST_STEPS, Kept
from tests.support import BANK, added

FIRST = added(BANK, "id,name,Q1,Q3\n101,Ana Elm,1,0\n102,Bo Fern,0,1\n103,Cy Moss,1,1", 7)[0]
CHANGES = [
    lambda course: added(course, "id,name,Q2\n101,Ana Elm,2\n104,Di Reed,0", 14, quiz="new")[0],
    lambda course: added(course, "id,name,Q1\n101,Ana Elm,0", quiz=1)[0],
    lambda course: quizzes.without_quiz(course, 0) if len(course.quizzes) > 1 else course,
    lambda course: quizzes.with_changed(course, 0, date=datetime.date(2026, 10, 1)),
    lambda course: quizzes.with_changed(course, 0, left_out=True, title="Another"),
    lambda course: with_mark(course, 0, "101", course.quizzes[0].responses.questions[0], 0.5),
    lambda course: learners.merged(course, "101", course.roster.ids[-1]),
    lambda course: course.commented("101", f"Comment {len(course.quizzes)}"),
    lambda course: course.judged("101", course.bank.concepts[0], Judgement(2)),
    lambda course: concepts.with_concept_renamed(course, "Fractions", "Parts"),
]


@given(st.lists(st.sampled_from(CHANGES), min_size=1, max_size=6))
def test_any_changes_are_undone_one_by_one_also_after_reopening(changes):
    states = [Kept(FIRST)]
    for change in changes:
        try:
            kept = states[-1].changed(change(states[-1].course))
        except RldmError:
            continue
        states += [kept] * (kept is not states[-1])
    kept = states.pop()
    for before in reversed(states):
        kept = format.kept_from(format.kept_bytes(kept, ""), "").undone()
        assert members_of(kept.course) == before.members
    with pytest.raises(RldmError, match="nothing to undo"):
        kept.undone()


def test_steps_are_few_and_a_copy_to_hand_on_has_none():
    kept = Kept(FIRST)
    for number in range(MOST_STEPS + 5):
        kept = kept.changed(kept.course.commented("101", f"Draft {number}"))
    assert [step.what for step in kept.steps] == ["the comment"] * MOST_STEPS
    assert list(kept.steps[0].members) == ["quizzes/0/quiz.json"]
    assert format.kept_from(format.to_bytes(kept.course), "").steps == ()
