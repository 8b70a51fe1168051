"""What a teacher writes in a course, as values that can be carried into another version of it."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from rldm.model.course import Course
from rldm.model.identity import name_key
from rldm.model.quiz import Judgement, Quiz
from rldm.storage.values import as_json, date_from


class Subject(NamedTuple):
    kind: str
    learner: str = ""
    name: str = ""  # their `name_key`, so that a note never passes to a new holder of the id
    what: str = ""  # a concept, or a setting
    quiz: str = ""  # where it was written; none for the one that stands


type Notes = dict[Subject, Any]  # plain JSON values; None takes one back


def _quiz_keys(course: Course) -> list[str]:
    return [str(quiz.date or at) for at, quiz in enumerate(course.quizzes)]


def notes_of(course: Course) -> Notes:
    course, roster = replace(course, focus=None), course.roster

    def about(kind: str, who: str, what: str = "", quiz: str = "") -> Subject:
        name = name_key(roster.names[roster.row[who]]) if who in roster.row else ""
        return Subject(kind, who, name, what, quiz)

    notes: Notes = {Subject("title"): course.title}
    notes |= {Subject("handouts", what=name): own for name, own in vars(course.handouts).items()}
    notes |= {Subject("target", what=concept): own for concept, own in course.targets.items()}
    notes |= {about("language", who): code for who, code in course.languages.items()}
    holders: list[Quiz | Course] = [*course.quizzes, course]
    for quiz, then in zip([*_quiz_keys(course), ""], holders, strict=True):
        notes |= {about("comment", who, "", quiz): text for who, text in then.comments.items()}
        notes |= {about("level", who, on, quiz): own for (who, on), own in then.judgements.items()}
    return dict(zip(notes, json.loads(as_json(list(notes.values()))), strict=True))


def differences(old: Notes, new: Notes) -> Notes:
    return {each: new.get(each) for each in old | new if new.get(each) != old.get(each)}


def with_notes(course: Course, notes: Notes) -> Course:
    """They must be about its learners."""
    place = {quiz: at for at, quiz in enumerate(_quiz_keys(course))}
    for (kind, who, _, what, quiz), value in sorted(
        notes.items(), key=lambda each: place.get(each[0].quiz, len(place))
    ):
        if quiz and not (value and quiz in place):
            continue
        course = replace(course, focus=range(place[quiz] + 1) if quiz else None)
        if kind == "title":
            course = course.retitled(value)
        elif kind == "handouts":
            course = replace(course, handouts=replace(course.handouts, **{what: value}))
        elif kind == "target" and value:
            course = replace(course, targets={**course.targets, what: value})
        elif kind == "language":
            languages = {**course.languages, who: value}.items()
            course = replace(course, languages={id_: own for id_, own in languages if own})
        elif kind == "comment":
            course = course.commented(who, value or "")
        elif kind == "level":
            level = value and Judgement(value[0], value[1], date_from(value[2]))
            course = course.judged(who, what, level)
    return replace(course, focus=None)


def is_in(subject: Subject, course: Course) -> bool:
    """Whether its learner is. A name that was mended keeps a word, and another child's does not."""
    if (row := course.roster.row.get(subject.learner)) is None:
        return not subject.learner
    then, now = set(subject.name.split()), set(name_key(course.roster.names[row]).split())
    return not (then and now and then.isdisjoint(now))


def moved(notes: Notes, to: Callable[[Subject], Subject]) -> Notes:
    """Where two meet, comments are joined, and otherwise the one that did not move stands."""
    found: Notes = {}
    for subject, value in sorted(notes.items(), key=lambda each: to(each[0]) != each[0]):
        there = found.get(new := to(subject))
        is_joined = new.kind == "comment" and there and value and there != value
        found[new] = f"{there}\n\n{value}" if is_joined else value if there is None else there
    return found


def only_notes_differ(old: Course, new: Course) -> bool:
    def rest(course: Course) -> tuple[object, ...]:
        whole = replace(course, focus=None)
        listing = [(quiz.title, quiz.left_out) for quiz in whole.quizzes]
        bank = whole.bank.items, whole.bank.about, whole.ratings, whole.dismissed
        return whole.fit_key, whole.roster, listing, bank

    return rest(old) == rest(new)


def carried_over(old: Course, new: Course, onto: Course, overrule: bool) -> Course | None:
    """`onto`, with the change from `old` to `new`; None if that would lose some of it.

    Unless it may `overrule` them, the notes that `onto` has changed since `old` must be others.
    """
    before = notes_of(old)
    change = differences(before, notes_of(new))
    is_free = overrule or change.keys().isdisjoint(differences(before, notes_of(onto)))
    if is_free and only_notes_differ(old, new) and all(is_in(each, onto) for each in change):
        return with_notes(onto, change)
    return None
