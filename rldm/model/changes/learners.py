"""Keeping one roster: placing a file's learners in it, and merging or splitting them later."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.changes.merging import combine
from rldm.model.changes.tagging import only_learners
from rldm.model.course import Course
from rldm.model.identity import name_key
from rldm.model.quiz import Quiz, relabelled
from rldm.model.recognition import Learner, Recognised, learners_of, recognise
from rldm.model.responses import Roster
from rldm.model.text import bare, quoted, repeated
from rldm.model.timeline import FEW

NEW = "new"  # as a ruling: someone whom the course does not have yet
ONE_CLASS = 0.9  # of a file's learners, for it to be that class's file
_OCCASION = re.compile(r"(?:week|wk|quiz|test|lesson|unit)[\s_.-]*\d+|\d{4}-\d\d-\d\d", re.I)


def recognised_in(course: Course, quiz: Quiz, class_from_file: bool) -> tuple[Roster, Recognised]:
    """A new quiz's roster, and who in it is known. "7B week 2" is a file of "7B week 1"'s class."""
    roster, cohorts = quiz.responses.roster, course.roster.cohort_rows
    stem = bare(_OCCASION.sub("", quiz.title))
    named = [each for each in cohorts if stem and bare(_OCCASION.sub("", each)) == stem]
    if len(named) == 1 and (class_from_file or not any(roster.cohorts)):
        roster = replace(roster, cohorts=(named[0],) * len(roster))
    return roster, recognise(course, roster, quiz.follow_up)


def _free_id(learner: Learner, taken: Collection[str]) -> str:
    named = [] if learner.lacks_id or not learner.name else [f"{learner.id} ({learner.name})"]
    for id_ in learner.id, *named:
        if id_ not in taken:
            return id_
    stem = learner.name if learner.name and learner.lacks_id else learner.id
    return next(id_ for number in count(2) if (id_ := f"{stem} ({number})") not in taken)


def course_ids(
    course: Course, roster: Roster, found: Recognised, rulings: Mapping[str, str] = {}
) -> dict[str, str]:
    """For each id of `roster`. Whoever is not known, or ruled to be, is kept apart."""
    ids = found.ids | {id_: known for id_, known in rulings.items() if id_ in roster.row}
    ids = {id_: known for id_, known in ids.items() if known != NEW or known in course.roster.row}
    if unknown := [known for known in ids.values() if known not in course.roster.row]:
        raise ChoiceNeededError(f"The course has no learner {quoted(unknown[0])}.", "same_learner")
    if twice := repeated(ids.values()):
        raise ChoiceNeededError(
            f"Two rows would both be {course.roster.labels[course.roster.row[twice[0]]]}. Take "
            "one as someone new; the two can be merged afterwards.",
            "same_learner",
        )
    taken = set(course.roster.ids)
    for learner in learners_of(roster):
        if learner.id not in ids:
            ids[learner.id] = _free_id(learner, taken)
            taken.add(ids[learner.id])
    return ids


def remembering(course: Course, aliases: Mapping[Learner, str]) -> Course:
    """With these learners known under these ids from now on."""
    known_as = dict(course.known_as)
    for learner, id_ in aliases.items():
        known_as[id_] = (*known_as.get(id_, ()), (learner.id, name_key(learner.name)))
    return replace(course, known_as=known_as)


def in_their_schools(course: Course, quiz: Quiz, schools: Mapping[str, str]) -> tuple[Course, Quiz]:
    """A class takes its school's name if the course has one of that name in another school."""
    names = {
        cohort: f"{school} {cohort}"
        for cohort, school in schools.items()
        if bare(course.schools.get(cohort, school)) != bare(school)
        or f"{school} {cohort}" in course.schools
    }
    roster = quiz.responses.roster
    roster = replace(roster, cohorts=tuple(names.get(each, each) for each in roster.cohorts))
    known = {names.get(cohort, cohort): school for cohort, school in schools.items()}
    quiz = replace(quiz, responses=replace(quiz.responses, roster=roster)) if names else quiz
    return replace(course, schools={**course.schools, **known}), quiz


def with_classes(course: Course, roster: Roster, title: str) -> Roster:
    """In the course's spelling. A newcomer without a class joins the file's, if it has just one.

    A file of newcomers alone is a class, unless they are a few late sitters of the only one.
    """
    own = course.roster
    spelling = {bare(cohort): cohort for cohort in own.cohorts}
    before = [own.cohorts[own.row[id_]] if id_ in own.row else None for id_ in roster.ids]
    known = [cohort for cohort in before if cohort is not None]
    is_late = len(spelling) == 1 and (len(roster) <= FEW or "" in spelling)
    usual = own.cohorts[0] if is_late else title
    if known:
        ((usual, count),) = Counter(known).most_common(1)
        usual *= count >= ONE_CLASS * len(known)
    # A file that says only "4-1" leaves a learner in "Elm 4-1 (Ito)", and a newcomer joins them.
    fuller = Counter(
        (given, then)
        for given, then in zip(roster.cohorts, before, strict=True)
        if given
        and then
        and bare(given) not in spelling
        and re.fullmatch(rf"(?:.+ )?{re.escape(given)}(?: \(.+\))?", then, re.I)
    )
    spelling |= {bare(given): then for (given, then), _ in fuller.most_common()[::-1]}
    cohorts = (
        spelling.get(bare(given), given)
        if given and (given, then) not in fuller
        else usual
        if then is None
        else ""
        for given, then in zip(roster.cohorts, before, strict=True)
    )
    return replace(roster, cohorts=tuple(cohorts))


def _learner(course: Course, id_: str) -> Learner:
    if (row := course.roster.row.get(id_)) is None:
        raise RldmError(f"The course has no learner {quoted(id_)}.")
    return learners_of(course.roster)[row]


def merged(course: Course, kept: str, other: str) -> Course:
    """With two learners as one. Where both answered a question of one quiz, `kept`'s counts."""
    one, two = _learner(course, kept), _learner(course, other)
    if kept == other:
        raise RldmError("Merging takes two learners.")
    ids = {id_: kept if id_ == other else id_ for id_ in course.roster.ids}
    known_as = {**course.known_as}
    known_as[kept] = known_as.get(kept, ()) + known_as.pop(other, ())
    quizzes = tuple(_as_one(quiz, ids, one, two) for quiz in course.quizzes)
    new = replace(
        course,
        quizzes=quizzes,
        known_as=known_as,
        languages={ids[who]: code for who, code in course.languages.items()},
        truth=relabelled(course.truth, ids),
    )
    said = dict.fromkeys(filter(None, map(course.comments.get, (kept, other))))
    own = {cell: each for cell, each in course.judgements.items() if cell[0] == kept}
    new = new.noted(relabelled(course.judgements, ids) | own, {kept: "\n\n".join(said)})
    # A namesake's number says nothing in the next file, so it is kept under a name that none has.
    is_numbered = two.lacks_id and two.called == one.called
    return remembering(new, {two._replace(name="merged away") if is_numbered else two: kept})


def _as_one(quiz: Quiz, ids: Mapping[str, str], kept: Learner, other: Learner) -> Quiz:
    responses, roster = quiz.responses, quiz.responses.roster
    if kept.id in roster.row and other.id in roster.row:
        order = np.argsort([id_ != kept.id for id_ in roster.ids], kind="stable")
        own = responses.answered[roster.row[kept.id]]
        corrections = {
            (who, question): mark
            for (who, question), mark in quiz.corrections.items()
            if who != other.id
            or not (own[responses.column[question]] or (kept.id, question) in quiz.corrections)
        }
        responses = combine(responses, [ids[id_] for id_ in roster.ids], order)
        quiz = replace(quiz, responses=responses, corrections=corrections)
    return _called(quiz.with_learners(ids), kept.id, kept.name or other.name)


def _called(quiz: Quiz, learner: str, name: str) -> Quiz:
    roster = quiz.responses.roster
    names = tuple(name if each.id == learner else each.name for each in learners_of(roster))
    return replace(quiz, responses=replace(quiz.responses, roster=replace(roster, names=names)))


def split(
    course: Course, learner: str, quizzes: Collection[int], name: str, id_: str = ""
) -> Course:
    """With a learner's answers in these quizzes as someone else's. Comments stay with the first."""
    first, name = _learner(course, learner), " ".join(name.split())
    sat = {at for at, quiz in enumerate(course.quizzes) if learner in quiz.responses.roster.row}
    if not sat & set(quizzes) or sat <= set(quizzes):
        raise RldmError("Choose some of the quizzes that this learner sat, but not all.")
    given = [alias for alias, key in course.known_as.get(learner, ()) if key == name_key(name)]
    wanted = id_.strip() or next(iter(given), name) or first.id
    new = _free_id(Learner(wanted, name, ""), course.roster.row)
    ids = {each: new if each == learner else each for each in course.roster.ids}

    def moved(quiz: Quiz) -> Quiz:
        theirs = _called(quiz.with_learners(ids), new, name)
        return replace(theirs, judgements=quiz.judgements, comments=quiz.comments)

    return replace(
        course,
        quizzes=tuple(
            moved(own) if at in quizzes else own for at, own in enumerate(course.quizzes)
        ),
        known_as={who: own for who, own in course.known_as.items() if who != learner},
    )


def deleted(course: Course, learner: str) -> Course:
    """With nothing left of them, nor of their name where a file was called after them."""
    words = re.findall(r"\w+", _learner(course, learner).name)
    one = f"(?:{'|'.join(map(re.escape, words))})" if words else "(?!)"
    name = re.compile(rf"(?<![^\W_]){one}(?:[\W_]*{one}){{{len(words) > 1:d},}}(?![^\W_])", re.I)

    def unnamed(text: str) -> str:
        return name.sub("…", text)

    rest = only_learners(course, (id_ for id_ in course.roster.ids if id_ != learner))
    quizzes = (
        replace(
            quiz,
            title=unnamed(quiz.title),
            reading=tuple(map(unnamed, quiz.reading)),
            responses=replace(quiz.responses, source=unnamed(quiz.responses.source)),
        )
        for quiz in rest.quizzes
    )
    return replace(rest, title=unnamed(rest.title), quizzes=tuple(quizzes))
