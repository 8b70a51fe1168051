"""Giving each teacher their own classes of a year group's course, without losing what they wrote.

A teacher's notes are whatever differs between their copy and what was last published to them.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.course import Course
from rldm.model.quiz import Judgement
from rldm.model.text import digest
from rldm.progress import Progress, silent
from rldm.storage.copies import for_cohort
from rldm.storage.library import ConflictError, Library
from rldm.storage.undo import Kept
from rldm.storage.values import as_json, date_from

PUBLISHED = "published-"  # before a publication's name, as that of a teacher's copy
Notes = dict[str, Any]  # by a kind and what it is about, in JSON; None takes a published one back


class Publication(NamedTuple):
    name: str
    title: str
    by: str
    teachers: dict[str, list[str]]  # by class
    given: dict[str, Notes]  # by teacher: those that came with their copy
    away: dict[str, Notes]  # by teacher: their own, on learners who are now another's


def publication_name(person: str, course_name: str) -> str:
    return digest(person, course_name)[:12]


def only_notes_differ(old: Course, new: Course) -> bool:
    """Whether the next publication would keep the whole of this change."""

    def rest(course: Course) -> tuple[object, ...]:
        whole = replace(course, focus=None)
        bank = whole.bank
        listing = [(quiz.title, quiz.left_out) for quiz in whole.quizzes]
        return (
            whole.fit_key,
            whole.roster,
            listing,
            bank.items,
            bank.about,
            whole.ratings,
            whole.dismissed,
        )

    return rest(old) == rest(new)


def _notes(course: Course) -> Notes:
    notes: dict[tuple[str, ...], Any] = {("title", ""): course.title}
    notes |= {("handouts", "", name): own for name, own in vars(course.handouts).items()}
    notes |= {("target", "", concept): level for concept, level in course.targets.items()}
    notes |= {("language", who): code for who, code in course.languages.items()}
    notes |= {("comment", who): text for who, text in course.comments.items()}
    notes |= {("level", *cell): list(own) for cell, own in course.judgements.items()}
    return json.loads(as_json({json.dumps(key): value for key, value in notes.items()}))


def _with_notes(course: Course, notes: Notes) -> Course:
    for key, value in notes.items():
        match json.loads(key):
            case "title", _:
                course = course.retitled(value)
            case "handouts", _, name:
                course = replace(course, handouts=replace(course.handouts, **{name: value}))
            case "target", _, concept if value:
                course = replace(course, targets={**course.targets, concept: value})
            case "language", who:
                languages = {**course.languages, who: value}.items()
                course = replace(course, languages={id_: own for id_, own in languages if own})
            case "comment", who:
                course = course.commented(who, value or "")
            case "level", who, concept:
                level = value and Judgement(value[0], value[1], date_from(value[2]))
                course = course.judged(who, concept, level)
    return course


def _about(notes: Notes, learner: Callable[[str], str | None]) -> Notes:
    """Those for which `learner` gives an id, under that id. It gets "" for those about nobody."""
    keys = ((*json.loads(key), value) for key, value in notes.items())
    return {
        json.dumps([kind, id_, *more]): value
        for kind, who, *more, value in keys
        if (id_ := learner(who)) is not None
    }


@dataclass(frozen=True)
class Publisher:
    folder: Path

    def library_of(self, person: str) -> Library:
        return Library(self.folder / "people" / quote(person, safe="@"))

    @property
    def _shelf(self) -> Library:
        return Library(self.folder / "published")

    def publications(self) -> dict[str, Publication]:
        found = {}
        for path in sorted(self._shelf.folder.glob("*.json")):
            with suppress(FileNotFoundError):  # withdrawn meanwhile
                found[path.stem] = Publication(**json.loads(path.read_bytes()))
        return found

    def _write(self, publication: Publication) -> None:
        self._shelf.put(f"{publication.name}.json", as_json(publication._asdict()))

    def publish(
        self,
        name: str,
        by: str,
        view: TeacherView,
        teachers: Mapping[str, Sequence[str]],
        progress: Progress = silent,
    ) -> None:
        """`teachers` are by class. Someone who no longer has one loses their copy."""
        course, rows = view.course, dict[str, list[int]]()
        for cohort, people in teachers.items():
            for person in dict.fromkeys(people):
                rows.setdefault(person, []).extend(view.cohorts[cohort].tolist())
        copies: dict[str, Course] = {}
        for person, own in rows.items():  # first, so that a failure changes nothing
            progress(len(copies) / len(rows), "Making each teacher's copy")
            copies[person] = for_cohort(view, own)
        ids = {alias: who for who, own in course.known_as.items() for alias, _ in own}
        ids |= {who: who for who in ("", *course.roster.ids)}
        with self._shelf.locked("publish"):
            before = self.publications().get(name) or Publication(name, "", by, {}, {}, {})
            now = before._replace(
                title=course.title, by=by, teachers={k: [*v] for k, v in teachers.items()}
            )
            for person in {**before.given, **before.away, **copies}:
                self._hand_over(now, person, copies.get(person), ids.get)
            self._write(now)

    def _hand_over(
        self,
        publication: Publication,
        person: str,
        copy: Course | None,
        id_of: Callable[[str], str | None],
    ) -> None:
        library, name = self.library_of(person), PUBLISHED + publication.name
        given, away = publication.given.pop(person, {}), publication.away.pop(person, {})
        theirs = {"", *copy.roster.ids} if copy else set()
        while True:
            kept, revision = library.open(name) if library.revision(name) else (None, None)
            now = _notes(kept.course) if kept else given
            own = {key: now.get(key) for key in given | now if now.get(key) != given.get(key)}
            own = _about(away | own, id_of)
            if rest := _about(own, lambda who: None if who in theirs else who):
                # Written before their copy goes, so that no moment is without them.
                self._write(
                    publication._replace(
                        given=publication.given | {person: given},
                        away=publication.away | {person: own},
                    )
                )
                publication.away[person] = rest
            if copy is None:
                return library.delete(name) if kept else None
            publication.given[person] = _notes(copy)
            with suppress(ConflictError):  # they saved something meanwhile
                present = _about(own, lambda who: who if who in theirs else None)
                library.save(name, Kept(_with_notes(copy, present)), revision)
                return self._write(publication)

    def withdraw(self, name: str) -> None:
        """With every teacher's copy, and what they wrote in it."""
        with self._shelf.locked("withdraw"):
            for person in own.given if (own := self.publications().get(name)) else ():
                self.library_of(person).delete(PUBLISHED + name)
            (self._shelf.folder / f"{name}.json").unlink(missing_ok=True)

    def forget(self, person: str) -> None:
        with self._shelf.locked("remove a person"):
            for own in self.publications().values():
                own.given.pop(person, None)
                own.away.pop(person, None)
                teachers = {
                    name: [*filter(person.__ne__, each)] for name, each in own.teachers.items()
                }
                self._write(own._replace(teachers=teachers))
