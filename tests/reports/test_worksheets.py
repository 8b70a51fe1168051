import shutil
import subprocess

import pytest

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.diagnosing import diagnose
from rldm.readers.files.source import as_source
from rldm.reports.table_files import workbook_bytes
from rldm.reports.worksheets import marking_sheet
from tests.support import BANK, added, marks, sheet_of

CLASSES = {
    "ids": "id,name,Q1\n007,Ana Elm,1\n0012,Zoë Fern,0\n1E3,=Cy,1\n3-4,Di Reed,0",
    "namesakes": "name,Q1\nSam Lee,1\nSam Lee,0\nAna Elm,1\nBo Fern,0",
}


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
@pytest.mark.parametrize("kind", ["xlsx", "ods", "csv:Text - txt - csv (StarCalc):44,34,76"])
def test_a_marking_sheet_survives_libreoffice(kind, tmp_path):
    courses = {name: added(BANK, results, 7)[0] for name, results in CLASSES.items()}
    for name, course in courses.items():
        picks = {row: list(course.bank.items[1:]) for row in (1, 0, 2)}
        sheet = marking_sheet(TeacherView(course, diagnose(course)), picks)
        table = sheet_of(sheet)
        filled = table.assign(correct=[2, 0, 0, 1, 2, None])
        (tmp_path / f"{name}.xlsx").write_bytes(workbook_bytes({"Marks": filled}))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", "saved"]
    subprocess.run([*command, *(f"{name}.xlsx" for name in courses)], cwd=tmp_path, check=True)
    for name, course in courses.items():
        after = added(course, as_source(next((tmp_path / "saved").glob(f"{name}.*"))))[0]
        first, second, third, _ = course.roster.ids
        assert (after.roster, after.quizzes[1].follow_up) == (course.roster, True)
        assert marks(after) == {second: "10", first: "01", third: "1."}
