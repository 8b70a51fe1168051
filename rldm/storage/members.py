"""A course as the members of a .rldm file. docs/files.md describes each."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from rldm.engine.methods import method_named
from rldm.memory import remembered
from rldm.model.bank import About, Item, ItemBank, Tag
from rldm.model.calibration import Calibration
from rldm.model.course import Course
from rldm.model.handouts import Handouts
from rldm.model.quiz import Judgement, Quiz
from rldm.model.ratings import Decision, Ratings
from rldm.model.scale import scale_named
from rldm.readers.choices import Choices
from rldm.storage.response_members import responses_from, responses_members
from rldm.storage.values import as_json, checked, date_from, texts

FORMAT = 4
type Read = Callable[[str], bytes]
type Saved = dict[str, Any]


@remembered
def _bank_json(bank: ItemBank) -> bytes:
    rows = zip(bank.items, bank.required.tolist(), strict=True)
    items = [item._asdict() | {"levels": levels} for item, levels in rows]
    about = {concept: bank.about[concept] for concept in bank.concepts if concept in bank.about}
    return as_json(
        {"scale": bank.scale.key, "concepts": bank.concepts, "about": about, "items": items}
    )


def members_of(course: Course) -> dict[str, bytes]:
    members = {"bank.json": _bank_json(course.bank)}
    if course.calibration is not None:
        members["calibration.json"] = course.calibration.to_json().encode()
    if (ratings := course.ratings) is not None:
        members["ratings.json"] = as_json(
            {
                "scale": ratings.scale.key,
                "raters": ratings.raters,
                "units": ratings.units,
                "levels": ratings.levels.tolist(),
                "decisions": [[*unit, *decision] for unit, decision in ratings.decisions.items()],
            }
        )
    members["assessment.json"] = as_json(
        {
            "parts": list(members),  # so that a member that is lost is noticed
            "quizzes": len(course.quizzes),
            "title": course.title,
            "method": course.method,
            "seed": course.seed,
            "learn_class": course.learn_class,
            "left_out": sorted(course.left_out),
            "dismissed": sorted(course.dismissed),
            "targets": dict(course.targets),
            "truth": [[*cell, level] for cell, level in course.truth.items()],
            "known_as": dict(course.known_as),
            "habits": dict(course.habits),
            "schools": dict(course.schools),
            "handouts": vars(course.handouts),
            "languages": dict(course.languages),
        }
    )
    for at, quiz in enumerate(course.quizzes):
        own = {"quiz.json": _quiz_json(quiz)} | responses_members(quiz.responses)
        members |= {f"quizzes/{at}/{name}": content for name, content in own.items()}
    return members


def _quiz_json(quiz: Quiz) -> bytes:
    return as_json(
        {
            "title": quiz.title,
            "date": quiz.date,
            "reading": quiz.reading,
            "headings": dict(quiz.headings),
            "follow_up": quiz.follow_up,
            "left_out": quiz.left_out,
            "corrections": [[*cell, share] for cell, share in quiz.corrections.items()],
            "judgements": [[*cell, *(each or ())] for cell, each in quiz.judgements.items()],
            "comments": dict(quiz.comments),
        }
    )


def within(read: Read, folder: str) -> Read:
    return lambda member: read(f"{folder}/{member}")


def course_from(read: Read) -> Course:
    saved = json.loads(read("assessment.json"))
    for choices in saved["habits"].values():
        Choices(**choices)
    return replace(
        settings_from(read, saved, FORMAT),
        quizzes=tuple(_quiz(within(read, f"quizzes/{at}")) for at in range(saved["quizzes"])),
        dismissed=dismissed_from(saved),
        known_as={
            who: tuple((checked(id_, str), checked(name, str)) for id_, name in own)
            for who, own in saved["known_as"].items()
        },
        habits=saved["habits"],
        schools={cohort: checked(own, str) for cohort, own in saved["schools"].items()},
        handouts=Handouts(**saved["handouts"]),
        languages={who: checked(code, str) for who, code in saved["languages"].items()},
    )


def settings_from(read: Read, saved: Saved, version: int) -> Course:
    """What every format holds in the same way."""
    parts = saved["parts"]
    return Course(
        _bank(json.loads(read("bank.json")), version),
        title=checked(saved["title"], str),
        method=method_named(saved["method"]).name,
        seed=abs(checked(saved["seed"], int)),
        calibration=Calibration.from_json(read("calibration.json"), "")
        if "calibration.json" in parts
        else None,
        learn_class=bool(saved["learn_class"]),
        left_out=frozenset(texts(saved["left_out"])),
        targets={concept: _level(level) for concept, level in saved["targets"].items()},
        ratings=_ratings(json.loads(read("ratings.json"))) if "ratings.json" in parts else None,
        truth={cell: _level(*rest) for cell, rest in _cells(saved["truth"]).items()},
    )


def dismissed_from(saved: Saved) -> frozenset[Tag]:
    return frozenset(
        Tag(*map(checked, row, (str, str, int), strict=True)) for row in saved["dismissed"]
    )


def _level(value: Any) -> int:
    if not 0 <= checked(value, int) <= 6:
        raise ValueError("not a level")
    return int(value)


def _cells(rows: Iterable[list[Any]]) -> dict[tuple[str, str], list[Any]]:
    return {(checked(who, str), checked(what, str)): rest for who, what, *rest in rows}


def _judgement(level: Any, note: Any, date: str | None = None) -> Judgement:
    return Judgement(_level(level), checked(note, str), date_from(date))


def quiz_from(read: Read, saved: Saved, version: int) -> Quiz:
    """What every format holds of a quiz."""
    judgements = _cells(saved["judgements"]).items()
    return Quiz(
        responses_from(read, version),
        checked(saved["title"], str),
        reading=texts(saved["reading"]),
        judgements={cell: _judgement(*rest) if rest else None for cell, rest in judgements},
        comments={learner: checked(text, str) for learner, text in saved["comments"].items()},
    )


def _quiz(read: Read) -> Quiz:
    saved = json.loads(read("quiz.json"))
    quiz, corrections = quiz_from(read, saved, FORMAT), _cells(saved["corrections"])
    for (who, question), (share,) in corrections.items():
        is_placed = who in quiz.responses.roster.row and question in quiz.responses.column
        if not is_placed or not 0 <= (share or 0) <= 1:
            raise ValueError("not a mark of this quiz")
    return replace(
        quiz,
        date=date_from(saved["date"]),
        headings={heading: checked(item, str) for heading, item in saved["headings"].items()},
        follow_up=bool(saved["follow_up"]),
        left_out=bool(saved["left_out"]),
        corrections={cell: share for cell, (share,) in corrections.items()},
    )


def _bank(saved: dict[str, Any], version: int) -> ItemBank:
    kinds = dict.fromkeys(("step", "points", "options"), int | float | None)
    first_lacking = "accept" if version < 3 else "misconceptions"
    fields = Item._fields if version > 3 else Item._fields[: Item._fields.index(first_lacking)]
    items = tuple(
        Item(*(checked(item[name], kinds.get(name, str)) for name in fields))
        for item in saved["items"]
    )
    levels = np.array([item["levels"] for item in saved["items"]], dtype=np.int8)
    concepts = tuple(saved["concepts"])
    about = saved["about"].items() if version > 3 else ()
    return ItemBank(
        items,
        concepts,
        levels.reshape(len(items), len(concepts)),
        scale_named(saved["scale"]),
        {concept: About._make(checked(text, str) for text in own) for concept, own in about},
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
