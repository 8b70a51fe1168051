"""Correcting a quiz's marks, by a file or one at a time. Nothing else is lost."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.errors import RldmError
from rldm.model.bank import ItemBank
from rldm.model.changes.merging import combine, stack
from rldm.model.course import Course
from rldm.model.quiz import Quiz
from rldm.model.responses import Given, Responses, Roster
from rldm.model.scoring import ROUNDING, earned
from rldm.model.text import quoted


class Change(NamedTuple):
    """Marks are NaN for no answer."""

    learner: str
    question: str
    before: float
    after: float


class Marks(NamedTuple):
    shares: pd.DataFrame  # learners × questions, of full marks
    full: pd.Series[float]


def marks_of(bank: ItemBank, quiz: Quiz) -> Marks:
    """With the teacher's own corrections."""
    responses = quiz.responses
    marks, full = earned(bank, responses)
    shares = pd.DataFrame(marks / full, list(responses.roster.ids), list(responses.questions))
    for cell, share in quiz.corrections.items():
        shares.loc[cell] = np.nan if share is None else share
    return Marks(shares, pd.Series(full, shares.columns))


def changes(bank: ItemBank, before: Quiz, after: Quiz) -> list[Change]:
    """Of the learners who had sat the quiz, in the later marks' units."""
    old, (new, full) = (
        marks_of(bank, before).shares[before.responses.present],
        marks_of(bank, after),
    )
    now = new.reindex_like(old)
    rows, columns = np.nonzero(~np.isclose(old, now, atol=ROUNDING, equal_nan=True))
    was, is_now = ((each * full[old.columns]).to_numpy()[rows, columns] for each in (old, now))
    return list(map(Change, old.index[rows], old.columns[columns], was, is_now, strict=True))


def corrected(bank: ItemBank, quiz: Quiz, new: Quiz) -> Quiz:
    """With every answer of `new` in place of its own. The others stay, and so do the learners.

    A mark that the teacher corrected stays too, unless the file has changed it since.
    """
    old, theirs = quiz.responses, new.responses
    if not set(old.roster.ids).isdisjoint(theirs.roster.ids):
        old = _under_new_keys(old, theirs)
    ids = [*old.roster.ids, *theirs.roster.ids]
    stacked = stack([old, theirs], [str(row) for row in range(len(ids))], bank)
    both = combine(stacked, ids, np.arange(len(ids))[::-1])
    responses = replace(
        both.only(np.arange(len(both.roster))),  # without the answers that nobody now gives
        roster=_updated(both.roster, theirs.roster),
        scoring=theirs.scoring,
        source=old.source,
    )
    outdated = {each[:2] for each in changes(bank, Quiz(quiz.responses), Quiz(responses))}
    return replace(
        quiz,
        responses=responses,
        reading=tuple(dict.fromkeys(quiz.reading + new.reading)),
        headings={**quiz.headings, **new.headings},
        corrections={cell: each for cell, each in quiz.corrections.items() if cell not in outdated},
    )


def _updated(roster: Roster, new: Roster) -> Roster:
    """With the names and classes that `new` gives."""

    def latest(own: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[str, ...]:
        given = dict(zip(new.ids, theirs, strict=True))
        return tuple(given.get(id_) or text for id_, text in zip(roster.ids, own, strict=True))

    names, cohorts = latest(roster.names, new.names), latest(roster.cohorts, new.cohorts)
    return replace(roster, names=names, cohorts=cohorts).grouped_by(new)


def _under_new_keys(old: Responses, new: Responses) -> Responses:
    """A key that was mended also marks those whom the new file lacks."""

    def rekeyed(question: str, own: Given) -> Given:
        theirs = new.given.get(question)
        return replace(own, key=theirs.key) if theirs and theirs.key and own.key else own

    return replace(old, given={name: rekeyed(name, own) for name, own in old.given.items()})


def with_mark(course: Course, at: int, learner: str, question: str, mark: float | None) -> Course:
    """With one mark of one quiz set, or with None taken as not answered."""
    quiz = course.quizzes[at]
    if learner not in quiz.responses.roster.row or question not in quiz.responses.column:
        raise RldmError(
            f"{quoted(quiz.title)} has no place for {quoted(learner)} on {quoted(question)}. For a "
            "late sitter, add a file with their answers."
        )
    shares, full = marks_of(course.bank, Quiz(quiz.responses))
    if mark is not None and not 0 <= mark <= full[question]:
        raise RldmError(f"{question} is marked from 0 to {full[question]:g}, so not {mark:g}.")
    share = None if mark is None else float(mark / full[question])
    corrections = {**quiz.corrections, (learner, question): share}
    if share == shares[question][learner]:
        del corrections[learner, question]
    return course.with_quiz(at, replace(quiz, corrections=corrections))
