"""The .rldm file: a zip of plain JSON and CSV."""

import datetime
import io
import json
import zipfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rldm import limits
from rldm.errors import RldmError, TooLargeError
from rldm.model.course import Course
from rldm.readers.files import archive
from rldm.readers.files.source import Source
from rldm.storage import older
from rldm.storage.members import FORMAT, Read, course_from
from rldm.storage.undo import Kept, Step
from rldm.storage.values import as_json, checked, date_from, texts

SUFFIX = ".rldm"
LISTED_CLASSES = 6
_ADVICE = "Use another copy, or read the original results again."


class About(NamedTuple):
    """What a list of saved work shows. It can be read without the rest."""

    title: str
    learners: int
    items: int
    revision: str
    quizzes: int = 0  # this and what follows is not known before format 4
    classes: tuple[str, ...] = ()  # the first few
    latest: datetime.date | None = None  # of the last dated quiz


def _about_course(course: Course, revision: str) -> About:
    return About(
        course.title,
        len(course.roster),
        len(course.bank),
        revision,
        len(course.quizzes),
        tuple(sorted(set(course.roster.cohorts) - {""})[:LISTED_CLASSES]),
        max((quiz.date for quiz in course.quizzes if quiz.date), default=None),
    )


def to_bytes(course: Course) -> bytes:
    """A copy to hand on, which holds nothing that was removed."""
    return kept_bytes(Kept(course), "")


def kept_bytes(kept: Kept, revision: str) -> bytes:
    about = {"format": FORMAT} | _about_course(kept.course, revision)._asdict()
    steps = [(step.what, list(step.members)) for step in kept.steps]
    members = {"about.json": as_json(about), **kept.members, "undo.json": as_json(steps)}
    for at, step in enumerate(kept.steps):
        members |= {f"undo/{at}/{name}": content for name, content in step.members.items()}
    unpacked = sum(map(len, members.values())) / 1e6
    limits.require_within(unpacked, limits.in_force().unpacked_megabytes, "megabytes", "The course")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for name, member in members.items():
            file.writestr(name, member)
    return content.getvalue()


def is_saved_course(source: Source) -> bool:
    """Whether a file is a .rldm: by its name or, as browsers rename, by its first member."""
    name, content = source
    return isinstance(content, bytes) and (
        name.lower().endswith(SUFFIX) or content[30:40] == b"about.json"
    )


def from_source(source: Source) -> Course:
    assert isinstance(source.content, bytes)
    return from_bytes(source.content, source.name)


def _about(file: zipfile.ZipFile, name: str) -> tuple[int, About]:
    """With the file's format."""
    saved = json.loads(archive.member(file, "about.json"))
    if (version := checked(saved["format"], int)) > FORMAT:
        raise _NewerError(f"{name} comes from a newer rldm. Update rldm to open it.")
    kinds = {"title": str, "learners": int, "items": int, "revision": str}
    about = About(*(checked(saved[field], kind) for field, kind in kinds.items()))
    if version < 4:
        return version, about
    quizzes, latest = checked(saved["quizzes"], int), date_from(saved["latest"])
    return version, about._replace(quizzes=quizzes, classes=texts(saved["classes"]), latest=latest)


class _NewerError(RldmError):
    pass


def read_about(content: bytes | Path, name: str) -> About:
    with archive.opened(name, content, _ADVICE) as file:
        return _about(file, name)[1]


def from_bytes(content: bytes, name: str) -> Course:
    return kept_from(content, name).course


def kept_from(content: bytes, name: str) -> Kept:
    try:
        with archive.opened(name, content, _ADVICE) as file:
            version, read = _about(file, name)[0], partial(archive.member, file)
            if version < 4:
                return Kept(older.course_from(read, version))
            return Kept(course_from(read), _steps(read))
    except _NewerError, TooLargeError:
        raise
    except (RldmError, AttributeError, ArithmeticError) as error:
        raise RldmError(f"{name} is damaged, and cannot be opened. {_ADVICE}") from error


def _steps(read: Read) -> tuple[Step, ...]:
    return tuple(
        Step(checked(what, str), {name: read(f"undo/{at}/{name}") for name in names})
        for at, (what, names) in enumerate(json.loads(read("undo.json")))
    )
