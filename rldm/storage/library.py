"""The folder in which one user's courses are kept."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from rldm import folders
from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.output import patiently, write_durably
from rldm.storage import format
from rldm.storage.undo import Kept

PATIENCE = 20  # seconds to wait for another tab's save
FIT = ".fit"  # a course's `fit_key`, and then what `fits` keeps


class ConflictError(RldmError):
    """The saved course is no longer the one that these edits were made to."""


class Entry(NamedTuple):
    name: str  # of the file, without its suffix
    saved: datetime
    about: format.About | None
    problem: str = ""


def new_name() -> str:
    """A random name for a saved course, so that the file's name reveals nothing."""
    return f"{datetime.now():%Y-%m-%d}-{secrets.token_hex(4)}"


def new_revision() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Library:
    folder: Path

    @classmethod
    def of_user(cls) -> Library:
        return cls(folders.home())

    def _path(self, name: str, suffix: str = format.SUFFIX) -> Path:
        if not re.fullmatch(r"[^/\\:\0]+", name):
            raise RldmError("There is no such saved course.")
        return self.folder / f"{name}{suffix}"

    @contextmanager
    def locked(self, doing: str) -> Iterator[None]:
        """One change at a time, across tabs and processes."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / "saving.lock", timeout=PATIENCE, mode=0o600):
                self._draft.unlink(missing_ok=True)  # a crash may have left one
                yield
        except OSError as error:
            raise RldmError(
                f"rldm could not {doing} in {self.folder}: {error.strerror or 'it is busy'}."
            ) from error

    @property
    def _draft(self) -> Path:
        return self.folder / "saving.tmp"

    def put(self, file: str, content: bytes) -> None:
        """Replace a file whole, while `locked`. Returns once the disk has it."""
        try:
            write_durably(self._draft, content, 0o600)
            patiently(self._draft.replace)(self.folder / file)
        finally:
            self._draft.unlink(missing_ok=True)
        _sync_folder(self.folder)

    def names(self) -> list[str]:
        return [path.stem for path in self.folder.glob(f"*{format.SUFFIX}")]

    def entries(self) -> list[Entry]:
        """Newest first. A file that cannot be read is listed with its problem."""
        found = []
        for path in self.folder.glob(f"*{format.SUFFIX}"):
            try:
                saved = datetime.fromtimestamp(path.stat().st_mtime)
            except OSError:
                continue  # deleted meanwhile
            try:
                found.append(Entry(path.stem, saved, format.read_about(path, path.name)))
            except RldmError as error:
                found.append(Entry(path.stem, saved, None, str(error)))
        return sorted(found, key=lambda entry: entry.saved, reverse=True)

    def revision(self, name: str) -> str | None:
        """None if there is no such course."""
        path = self._path(name)
        return format.read_about(path, path.name).revision if os.path.exists(path) else None

    def open(self, name: str) -> tuple[Kept, str]:
        path = self._path(name)
        try:
            content = path.read_bytes()
        except OSError as error:
            raise RldmError(f"That saved course cannot be opened: {error.strerror}.") from error
        return format.kept_from(content, path.name), format.read_about(content, path.name).revision

    def save(self, name: str, kept: Kept, over: str | None) -> str:
        """Replace the revision `over`, or make a new file. Returns once the disk has it."""
        revision = new_revision()
        content = format.kept_bytes(kept, revision)
        with self.locked("save"):
            if (found := self.revision(name)) != over:
                raise ConflictError(
                    f"This course was {'deleted' if found is None else 'changed'} in another tab."
                )
            if not self.fit_of(name, kept.course, most=1):  # it may be about someone deleted
                patiently(self._path(name, FIT).unlink)(missing_ok=True)
            self.put(self._path(name).name, content)
        return revision

    def delete(self, name: str) -> None:
        with self.locked("delete"):
            for suffix in FIT, format.SUFFIX:
                patiently(self._path(name, suffix).unlink)(missing_ok=True)

    def fit_of(self, name: str, course: Course, most: int = -1) -> bytes:
        """Empty, unless the one that is kept is of this course as it stands."""
        with suppress(OSError), self._path(name, FIT).open("rb") as file:
            if file.read(len(course.fit_key)) == course.fit_key.encode():
                return file.read(most)
        return b""

    def keep_fit(self, name: str, revision: str, course: Course, content: bytes) -> None:
        with self.locked("keep a fit"):
            if self.revision(name) == revision:
                self.put(self._path(name, FIT).name, course.fit_key.encode() + content)


def _sync_folder(folder: Path) -> None:
    """Flush a folder, so that a rename outlasts a power cut. Windows needs no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
