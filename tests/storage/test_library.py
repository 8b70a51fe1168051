import errno
import multiprocessing
import os
import random
import time
from threading import Timer

import pytest

from rldm import RldmError
from rldm.storage.library import ConflictError, Library
from rldm.storage.undo import Kept


@pytest.fixture
def library():
    return Library.of_user()


def test_saved_work_is_listed_reopened_and_deleted(library, sample):
    revision = library.save("one", Kept(sample.course), None)
    (entry,) = library.entries()
    assert (entry.name, entry.about.title, entry.about.learners) == (
        "one",
        sample.course.title,
        28,
    )
    assert library.open("one")[0].course.fit_key == sample.course.fit_key
    assert library.revision("one") == revision
    (library.folder / "saving.tmp").write_text("left by a crash")
    library.delete("one")
    assert sum(path.stat().st_size for path in library.folder.iterdir()) < 20
    assert library.entries() == []


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps each user's folder private itself")
def test_only_its_owner_can_read_it(library, sample):
    library.save("one", Kept(sample.course), None)
    assert library.folder.stat().st_mode & 0o777 == 0o700
    assert (library.folder / "one.rldm").stat().st_mode & 0o777 == 0o600


def test_a_stale_tab_cannot_overwrite_or_bring_back(library, sample):
    first = library.save("one", Kept(sample.course), None)
    second = library.save("one", Kept(sample.course.retitled("Second")), first)
    with pytest.raises(ConflictError, match="changed in another tab"):
        library.save("one", Kept(sample.course.retitled("Third")), first)
    assert library.open("one")[0].course.title == "Second"
    library.delete("one")
    with pytest.raises(ConflictError, match="deleted"):
        library.save("one", Kept(sample.course), second)


def test_a_full_disk_leaves_the_last_save_whole(library, sample, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    first = library.save("one", Kept(sample.course), None)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RldmError, match=r"could not save.*No space left"):
        library.save("one", Kept(sample.course.retitled("Lost")), first)
    assert library.open("one")[1] == first
    assert not list(library.folder.glob("*.tmp"))


def test_a_damaged_file_hides_no_other(library, sample):
    library.save("good", Kept(sample.course), None)
    (library.folder / "bad.rldm").write_bytes(b"PK nothing")
    assert {entry.name: "damaged" in entry.problem for entry in library.entries()} == {
        "good": False,
        "bad": True,
    }


def test_a_name_cannot_leave_the_folder(library):
    with pytest.raises(RldmError, match="no such saved course"):
        library.open("../other")


def keep_saving(library, confirmed):
    kept, revision = library.open("one")
    test = kept.course
    for number in range(int(test.title) + 1, 10**6):
        revision = library.save("one", Kept(test.retitled(str(number))), revision)
        confirmed.value = number


@pytest.mark.skipif(
    "forkserver" not in multiprocessing.get_all_start_methods(),
    reason="100 fresh processes are slow",
)
def test_being_killed_while_saving_loses_no_confirmed_work(library, sample):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "rldm.samples", "rldm.storage.library", "pytest"])
    confirmed, moments = context.RawValue("i", 0), random.Random(0)
    library.save("one", Kept(sample.course.retitled("0")), None)
    for _ in range(100):
        before, saver = (
            confirmed.value,
            context.Process(target=keep_saving, args=(library, confirmed)),
        )
        saver.start()
        while confirmed.value == before and saver.is_alive():
            time.sleep(0.001)
        time.sleep(moments.uniform(0, 0.01))
        saver.kill()
        saver.join()
        assert (
            before
            < confirmed.value
            <= int(library.open("one")[0].course.title)
            <= confirmed.value + 1
        )


def test_a_save_waits_for_a_reader_who_has_the_file_open(tmp_path, sample):
    revision = (library := Library(tmp_path)).save("own", Kept(sample.course), None)
    Timer(0.3, (tmp_path / "own.rldm").open("rb").close).start()
    library.save("own", Kept(sample.course.retitled("New")), revision)
    assert library.open("own")[0].course.title == "New"
