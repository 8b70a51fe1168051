from dataclasses import replace

import numpy as np
import pytest

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.changes.corrections import with_mark
from rldm.model.changes.learners import deleted
from rldm.model.diagnosis import diagnose
from rldm.model.quiz import Judgement
from rldm.storage.publishing import Publisher, only_notes_differ
from tests.support import simulated, view_of

ANN, BEN, NAME = "ann@school.example", "ben@school.example", "published-year"


@pytest.fixture(scope="module")
def year():
    items, answers = simulated(learners=30)
    return view_of(items, answers.assign(**{"class": [*"ABC"] * 10}))


@pytest.fixture
def publisher(tmp_path, year):
    (own := Publisher(tmp_path)).publish(
        "year", "lead", year, {"A": [ANN], "B": [ANN, BEN], "C": []}
    )
    return own


def copy_of(publisher, person):
    return publisher.library_of(person).open(NAME)[0].course


def edit(publisher, person, change):
    kept, revision = (library := publisher.library_of(person)).open(NAME)
    library.save(NAME, kept.changed(change(kept.course)), revision)


def again(publisher, course, teachers):
    publisher.publish("year", "lead", TeacherView(course, diagnose(course)), teachers)


def test_each_teacher_has_their_own_classes_with_the_whole_fits_levels(publisher, year):
    for person, cohorts in (ANN, "AB"), (BEN, "B"):
        own = copy_of(publisher, person)
        rows = [year.roster.row[id_] for id_ in own.roster.ids]
        assert sorted(rows) == sorted(np.concatenate([year.cohorts[each] for each in cohorts]))
        assert diagnose(own).reached == pytest.approx(year.diagnosis.reached[rows], abs=1e-4)


def test_a_teachers_notes_outlast_a_publication_and_the_staffs_own_are_renewed(publisher, year):
    one, two, concept = *year.roster.ids[:2], year.concepts[0]
    again(
        publisher, year.course.commented(one, "Old").commented(two, "Old"), {"A": [ANN], "B": [ANN]}
    )
    edit(
        publisher,
        ANN,
        lambda own: own.commented(one, "Mine").judged(one, concept, Judgement(2, "Seen")),
    )
    for text in "New", "Newer":
        course = with_mark(year.course, 0, one, year.course.bank.ids[0], None)
        again(publisher, course.commented(one, text).commented(two, text), {"A": [ANN], "B": [ANN]})
        own = copy_of(publisher, ANN)
        assert own.comments == {one: "Mine", two: text}
        assert own.judgements == {(one, concept): Judgement(2, "Seen")}
        assert own.quizzes[0].corrections


def test_notes_on_a_class_that_was_given_away_wait_for_its_return(publisher, year):
    one, other = year.roster.ids[0], year.roster.ids[3]
    edit(publisher, ANN, lambda own: own.commented(one, "Mine").commented(other, "Forget me"))
    again(publisher, year.course, {"A": [BEN]})
    assert publisher.library_of(ANN).entries() == []
    assert copy_of(publisher, BEN).comments == {}
    again(publisher, deleted(year.course, other), {"A": [BEN]})
    assert "Forget me" not in str(publisher.publications())
    again(publisher, year.course, {"A": [ANN]})
    assert copy_of(publisher, ANN).comments == {one: "Mine"}


def test_withdrawing_leaves_nothing(publisher):
    publisher.withdraw("year")
    assert not [*publisher.folder.rglob("*.rldm"), *publisher.folder.rglob("*.json")]


def test_what_the_next_publication_would_lose_is_told_from_notes(year):
    course, who = year.course, year.roster.ids[0]
    notes = course.commented(who, "x"), replace(course, targets={"x": 1}), course.retitled("x")
    others = (
        with_mark(course, 0, who, course.bank.ids[0], None),
        deleted(course, who),
        replace(course, seed=1),
    )
    assert [only_notes_differ(course, each) for each in (*notes, *others)] == [True] * 3 + [
        False
    ] * 3
