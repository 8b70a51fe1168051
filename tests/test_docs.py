"""The manual's commands and code run, and what it lists is what exists."""

import re
import shlex
import shutil
from dataclasses import fields

import pytest

import rldm
from rldm.cli.main import main
from rldm.model.responses import Scoring
from rldm.readers.choices import Choices
from tests.support import ROOT, bank

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "(?:console|python)")],
    ids=lambda page: page.name,
)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks(page, "console")).splitlines():
        with pytest.raises(SystemExit) as ended:
            main(shlex.split(line)[1:])
        assert ended.value.code == 0, line
    exec("".join(blocks(page, "python")), {})
    assert capsys.readouterr().out


def test_the_example_bank_reads():
    (example,) = blocks(ROOT / "docs" / "files.md", "csv")
    assert rldm.read_bank(bank(example)).required.tolist() == [[1, 0], [2, 2]]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / file
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_the_reference_has_every_name_and_reading_option():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    names = {*dir(rldm), *(field.name for field in (*fields(Choices), *fields(Scoring)))} - {
        "Result"
    }
    assert [name for name in names if name not in reference] == []
