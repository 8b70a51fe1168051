import io
import re
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
import typst
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.diagnosing import diagnose
from rldm.model.quiz import Judgement
from rldm.reports import pdf
from rldm.reports.files import file_names
from rldm.reports.learner import ladder
from rldm.reports.writer import ReportWriter
from rldm.samples import SAMPLES
from rldm.words import say
from tests.support import pdf_pages, simulated, view_of

AWKWARD = ["=1+1", "<b>x</b>", "![](x)", '#read("x")', "../x", "Zoë Ångström", "Σοφία", "Дарья"]


@pytest.fixture(scope="module")
def awkward():
    items, responses = simulated(learners=len(AWKWARD))
    responses.insert(0, "name", AWKWARD)
    return ReportWriter(view_of(items.set_axis(AWKWARD[:4], axis=1), responses))


def test_each_learner_has_one_page_about_them_alone(sample, monkeypatch):
    monkeypatch.setattr(pdf, "BATCH", 10)
    writer = ReportWriter.of(sample, audience="family")
    found, rows = pdf_pages(writer.learners_pdf(sample.by_name)), writer.reported(sample.by_name)
    assert len(found) == len(rows) == 27
    for page, row in zip(found, rows, strict=True):
        assert [name for name in sample.labels if name in page] == [sample.labels[row]]
        assert "%" not in page
        assert "one quiz on one day" in page
        assert "How to read this report" in page


@pytest.mark.parametrize("concepts", [1, 2, 6])
@pytest.mark.parametrize(("paper", "height"), [("a4", 842), ("letter", 792)])
def test_up_to_six_concepts_fit_one_page(concepts, paper, height):
    view = view_of(*simulated(learners=8, items=30, concepts=concepts, mixed=0))
    view = replace(view, course=view.course.commented("L000000", "Keep going. " * 15))
    found = PdfReader(
        io.BytesIO(ReportWriter.of(view, audience="family", paper=paper).learners_pdf(view.by_name))
    ).pages
    assert (len(found), round(found[0].mediabox.height)) == (8, height)


def test_the_teachers_word_is_in_every_format(sample):
    who = sample.roster.ids[0]
    test = sample.course.judged(who, "Fractions", Judgement(5, "Seen in class")).commented(
        who, "Well done"
    )
    writer, rows = ReportWriter(replace(sample, course=test)), np.array([0])
    for document in pdf_pages(writer.learners_pdf(rows))[0], writer.learners_html(rows).decode():
        for said in "Evaluate (teacher", "From the answers alone", "Seen in class", "Well done":
            assert said in document
    assert "Reached ★" in pdf_pages(writer.cohort_pdf(rows))[0]
    assert "Evaluate ★" in writer.files(rows, "csv")["class-levels.csv"].decode()


def test_a_range_never_reaches_an_untested_level(sample):
    for row in range(17):
        assert [rung.state for rung in ladder(sample, row, 0)][5:] == ["untested"] * 2


def test_names_stay_text_in_pdfs(awkward):
    rows = np.arange(len(AWKWARD))
    for name, page in zip(AWKWARD, pdf_pages(awkward.learners_pdf(rows)), strict=True):
        assert f"What {name} has shown" in unicodedata.normalize("NFC", page)
    assert '#read("x")' in pdf_pages(awkward.cohort_pdf(rows))[0]


def test_html_escapes_names_and_needs_nothing_from_outside(awkward):
    page = awkward.cohort_html(awkward.view.by_name).decode()
    assert "<b>x</b>" not in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^"]*)', page)} == {"data:", "#lear"}


def test_spreadsheets_hold_no_formula(awkward):
    rows = np.arange(len(AWKWARD))
    book = CalamineWorkbook.from_filelike(io.BytesIO(awkward.files(rows, "xlsx")["class.xlsx"]))
    assert [
        row[0] for row in book.get_sheet_by_name("Levels", load_merged_cells=False).to_python()[1:]
    ] == AWKWARD
    heading, first = awkward.files(rows, "csv")["class-levels.csv"].decode().splitlines()[:2]
    assert ",'=1+1," in heading
    assert first.startswith("'=1+1,")


def test_file_names_are_safe_and_distinct():
    assert file_names(["../x", "X", "a/b:c", "CON", "", "岑 雨桐"]) == [
        "x",
        "X 2",
        "a b c",
        "CON_",
        "unnamed",
        "岑 雨桐",
    ]


def test_a_name_without_a_font_is_reported(monkeypatch):
    monkeypatch.setattr(pdf, "_fonts", lambda: typst.Fonts(include_system_fonts=False))
    (warning,) = pdf.font_warnings(["Zoë", "Дарья", "岑雨桐"])
    assert '"岑雨桐"' in warning
    assert "Дарья" not in warning
    assert "Noto" in warning


def test_a_pack_holds_no_other_cohort():
    test = SAMPLES["year"].open()
    view = TeacherView(test, diagnose(test))
    packs = ReportWriter(view).packs("html")
    assert {name.partition("/")[0] for name in packs} == set(view.cohorts)
    for cohort, rows in view.cohorts.items():
        page = packs[f"{cohort}/class.html"].decode()
        assert {label for label in view.labels if f">{label}<" in page} == {
            view.labels[row] for row in rows
        }
        assert not any(f"· {other}" in page for other in view.cohorts if other != cohort)


def test_a_long_grid_is_set_in_parts_and_loses_nobody(sample, monkeypatch):
    monkeypatch.setattr(pdf, "GRID_CELLS", 40)
    text = " ".join(pdf_pages(ReportWriter(sample).cohort_pdf(sample.by_name)))
    grid, rest = text.split(say("report.spread"))
    assert all(name in grid for name in sample.labels)
    assert (grid.count(say("report.class_title")), rest.count(say("report.questions_key"))) == (
        1,
        1,
    )
