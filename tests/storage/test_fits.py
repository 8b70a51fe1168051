from dataclasses import replace

import pytest

from rldm.model import diagnosing
from rldm.model.changes.learners import deleted
from rldm.result import Result
from rldm.samples import SAMPLES
from rldm.storage import fits
from rldm.storage.library import Library
from rldm.storage.undo import Kept


def saved(folder, course):
    revision = (library := Library(folder)).save("one", Kept(course), None)
    return library, revision, fits.diagnose_saved(library, "one", revision, course)


def tables(found):
    return Result(found.course, found).files()


@pytest.mark.parametrize("name", ["class", "weeks", "problems"])
@pytest.mark.parametrize("calibrated", [False, True])
def test_a_kept_fit_gives_every_table_as_the_fit_did(tmp_path, monkeypatch, name, calibrated):
    course = SAMPLES[name].open()
    if calibrated:
        course = replace(course, calibration=diagnosing.diagnose(course).calibration())
    library, revision, first = saved(tmp_path, course)
    revision = library.save("one", Kept(course.commented(course.roster.ids[0], "Hi")), revision)
    monkeypatch.delattr(diagnosing, "fit")
    again = fits.diagnose_saved(library, "one", revision, library.open("one")[0].course)
    assert tables(again) == tables(first)


@pytest.mark.parametrize("spoil", [lambda own: own[:-99], lambda own: own[:70] + b"x" + own[71:]])
def test_a_damaged_fit_or_another_rldms_is_found_again(tmp_path, sample, spoil):
    library, revision, first = saved(tmp_path, sample.course)
    whole = (path := tmp_path / "one.fit").read_bytes()
    path.write_bytes(spoil(whole))
    assert tables(fits.diagnose_saved(library, "one", revision, sample.course)) == tables(first)
    assert path.read_bytes()[:128] == whole[:128] and path.stat().st_size == len(whole)


def test_no_fit_outlasts_a_learner_or_its_course(tmp_path, sample):
    library, old, _ = saved(tmp_path, course := sample.course)
    new = library.save("one", Kept(fewer := deleted(course, course.roster.ids[0])), old)
    fits.diagnose_saved(library, "one", old, course)  # another tab's, which ends late
    assert not list(tmp_path.glob("*.fit"))
    assert len(fits.diagnose_saved(library, "one", new, fewer).learners) == len(course.roster) - 1
    library.delete("one")
    assert not list(tmp_path.glob("one.*"))
