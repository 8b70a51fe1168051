"""Giving each teacher their own classes of a year group's course, without losing what they wrote.

A teacher's notes are whatever differs between their copy and what was last published to them.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.model.identity import name_key
from rldm.model.text import digest
from rldm.progress import Progress, silent
from rldm.storage.copies import for_cohort
from rldm.storage.fits import diagnose_saved
from rldm.storage.library import ConflictError, Library
from rldm.storage.notes import Notes, Subject, differences, is_in, moved, notes_of, with_notes
from rldm.storage.undo import Kept
from rldm.storage.values import as_json

PUBLISHED = "published-"  # before a publication's name, as that of a teacher's copy


@dataclass(frozen=True)
class Publication:
    name: str
    source: str = ""  # the `publication_name` of the course that it was last made from
    title: str = ""
    by: str = ""
    teachers: dict[str, list[str]] = field(default_factory=dict)  # by class
    items: dict[str, list[str]] = field(default_factory=dict)  # by concept, to follow a rename
    deleted: list[str] = field(default_factory=list)  # learners, since it was last made
    given: dict[str, Notes] = field(default_factory=dict)  # by teacher: what came with their copy
    away: dict[str, Notes] = field(default_factory=dict)  # their own, on learners not now theirs

    def is_from(self, source: str) -> bool:
        return source in (self.name, self.source)

    def to_json(self) -> bytes:
        given, away = (
            {who: [*own.items()] for who, own in each.items()} for each in (self.given, self.away)
        )
        return as_json(vars(self) | {"given": given, "away": away})

    @classmethod
    def from_json(cls, content: bytes) -> Publication:
        saved = json.loads(content)
        for part in saved["given"], saved["away"]:
            part |= {who: {Subject(*key): value for key, value in own} for who, own in part.items()}
        return cls(**saved)


def publication_name(person: str, course_name: str) -> str:
    return digest(person, course_name)[:12]


def _items_by_concept(course: Course) -> dict[str, list[str]]:
    bank = course.bank
    return {
        concept: [bank.ids[row] for row in levels.nonzero()[0]]
        for concept, levels in zip(bank.concepts, bank.required.T, strict=True)
    }


def _successors(before: Publication, course: Course) -> Callable[[Subject], Subject]:
    """What a note is about in `course`, after learners or concepts were merged or renamed."""
    roster, items = course.roster, _items_by_concept(course)
    ids = {alias: who for who, own in course.known_as.items() for alias, _ in own}
    concepts = {}
    for gone in before.items.keys() - items.keys():
        shared = {name: len({*own} & {*before.items[gone]}) for name, own in items.items()}
        if 2 * shared[heir := max(shared, key=shared.__getitem__)] > len(before.items[gone]):
            concepts[gone] = heir

    def successor(subject: Subject) -> Subject:
        who = subject.learner if is_in(subject, course) else None
        if subject.learner not in roster.row:
            who = ids.get(subject.learner)
        if who:
            subject = subject._replace(learner=who, name=name_key(roster.names[roster.row[who]]))
        if subject.kind in ("level", "target"):
            return subject._replace(what=concepts.get(subject.what, subject.what))
        return subject

    return successor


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
                found[path.stem] = Publication.from_json(path.read_bytes())
        return found

    def _write(self, publication: Publication) -> None:
        self._shelf.put(f"{publication.name}.json", publication.to_json())

    def publish(
        self,
        name: str,
        by: str,
        view: TeacherView,
        teachers: Mapping[str, Sequence[str]],
        source: str = "",
        progress: Progress = silent,
    ) -> list[str]:
        """`teachers` are by class. Returns those with answers to see; the rest lose their copy."""
        course, rows = view.course, dict[str, list[int]]()
        for cohort, people in teachers.items():
            for person in dict.fromkeys(people):
                rows.setdefault(person, []).extend(view.cohorts[cohort].tolist())
        copies: dict[str, Course] = {}
        for at, (person, own) in enumerate(
            rows.items()
        ):  # first, so that a failure changes nothing
            progress(at / len(rows), "Making each teacher's copy")
            if view.diagnosis.present[own].any():
                copies[person] = for_cohort(view, own)
        with self._shelf.locked("publish"):
            before = self.publications().get(name) or Publication(name)
            everyone = [*{**before.given, **before.away, **copies}]
            for person in everyone:
                self._copy_of(person, name)
            listing = {cohort: [*people] for cohort, people in teachers.items()}
            now = replace(before, source=source, title=course.title, by=by, teachers=listing)
            successor = _successors(before, course)
            for person in everyone:
                self._hand_over(now, person, copies.get(person), successor)
            self._write(replace(now, items=_items_by_concept(course), deleted=[]))
        return sorted(copies)

    def fit_copies(self, name: str, people: Sequence[str], progress: Progress = silent) -> None:
        """Ahead of their teachers, who may all open them in the same minute."""
        for at, person in enumerate(people):
            progress(at / len(people), "Preparing each teacher's copy")
            kept, revision = self._copy_of(person, name)
            if kept and revision:
                diagnose_saved(self.library_of(person), PUBLISHED + name, revision, kept.course)

    def _copy_of(self, person: str, name: str) -> tuple[Kept | None, str | None]:
        library = self.library_of(person)
        try:
            exists = library.revision(PUBLISHED + name)
            return library.open(PUBLISHED + name) if exists else (None, None)
        except RldmError as error:
            raise RldmError(
                f"The copy that {person} has cannot be read, so nothing was published. Restore it "
                "from a backup, or ask them to delete it."
            ) from error

    def _hand_over(
        self,
        publication: Publication,
        person: str,
        copy: Course | None,
        successor: Callable[[Subject], Subject],
    ) -> None:
        library, name = self.library_of(person), PUBLISHED + publication.name
        given, away = publication.given.get(person, {}), publication.away.get(person, {})
        while True:
            kept, revision = self._copy_of(person, publication.name)
            own = away | differences(given, notes_of(kept.course) if kept else given)
            own = {key: own[key] for key in own if key.learner not in publication.deleted}
            own = moved(own, successor)
            rest = {key: own[key] for key in own if not (copy and is_in(key, copy))}
            if rest:  # written before their copy goes, so that no moment is without them
                self._write(replace(publication, away=publication.away | {person: own}))
            with suppress(ConflictError):  # they saved something meanwhile
                if copy:
                    present = {key: own[key] for key in own if key not in rest}
                    library.save(name, Kept(with_notes(copy, present)), revision)
                elif kept:
                    library.delete(name)
                break
        for part, notes in (publication.given, copy and notes_of(copy)), (publication.away, rest):
            part.pop(person, None)
            part |= {person: notes} if notes else {}
        self._write(publication)

    def note_deletion(self, source: str, learner: str) -> None:
        """So that the next publication erases the teachers' notes on them."""
        with self._shelf.locked("delete a learner"):
            for own in self.publications().values():
                if own.is_from(source):
                    self._write(replace(own, deleted=[*own.deleted, learner]))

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
                self._write(replace(own, teachers=teachers))
