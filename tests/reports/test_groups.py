import io
import zipfile

import numpy as np
import pytest

import rldm
from benchmarks.courses import as_files
from benchmarks.groups import District, sat
from rldm.reports.writer import ReportWriter
from rldm.simulation.courses import Term, draw_course
from rldm.storage import format
from rldm.storage.copies import with_codes
from tests.support import pdf_pages


def district(learners=126, concepts=4, schools=("Elmfield", "Oakfield")):
    items, answers, *_ = sat(District(learners, 40, concepts, gap=1.2, loss=0.8), [4])
    rows = np.arange(learners)
    about = {
        "name": [f"Zq{row} Invented" for row in rows],
        "class": [f"7{'AB'[row % 2]}" for row in rows],
        "Campus": np.where(
            rows < learners - 6, np.take(schools, rows // 2, mode="wrap"), "Tinyville"
        ),
        "Meals": np.where(answers.pop("subgroup") == "focal", "Freemeals", "Paidmeals"),
    }
    return rldm.diagnose(
        items,
        answers.assign(**about),
        group=["Campus", "Meals"],
        classes="same",
        title="Zq3 Invented.csv",
    )


def words_in(name, content):
    if name.endswith(".pdf"):
        return " ".join(pdf_pages(content))
    if not content.startswith(b"PK"):
        return content.decode()
    archive = zipfile.ZipFile(io.BytesIO(content))
    return " ".join(archive.read(member).decode() for member in archive.namelist())


def test_the_summary_names_no_child_and_no_small_group(tmp_path):
    district().write_reports(tmp_path, summary=True)
    assert [each.name for each in tmp_path.glob("[!.]*")] == ["summary.pdf"]
    said = words_in("summary.pdf", (tmp_path / "summary.pdf").read_bytes())
    assert "126 of the 126" in said
    assert "Freemeals (38 learners) is" in said
    assert [each for each in ("Zq", "L000", "Tinyville") if each in said] == []


def test_the_summary_of_many_schools_and_concepts_keeps_to_two_pages():
    result = district(1500, 30, [f"The school in {'very ' * 9}far place {at}" for at in range(40)])
    assert len(pdf_pages(ReportWriter.of(result.view, paper="letter").summary_pdf())) == 2


@pytest.mark.parametrize("kind", ["pdf", "html", "xlsx", "csv"])
def test_no_pack_report_or_codes_file_holds_a_group(kind):
    result = district(40)
    files = ReportWriter(result.view).packs(kind)
    files["codes.rldm"] = format.to_bytes(with_codes(result.assessment))
    assert "Freemeals" in words_in("own.rldm", format.to_bytes(result.assessment))
    for name, content in files.items():
        said = name + words_in(name, content)
        assert [each for each in ("meals", "Meals", "field", "Campus") if each in said] == [], name


def test_the_summary_calls_nothing_fair_that_it_could_not_test():
    items, answers, *_ = sat(District(24, focal=0), [4])
    writer = ReportWriter(rldm.diagnose(items, answers, group="subgroup").view)
    (page,) = pdf_pages(writer.summary_pdf())
    assert "No two groups are large enough" in page
    assert "too small to tell whether all are fair" in page


def test_the_summary_of_a_course_counts_each_sitting_and_gives_the_change():
    items, quizzes = as_files(draw_course(Term(90, 2, 12, again=12, gain=1, absent=0), 0))
    first = min(quizzes)
    quizzes[first] = quizzes[first][:80].assign(Meals=["Y"] * 29 + ["Yes"] + ["N"] * 47 + ["?"] * 3)
    said = " ".join(
        pdf_pages(ReportWriter(rldm.diagnose(items, quizzes, group="Meals").view).summary_pdf())
    )
    assert "80 learners sat the first, and 90 the latest" in said
    assert "asked twice, the same 80 learners went from" in said
    assert "Y (30)" in said
    assert "The other groups together (13)" in said


def test_a_summary_ranks_no_class_or_teacher_unasked():
    items, answers, *_ = sat(District(120, 12), [4])
    answers = answers.drop(columns="subgroup").assign(Teacher=["Mr Zq", "Ms Xy"] * 60)
    view = rldm.diagnose(items, answers).view
    assert len(view.cohorts) == 2
    assert "Zq" not in " ".join(pdf_pages(ReportWriter(view).summary_pdf()))
