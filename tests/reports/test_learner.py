import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from rldm.reports.learner import learner_report
from rldm.reports.writer import ReportWriter
from tests.support import bank, pdf_pages, simulated, text, view_of

ITEMS = """item,text,key,task,Heat
Q1,Which melts?,Ice,,1
Q2,Why does it melt?,Warmth,Read page 12,2
Q3,Which boils?,Water,,1"""
RESULTS = "name,Q1,Q2,Q3\nAna,Ice,Magic,Water\nBo,Ice,Warmth,Water\nCy,Rock,Magic,Sand"


def test_a_priority_has_the_missed_question_both_answers_and_the_teachers_task():
    view = view_of(bank(ITEMS), text(RESULTS))
    (step,) = learner_report(view, 0).priorities
    assert step.title == "Heat: Understand"
    assert [said for _, said in step.lines] == [
        "Why does it melt?",
        "Magic",
        "Warmth",
        "Read page 12",
    ]


def test_withheld_answers_are_in_no_format():
    writer, rows = (
        ReportWriter.of(view_of(bank(ITEMS), text(RESULTS)), withhold_answers=True),
        np.arange(3),
    )
    for document in str(pdf_pages(writer.learners_pdf(rows))), writer.learners_html(rows).decode():
        assert "Read page 12" in document
        assert not re.search("Warmth|Magic|Why does", document)


@pytest.mark.parametrize("concepts", [4, 23])
def test_no_sentence_is_repeated(concepts):
    view = view_of(*simulated(items=3 * concepts, concepts=concepts, mixed=0))
    for row in view.by_name.tolist():
        report = learner_report(view, row, "family")
        said = [
            *(line for own in report.accounts for line in (own.sentence, own.can, *own.asides)),
            *(line for step in report.priorities for _, line in step.lines),
        ]
        assert max(Counter(filter(None, said)).values()) == 1


def test_a_web_report_keeps_a_comments_lines_and_its_headings_go_in_order(sample):
    view = replace(sample, course=sample.course.commented(sample.roster.ids[0], "One\nTwo"))
    writer = ReportWriter(view)
    for page in writer.learners_html(np.arange(2)), writer.cohort_html(view.by_name):
        assert re.search(r"One(<br>\s*|\n)Two", page.decode())
        ranks = [0, *map(int, re.findall(r"<h(\d)", page.decode()))]
        assert np.diff(ranks).max() == 1
