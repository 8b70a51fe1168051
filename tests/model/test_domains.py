import numpy as np
import pytest

import rldm
from benchmarks.courses import as_files
from benchmarks.domains import invented, with_domains
from rldm.analysis.teaching.by_domain import by_domain, domains_in
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.analysis.teaching.verdicts import Verdict
from rldm.model.bank import About
from rldm.model.changes.concepts import with_concept_renamed, with_concepts_merged
from rldm.model.diagnosing import diagnose
from rldm.model.quiz import Judgement
from rldm.reports.cohort import grid
from rldm.reports.learner import learner_report
from rldm.reports.table_files import bank_csv
from rldm.reports.writer import ReportWriter
from rldm.simulation.courses import Term, draw_course
from rldm.storage.copies import for_cohort
from tests.support import bank, pdf_pages, text, view_of

LONG = """item,standard,Domain,description,level
Q1,4.A.1,Algebra,Finds a rule,1
Q2,4.A.1,algebra,Finds a rule,2
Q3,4.A.2,Algebra,Solves for x,1
Q4,4.G.1,Geometry,,3"""


@pytest.fixture(scope="module")
def view():
    return view_of(*invented(1, 0)[:2])


def test_domains_and_descriptions_are_read_and_written_back():
    found = rldm.read_bank(bank(LONG))
    assert found.about == {
        "4.A.1": About("Algebra", "Finds a rule"),
        "4.A.2": About("Algebra", "Solves for x"),
        "4.G.1": About("Geometry"),
    }
    again = rldm.read_bank(bank(bank_csv(found).decode()))
    assert (again.about, again.digest) == (found.about, found.digest)


def test_a_description_of_each_item_is_still_its_wording():
    found = rldm.read_bank(bank("item,concept,description,level\nQ1,A,One?,1\nQ2,A,Two?,2"))
    assert (found.about, found.items[1].text) == ({}, "Two?")


def test_families_read_descriptions():
    own = view_of(bank(LONG), text("name,Q1,Q2,Q3,Q4\nAna,1,0,0,0\nBo,1,1,1,1"))
    report = learner_report(own, 0, "family")
    assert [each.concept for each in report.concepts] == [
        "Finds a rule",
        "Solves for x",
        "Geometry (4.G.1)",
    ]
    assert "4.A" not in str(report)


def test_domains_are_diagnosed_about_as_a_fit_to_the_domains_alone_would(view):
    items, answers, _ = invented(1, 0)
    merged = items.iloc[1:].T.groupby(items.iloc[0]).max().T
    assert np.abs(by_domain(view).reached - view_of(merged, answers).reached).mean() < 0.03


def test_a_pack_gives_the_whole_fits_domains(view):
    alone = for_cohort(view, range(20))
    again = by_domain(TeacherView(alone, diagnose(alone)))
    assert again.reached == pytest.approx(by_domain(view).reached[:20], abs=1e-4)


def test_reports_roll_up_unless_asked_and_keep_a_teachers_level(view):
    course = view.course.judged(view.roster.ids[0], "C07", Judgement(4))
    judged, rows = TeacherView(course, view.diagnosis), np.array([0])
    (page,) = pdf_pages(ReportWriter(judged).learners_pdf(rows))
    assert "D1 (C07) Analyze (teacher" in page
    assert page.split("What to work on next")[0].count("(C") == 2
    every = ReportWriter.of(judged, every_concept=True).learners_html(rows).decode()
    assert all(f"(C{concept:02})" in every for concept in range(25))


def test_a_course_shows_each_domain_over_time():
    items, quizzes = as_files(draw_course(Term(concepts=8, quizzes=3, questions=16), 0))
    own = view_of(with_domains(items, [*"XXXXYYYY"]), quizzes)
    report = learner_report(own, 0, shown=by_domain(own))
    assert [(each.concept, len(each.points)) for each in report.tracks] == [("X", 3), ("Y", 3)]


def test_merged_concepts_keep_the_higher_tag_and_every_other_judgement():
    course = rldm.diagnose(
        bank("item,A,B\nQ1,1,3\nQ2,,2"), text("name,Q1,Q2\nAna,1,0\nBo,0,1")
    ).assessment
    for who, concept, level in ("Ana", "A", 1), ("Ana", "B", 2), ("Bo", "B", 4):
        course = course.judged(who, concept, Judgement(level))
    merged = with_concept_renamed(with_concepts_merged(course, "B", "A"), "A", "C")
    assert (merged.bank.concepts, merged.bank.required.tolist()) == (("C",), [[3], [2]])
    assert merged.judgements == {("Ana", "C"): Judgement(1), ("Bo", "C"): Judgement(4)}


def test_a_teachers_levels_count_in_the_domains_grid(view):
    (name, concepts), *_ = domains_in(view).items()
    row = int(np.argmax(by_domain(view).verdict[:, 0] == Verdict.NOT_YET))
    course, stars = view.course, []
    for at in concepts:
        course = course.judged(view.roster.ids[row], view.concepts[at], Judgement(5))
        judged = TeacherView(course, view.diagnosis)
        stars.append(grid(by_domain(judged), np.array([row])).rows[0].cells[0].word)
    assert stars == ["Not yet"] * 2 + ["Reached ★"] * 3
    page, *_ = pdf_pages(ReportWriter(judged).cohort_pdf(np.array([row])))
    assert all(each in page for each in (name, "Reached ★", f"{view.concepts[at]}: Evaluate"))
