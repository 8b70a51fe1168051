"""A course in a .rldm file, for `rldm add`, `rldm course` and Python. Every change is saved."""

import datetime
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from rldm.errors import RldmError
from rldm.model.bank import ItemBank
from rldm.model.changes import learners, quizzes
from rldm.model.changes.corrections import with_mark
from rldm.model.course import Course
from rldm.output import write_file
from rldm.readers.course import adding
from rldm.readers.course.arguments import (
    Date,
    Results,
    as_date,
    dates_of,
    manner_of,
    naming_the_argument,
    sources_of,
)
from rldm.readers.course.drops import Drop
from rldm.readers.files.source import Input, as_source, read_bytes
from rldm.storage import format as saved
from rldm.storage.library import new_revision
from rldm.storage.undo import Kept

type QuizName = int | str | datetime.date  # its number from 1, its title or its date


@dataclass(frozen=True)
class CourseFile:
    path: str | os.PathLike[str]

    def _open(self) -> Kept:
        path = Path(self.path)
        return saved.kept_from(read_bytes(path), path.name)

    def _save(self, kept: Kept) -> None:
        write_file(Path(self.path), saved.kept_bytes(kept, new_revision()))

    def add(
        self,
        results: Results = None,
        *,
        bank: Input | ItemBank | None = None,
        date: Date | Sequence[Date] | None = None,
        quiz: QuizName | None = None,
        title: str | None = None,
        same_learner: Mapping[str, str] = {},
        dry_run: bool = False,
        **choices: Any,
    ) -> list[str]:
        """Add quizzes, or correct one, and say what that changes. It makes the file if need be."""
        path, manner = Path(self.path), manner_of(choices)
        if not (exists := path.exists()) and path.suffix.lower() != saved.SUFFIX:
            raise RldmError(
                f'A course\'s file name ends in "{saved.SUFFIX}", unlike "{path.name}".'
            )
        kept = self._open() if exists else Kept(Course(ItemBank.empty(), title=path.stem))
        given = (
            bank if bank is None or isinstance(bank, ItemBank) else as_source(bank, "The item bank")
        )
        sources, which = sources_of(results), None if quiz is None else str(quiz)
        dates = zip(sources, dates_of(date, len(sources)), strict=True)
        drops = [Drop(source, when, which, same_learner, title) for source, when in dates]
        with naming_the_argument():
            course, lines = (
                adding.applied(kept.course, drops, given, manner)
                if drops
                else adding.tagged(kept.course, given, which, manner)
            )
        if not dry_run:
            self._save(kept.changed(course) if exists else Kept(course))
        return lines

    @property
    def quizzes(self) -> pd.DataFrame:
        rows = (
            (
                at,
                own.title,
                own.date,
                own.responses.present.sum(),
                len(own.responses.questions),
                not own.left_out,
            )
            for at, own in enumerate(self._open().course.quizzes, 1)
        )
        return pd.DataFrame(
            rows, columns=["quiz", "title", "date", "learners", "questions", "counts"]
        )

    def change(
        self,
        quiz: QuizName,
        *,
        title: str | None = None,
        date: Date | None = None,
        counts: bool | None = None,
    ) -> None:
        """Rename or redate a quiz, leave it out, or let it count again."""
        wanted = {
            "title": title,
            "date": date and as_date(date),
            "left_out": None if counts is None else not counts,
        }
        changes = {name: value for name, value in wanted.items() if value is not None}
        course = (kept := self._open()).course
        self._save(
            kept.changed(quizzes.with_changed(course, quizzes.position_of(course, quiz), **changes))
        )

    def remove(self, quiz: QuizName) -> None:
        course = (kept := self._open()).course
        self._save(kept.changed(quizzes.without_quiz(course, quizzes.position_of(course, quiz))))

    def correct(self, quiz: QuizName, learner: str, question: str, mark: float | None) -> None:
        """Set one mark; None takes the question as not answered."""
        course = (kept := self._open()).course
        at = quizzes.position_of(course, quiz)
        self._save(kept.changed(with_mark(course, at, str(learner), question, mark)))

    def merge(self, learner: str, other: str) -> None:
        """Make two learners one. Where both answered a question of one quiz, the first's counts."""
        kept = self._open()
        self._save(kept.changed(learners.merged(kept.course, str(learner), str(other))))

    def split(self, learner: str, among: Collection[QuizName], name: str, id: str = "") -> None:
        """Give a learner's answers in these quizzes to a new learner."""
        course = (kept := self._open()).course
        moved = [quizzes.position_of(course, quiz) for quiz in among]
        self._save(kept.changed(learners.split(course, str(learner), moved, name, id)))

    def undo(self) -> str:
        """Take back the last change, and say which that was."""
        self._save((kept := self._open()).undone())
        return kept.steps[0].what
