import errno
import os
import shutil

import pytest

import rldm
from rldm.cli.main import main
from tests.support import BANK, bank, text, workbook

RESULTS = "learner,name,class,Q1,Q2,Q3\n1,Ana Elm,7A,1,2,0\n2,Bo Fern,7A,0,1,1"
OTHERS = RESULTS.replace("Ana Elm", "Cy Moss").replace("7A", "8B")


def contents(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize(
    "command",
    [
        "reports bank.csv class.xlsx --out . --format xlsx",
        "diagnose bank.csv class.xlsx --out . --calibration calibration.json",
        "diagnose bank.csv class.xlsx --out . --earlier test.rldm --save",
        "check bank.csv class.xlsx --class-list list.csv --out list.csv",
        "check bank.csv class.xlsx --out link.csv",
    ],
)
def test_no_command_replaces_a_file_that_it_read(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rldm.diagnose(bank(), text(RESULTS)).write(".", save=True)
    (tmp_path / "bank.csv").write_text(BANK)
    (tmp_path / "list.csv").write_text("learner,class\n1,7B")
    (tmp_path / "class.xlsx").write_bytes(
        workbook(A=[line.split(",") for line in RESULTS.split("\n")]).content
    )
    os.link("bank.csv", "link.csv")
    before = contents(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        main(command.split())
    assert "would replace a file that was read" in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_python_keeps_its_inputs_too_but_can_save_a_test_again(tmp_path, monkeypatch):
    (tmp_path / "items.csv").write_text(BANK)
    monkeypatch.chdir(tmp_path)
    result = rldm.diagnose("items.csv", text(RESULTS))
    monkeypatch.chdir(tmp_path.parent)
    for write in lambda: result.write(tmp_path), lambda: result.save(tmp_path / "items.csv"):
        with pytest.raises(rldm.RldmError, match="a file that was read"):
            write()
    result.save(saved := tmp_path / "test.rldm")
    rldm.diagnose(saved, title="Again").save(saved)
    with pytest.raises(rldm.RldmError, match="a file that was read"):
        rldm.diagnose(saved).save(saved, codes=True)
    assert rldm.diagnose(saved).assessment.title == "Again"


@pytest.mark.parametrize("after", [0, 2])
def test_a_failed_write_leaves_every_old_file(after, tmp_path, monkeypatch):
    rldm.diagnose(bank(), text(RESULTS)).write(tmp_path, save=True)
    before, calls = contents(tmp_path), iter(range(after))

    def full(descriptor):
        if next(calls, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    other = rldm.diagnose(bank(), text(OTHERS))
    for write in lambda: other.write(tmp_path), lambda: other.save(tmp_path / "test.rldm"):
        with pytest.raises(rldm.RldmError, match="No space left"):
            write()
    assert (contents(tmp_path), list(tmp_path.glob(".*.tmp"))) == (before, [])


def test_a_reused_folder_holds_one_class_and_the_users_own_files(tmp_path):
    one, other = (rldm.diagnose(bank(), text(each)) for each in (RESULTS, OTHERS))
    one.write(tmp_path, save=True)
    one.write_reports(tmp_path, "csv", by_class=True)
    one.write_reports(tmp_path, "html")
    assert {"levels.csv", "7A/class.html", "learners.html"} <= contents(tmp_path).keys()
    (tmp_path / "notes.txt").write_text("mine")
    other.write_reports(tmp_path, "xlsx")
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"class.xlsx", "notes.txt"}


@pytest.mark.parametrize("name", ["levels.csv", "class.html"])
def test_a_file_changed_by_its_user_is_neither_replaced_nor_removed(name, tmp_path):
    result = rldm.diagnose(bank(), text(RESULTS))
    result.write(tmp_path)
    result.write_reports(tmp_path, "html")
    (tmp_path / name).write_text("with my notes")
    before = contents(tmp_path)
    with pytest.raises(rldm.RldmError, match=f"holds {name}, which rldm did not write"):
        rldm.diagnose(bank(), text(OTHERS)).write(tmp_path)
    assert contents(tmp_path) == before


def test_a_folder_still_knows_its_files_once_it_is_moved(tmp_path):
    rldm.diagnose(bank(), text(RESULTS)).write(tmp_path / "one", save=True)
    moved = shutil.move(tmp_path / "one", tmp_path / "two")
    rldm.diagnose(bank(), text(OTHERS)).write(moved)
    assert "test.rldm" not in contents(tmp_path / "two")
