"""A teacher's first two days with the Windows zip. `python run.py wine` runs this."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from tests.support import SAMPLE, pdf_pages

pytestmark = pytest.mark.skipif("RLDM_UNZIPPED" not in os.environ, reason="it needs the zip")


def double_click(folder):
    command = ["wine", "cmd", "/c", "call", "Start rldm.cmd", "--no-browser"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, cwd=folder, encoding="cp1252", **pipes)


@contextmanager
def dashboard(folder):
    window = double_click(folder)
    lines = filter(None, (re.search(r"localhost:(\d+)", line) for line in window.stdout))
    port = int(next(lines)[1])
    try:
        assert f"running already: http://localhost:{port}" in double_click(folder).communicate()[0]
        yield port
    finally:  # as closing the window does
        for each in psutil.process_iter(["cmdline", "cwd"]):
            if each.info["cwd"] and each.info["cwd"].endswith(str(folder)):
                each.kill()
        window.communicate()


def test_work_done_with_one_zip_opens_in_the_next(visit, monkeypatch):
    monkeypatch.delenv("RLDM_HOME")
    folder = Path(os.environ["RLDM_UNZIPPED"])
    with dashboard(folder) as port:
        teacher = visit(port)
        teacher.upload(0, "Contrôle 1.csv", SAMPLE[1].read_bytes())
        teacher.upload(1, "bank.csv", SAMPLE[0].read_bytes())
        teacher.click("Show the class")
        teacher.go("Learner")
        teacher.type("A comment for the report", "Très bien, Zoë")
        assert "Très bien, Zoë" in pdf_pages(teacher.download("Report (PDF)"))[0]
        for page in "Questions", "Item bank", "Raters", "Groups", "Evidence", "Try it", "Reports":
            teacher.go(page)
            assert teacher.page.get_by_test_id("stException").count() == 0
        assert teacher.download("Excel workbook").startswith(b"PK")
    assert not list(folder.rglob("*.rldm"))
    with dashboard(shutil.copytree(folder, folder.with_name("newer"))) as port:
        (teacher := visit(port)).sees("Contrôle 1")
        teacher.page.get_by_role("button", name="Open", exact=True).first.click()
        teacher.sees("Reached the target?")
        teacher.go("Learner")
        teacher.sees("Très bien, Zoë")


def test_a_double_click_inside_the_zip_says_to_unzip_it(tmp_path):
    shutil.copy(Path(os.environ["RLDM_UNZIPPED"], "Start rldm.cmd"), tmp_path)
    assert "Extract All" in double_click(tmp_path).communicate("\n")[0]
