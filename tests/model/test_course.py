from dataclasses import replace

import rldm
from rldm.model.changes.earlier import with_earlier
from rldm.model.course import Judgement
from tests.support import bank, text


def test_only_what_the_fit_reads_changes_its_key(sample):
    test, bank, responses = sample.course, sample.course.bank, sample.course.responses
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
        keys.add(replace(test, responses=replace(responses, marks=marks)).fit_key)
    assert len(keys) == 3 + len(range(0, responses.marks.size, 53))


def test_replacing_results_keeps_what_was_written_of_those_who_stay(sample):
    first, second = sample.roster.ids[:2]
    test = (
        sample.course.commented(first, "Well done")
        .commented(second, "Gone")
        .judged(first, "Fractions", Judgement(2))
    )
    replaced = test.with_responses(test.responses.only([0, 2]))
    assert (replaced.comments, list(replaced.judgements)) == (
        {first: "Well done"},
        [(first, "Fractions")],
    )


def test_earlier_tests_keep_no_stranger_and_no_deleted_learner():
    def read(rows):
        return rldm.check(bank(), text("id,name,Q1\n" + rows)).course()

    test = with_earlier(
        read("1,Ana Elm,1\n2,Bo Fern,0\n3,Cy Moss,1"), read("1,Di Reed,1\n9,Bo Fern,0\n3,Cy Moss,1")
    )
    assert test.only([0, 2]).earlier[0].responses.roster.names == ("Cy Moss",)
    assert test.without("2").earlier[0].responses.roster.names == ("Di Reed", "Cy Moss")
