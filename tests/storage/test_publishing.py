from dataclasses import replace

import numpy as np
import pytest

import rldm
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.errors import RldmError
from rldm.model.changes.concepts import with_concept_renamed
from rldm.model.changes.corrections import with_mark
from rldm.model.changes.learners import deleted, merged
from rldm.model.changes.tagging import only_learners
from rldm.model.diagnosing import diagnose
from rldm.model.quiz import Judgement
from rldm.samples import SAMPLES
from rldm.storage.notes import carried_over, only_notes_differ
from rldm.storage.publishing import Publisher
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
    publisher.note_deletion("year", other)
    again(publisher, deleted(year.course, other), {"A": [BEN]})
    assert "Forget me" not in str(publisher.publications())
    again(publisher, year.course, {"A": [ANN]})
    assert copy_of(publisher, ANN).comments == {one: "Mine"}


def test_withdrawing_leaves_nothing(publisher):
    publisher.fit_copies("year", [ANN, BEN])
    assert len([*publisher.folder.rglob("*.fit")]) == 2
    publisher.withdraw("year")
    assert {path.suffix for path in publisher.folder.rglob("*.*") if path.is_file()} <= {".lock"}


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


BOTH = {"A": [ANN], "B": [BEN]}


@pytest.mark.parametrize("missed", [0, 1, 2])
@pytest.mark.parametrize("dated", [True, False])
def test_a_class_that_missed_a_quiz_has_the_whole_fits_levels(tmp_path, missed, dated):
    items, answers = simulated(learners=30)
    answers, quizzes = answers.assign(**{"class": [*"AB"] * 15}), {}
    for at in range(3):
        sat = answers[1::2] if at == missed else answers
        quizzes[f"2026-09-{1 + 7 * at:02}"] = sat[[*items.index[at::3], "class"]]
    course = rldm.diagnose(items, quizzes).assessment
    if not dated:
        course = replace(course, quizzes=tuple(replace(own, date=None) for own in course.quizzes))
    again(publisher := Publisher(tmp_path), course, BOTH)
    own, whole = diagnose(copy_of(publisher, ANN)), diagnose(course)
    rows = [course.roster.row[id_] for id_ in own.learners]
    assert own.reached == pytest.approx(whole.reached[rows], abs=1e-4)


def test_notes_follow_a_renamed_concept_and_merged_learners(publisher, year):
    one, two, concept = year.roster.ids[0], year.roster.ids[3], year.concepts[0]

    def noted(own):
        own = own.judged(one, concept, Judgement(1)).judged(two, concept, Judgement(4))
        return replace(own.commented(one, "One").commented(two, "Two"), targets={concept: 1})

    edit(publisher, ANN, noted)
    again(publisher, with_concept_renamed(merged(year.course, one, two), concept, "New"), BOTH)
    own = copy_of(publisher, ANN)
    assert own.comments == {one: "One\n\nTwo"}
    assert (own.judgements, own.targets["New"]) == ({(one, "New"): Judgement(1)}, 1)


def test_a_note_waits_while_its_learner_is_gone_or_the_id_is_anothers(publisher, year):
    def called(name):
        return year.course.with_rosters(lambda own: replace(own, names=(name, *own.names[1:])))

    again(publisher, called("Ada Cedar"), BOTH)
    edit(publisher, ANN, lambda own: own.commented(year.roster.ids[0], "Mine"))
    found = []
    for course in (
        called("Zed Yew"),
        only_learners(year.course, year.roster.ids[1:]),
        called("Adah Cedar"),
    ):
        again(publisher, course, BOTH)
        found.append([*copy_of(publisher, ANN).comments.values()])
    assert found == [[], [], ["Mine"]]


def test_a_comment_keeps_its_week(tmp_path):
    course = SAMPLES["weeks"].open()
    who, teachers = course.roster.ids[0], {"4A": [ANN]}
    for weeks in 2, 3:
        again(
            publisher := Publisher(tmp_path), course.with_quizzes(course.quizzes[:weeks]), teachers
        )
        edit(publisher, ANN, lambda own: own.commented(who, f"Week {len(own.quizzes)}"))
    again(publisher, course, teachers)
    said = [quiz.comments.get(who) for quiz in copy_of(publisher, ANN).quizzes]
    assert said == [None, "Week 2", "Week 3", None, None, None]


def test_a_damaged_copy_stops_a_publication_before_it_begins(publisher, year):
    (publisher.library_of(BEN).folder / f"{NAME}.rldm").write_bytes(b"x")
    before = publisher.library_of(ANN).revision(NAME)
    with pytest.raises(RldmError, match=BEN):
        again(publisher, year.course, BOTH)
    assert publisher.library_of(ANN).revision(NAME) == before


def test_a_note_is_carried_onto_a_newer_course_only_if_nothing_is_lost(year):
    old, (one, two) = year.course, year.roster.ids[:2]
    mine, marked = old.commented(one, "Mine"), with_mark(old, 0, one, old.bank.ids[0], None)
    both = carried_over(old, mine, marked.commented(two, "Theirs"), False)
    assert (both.comments, both.fit_key) == ({one: "Mine", two: "Theirs"}, marked.fit_key)
    assert carried_over(old, mine, old.commented(one, "Theirs"), True).comments == {one: "Mine"}
    for new, onto in (
        (mine, old.commented(one, "Theirs")),
        (mine, deleted(old, one)),
        (marked, mine),
    ):
        assert carried_over(old, new, onto, False) is None
