import datetime
from dataclasses import replace

import pytest

import rldm
from rldm.model.changes.joining import with_last_replaced
from rldm.model.changes.quizzes import with_changed, with_responses, without_quiz
from rldm.model.quiz import Judgement, Quiz
from rldm.samples import SAMPLES


def test_only_what_the_fit_reads_changes_its_key(sample):
    test, bank, responses = sample.course, sample.course.bank, sample.course.quizzes[0].responses
    reworded = replace(bank, items=(bank.items[0]._replace(text="New"), *bank.items[1:]))
    same = [
        test.commented("x", "Hi"),
        replace(test, targets={"Fractions": 2}),
        replace(test, bank=reworded),
    ]
    assert {each.fit_key for each in same} == {test.fit_key}
    keys = {
        test.fit_key,
        replace(test, method="paper").fit_key,
        replace(test, bank=bank.retagged("Q01", [2, 0, 0, 0])).fit_key,
    }
    for cell in range(0, responses.marks.size, 53):
        marks = responses.marks.copy()
        marks.flat[cell] = 0.5
        keys.add(with_responses(test, 0, replace(responses, marks=marks)).fit_key)
    assert len(keys) == 3 + len(range(0, responses.marks.size, 53))


def test_replacing_results_keeps_what_was_written_of_those_who_stay(sample):
    first, second = sample.roster.ids[:2]
    test = (
        sample.course.commented(first, "Well done")
        .commented(second, "Gone")
        .judged(first, "Fractions", Judgement(2))
    )
    replaced = with_last_replaced(test, Quiz(test.quizzes[0].responses.only([0, 2])))
    assert (replaced.comments, list(replaced.judgements)) == (
        {first: "Well done"},
        [(first, "Fractions")],
    )


@pytest.fixture(scope="module")
def weeks():
    return SAMPLES["weeks"].open()


def test_a_comment_outlasts_its_quiz_and_any_new_order(weeks):
    who = weeks.roster.ids[0]
    early = weeks.as_of(weeks.quizzes[1].date).commented(who, "Early")
    course = replace(early, focus=None).commented(who, "Late")
    assert course.as_of(weeks.quizzes[3].date).comments == {who: "Early"}
    assert course.narrowed(0).comments == {}
    redated = with_changed(course, 5, date=datetime.date(2000, 1, 1))
    assert redated.quizzes[0].title == "Quiz 6"
    assert redated.comments == without_quiz(course, 5).comments == {who: "Late"}


def test_a_look_back_is_the_fit_of_the_quizzes_so_far(weeks):
    so_far = replace(weeks, quizzes=weeks.quizzes[:3])
    assert weeks.as_of(weeks.quizzes[2].date + datetime.timedelta(3)).fit_key == so_far.fit_key
    assert with_changed(weeks, 2, title="Another name").fit_key == weeks.fit_key
    assert with_changed(weeks, 2, left_out=True).fit_key != weeks.fit_key
    with pytest.raises(rldm.RldmError, match="no quiz dated 2000-01-01"):
        weeks.as_of(datetime.date(2000, 1, 1))
