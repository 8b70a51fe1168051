"""The .rldm file: a zip of plain JSON and CSV. docs/files.md describes each member."""

import io
import json
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rldm import limits
from rldm.engine.methods import method_named
from rldm.errors import RldmError, TooLargeError
from rldm.model.bank import Item, ItemBank, Tag
from rldm.model.calibration import Calibration
from rldm.model.course import Course, Judgement
from rldm.model.ratings import Decision, Ratings
from rldm.model.scale import scale_named
from rldm.readers.files import archive
from rldm.readers.files.source import Source
from rldm.storage.dismissals import tag_from_sentence
from rldm.storage.response_members import responses_from, responses_members
from rldm.storage.values import as_json, checked

FORMAT = 3
SUFFIX = ".rldm"
_ADVICE = "Use another copy, or read the original results again."
Read = Callable[[str], bytes]


class About(NamedTuple):
    """What a list of saved work shows. It can be read without the rest."""

    title: str
    learners: int
    items: int
    revision: str


def to_bytes(course: Course, revision: str = "") -> bytes:
    learners = len(course.responses.roster) if course.responses else 0
    about = About(course.title, learners, len(course.bank), revision)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("about.json", as_json({"format": FORMAT} | about._asdict()))
        folders = {"": course} | {f"earlier/{at}/": test for at, test in enumerate(course.earlier)}
        for folder, test in folders.items():
            for name, member in _members(test).items():
                file.writestr(folder + name, member)
        unpacked = sum(member.file_size for member in file.infolist()) / 1e6
    limits.require_within(
        unpacked,
        limits.in_force().unpacked_megabytes,
        "megabytes",
        "This test, with its earlier ones",
    )
    return content.getvalue()


def _members(test: Course) -> dict[str, bytes]:
    bank, ratings = test.bank, test.ratings
    items = zip(bank.items, bank.required.tolist(), strict=True)
    members = {
        "bank.json": as_json(
            {
                "scale": bank.scale.key,
                "concepts": bank.concepts,
                "items": [item._asdict() | {"levels": levels} for item, levels in items],
            }
        )
    }
    if test.responses is not None:
        members |= responses_members(test.responses)
    if test.calibration is not None:
        members["calibration.json"] = test.calibration.to_json().encode()
    if ratings is not None:
        members["ratings.json"] = as_json(
            {
                "scale": ratings.scale.key,
                "raters": ratings.raters,
                "units": ratings.units,
                "levels": ratings.levels.tolist(),
                "decisions": [[*unit, *decision] for unit, decision in ratings.decisions.items()],
            }
        )
    settings = {
        "parts": list(members),  # so that a member that is lost is noticed
        "earlier": len(test.earlier),
        "title": test.title,
        "reading": test.reading,
        "method": test.method,
        "seed": test.seed,
        "learn_class": test.learn_class,
        "left_out": sorted(test.left_out),
        "dismissed": sorted(test.dismissed),
        "targets": dict(test.targets),
        "judgements": [[*cell, *judgement] for cell, judgement in test.judgements.items()],
        "comments": dict(test.comments),
        "truth": [[*cell, level] for cell, level in test.truth.items()],
    }
    return members | {"assessment.json": as_json(settings)}


def is_saved_test(source: Source) -> bool:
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
    about = json.loads(archive.member(file, "about.json"))
    if checked(about["format"], int) > FORMAT:
        raise _NewerError(f"{name} comes from a newer rldm. Update rldm to open it.")
    return about["format"], About(
        *(
            checked(about[field], kind)
            for field, kind in zip(About._fields, (str, int, int, str), strict=True)
        )
    )


class _NewerError(RldmError):
    pass


def read_about(content: bytes | Path, name: str) -> About:
    with archive.opened(name, content, _ADVICE) as file:
        return _about(file, name)[1]


def from_bytes(content: bytes, name: str) -> Course:
    try:
        with archive.opened(name, content, _ADVICE) as file:
            version, _ = _about(file, name)
            return _course(lambda member: archive.member(file, member), version, top=True)
    except (_NewerError, TooLargeError):
        raise
    except (RldmError, AttributeError, ArithmeticError) as error:
        raise RldmError(f"{name} is damaged, and cannot be opened. {_ADVICE}") from error


def _course(read: Read, version: int, top: bool = False) -> Course:
    saved = json.loads(read("assessment.json"))
    parts = saved["parts"]

    def cells(name: str, *kinds: type) -> dict[tuple[str, str], list[Any]]:
        rows = [list(map(checked, row, (str, str, *kinds))) for row in saved[name]]
        if any(not 0 <= row[2] <= 6 for row in rows):
            raise ValueError("not a level")
        return {(row[0], row[1]): row[2:] for row in rows}

    def texts(name: str) -> list[str]:
        return [checked(text, str) for text in saved[name]]

    def earlier(at: int) -> Course:
        return _course(lambda member: read(f"earlier/{at}/{member}"), version)

    bank = _bank(json.loads(read("bank.json")), version)
    if version > 2:
        dismissed = [Tag(*map(checked, row, (str, str, int))) for row in saved["dismissed"]]
    else:
        dismissed = [tag for each in texts("dismissed") if (tag := tag_from_sentence(each, bank))]
    return Course(
        bank,
        responses_from(read, version) if "responses.json" in parts else None,
        title=checked(saved["title"], str),
        reading=tuple(texts("reading")),
        method=method_named(saved["method"]).name,
        seed=abs(checked(saved["seed"], int)),
        calibration=Calibration.from_json(read("calibration.json"), "")
        if "calibration.json" in parts
        else None,
        learn_class=bool(saved["learn_class"]),
        left_out=frozenset(texts("left_out")),
        targets={concept: checked(level, int) for concept, level in saved["targets"].items()},
        judgements={cell: Judgement(*rest) for cell, rest in cells("judgements", int, str).items()},
        comments={learner: checked(text, str) for learner, text in saved["comments"].items()},
        ratings=_ratings(json.loads(read("ratings.json"))) if "ratings.json" in parts else None,
        dismissed=frozenset(dismissed),
        earlier=tuple(map(earlier, range(saved["earlier"] if top else 0))),
        truth={cell: level for cell, (level,) in cells("truth", int).items()},
    )


def _bank(saved: dict[str, Any], version: int) -> ItemBank:
    kinds = dict.fromkeys(("step", "points", "options"), int | float | None)
    fields = Item._fields if version > 2 else Item._fields[: Item._fields.index("accept")]
    items = tuple(
        Item(*(checked(item[name], kinds.get(name, str)) for name in fields))
        for item in saved["items"]
    )
    levels = np.array([item["levels"] for item in saved["items"]], dtype=np.int8)
    concepts = tuple(saved["concepts"])
    return ItemBank(
        items, concepts, levels.reshape(len(items), len(concepts)), scale_named(saved["scale"])
    )


def _ratings(saved: dict[str, Any]) -> Ratings:
    units = tuple((checked(item, str), checked(concept, str)) for item, concept in saved["units"])
    decisions = {
        (item, concept): Decision(checked(level, int), checked(note, str))
        for item, concept, level, note in saved["decisions"]
    }
    raters = tuple(checked(rater, str) for rater in saved["raters"])
    return Ratings(
        units,
        raters,
        np.array(saved["levels"], dtype=np.int8),
        scale_named(saved["scale"]),
        decisions,
    )
