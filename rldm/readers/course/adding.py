"""Adding files to a course. Nothing is applied until the user has seen what would change."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import ItemBank
from rldm.model.changes import joining, learners, quizzes
from rldm.model.changes.corrections import corrected
from rldm.model.changes.learners import NEW
from rldm.model.course import Course
from rldm.model.quiz import Quiz
from rldm.model.recognition import Doubt, recognise
from rldm.model.responses import Scoring
from rldm.model.text import bare
from rldm.model.timeline import SOON
from rldm.readers.account import FileAccount
from rldm.readers.choices import Choices
from rldm.readers.course import changes
from rldm.readers.course.remembered import Banks, habit_of, read_as_before
from rldm.readers.course.which_quiz import quiz_of
from rldm.readers.files.source import Source
from rldm.readers.reading import Reading, bank_beside
from rldm.words import listed

FEW = 4  # learners without a class, who are then taken for late sitters of the course's only one


class Drop(NamedTuple):
    """A file, and what the user has said of it."""

    source: Source
    date: datetime.date | None = None
    quiz: int | str | None = None  # as `position_of` takes it, or NEW
    same_learner: Mapping[str, str] = {}  # the file's id to the course's, or to NEW
    title: str | None = None


@dataclass(frozen=True)
class Manner:
    """How all the files are read."""

    choices: Choices = Choices()
    rule: Mapping[str, Any] = field(default_factory=dict)  # what differs from the usual Scoring
    doubtful_learners: str | None = None  # "same" as the one whom they may be, or NEW

    def __post_init__(self) -> None:
        if self.doubtful_learners not in (None, "same", NEW):
            raise RldmError(
                f'Doubtful learners are "same" or "new", not "{self.doubtful_learners}".'
            )


class Addition(NamedTuple):
    """What some files do to a course. While there is a `doubt`, that is only the likeliest."""

    drops: list[Drop]
    reading: Reading
    before: Course
    course: Course
    quiz: Quiz | None  # the files' own part, in the course's ids
    corrects: int | None  # the quiz's position in `before`
    unsure: list[Doubt]  # also those that the user has ruled on
    lines: list[str]
    doubt: ChoiceNeededError | None


def plan(
    course: Course, drops: Sequence[Drop], bank: Source | ItemBank | None, manner: Manner
) -> list[Addition]:
    """One for each quiz that is added or changed, oldest first. The last holds the new course."""
    given, accounts = _bank(bank, drops, manner)
    groups, needs_dates = _grouped(course, list(drops), given, manner)
    additions: list[Addition] = []
    for group in groups:
        additions.append(_addition(course, group, given, manner, needs_dates))
        course = additions[-1].course
    first = additions[0].reading
    additions[0] = additions[0]._replace(reading=replace(first, files=[*accounts, *first.files]))
    return additions


def applied(
    course: Course, drops: Sequence[Drop], bank: Source | ItemBank | None, manner: Manner
) -> tuple[Course, list[str]]:
    """The new course and an account of the change, where nothing is in doubt."""
    if not drops:
        if (given := _bank(bank, drops, manner)[0]) is None:
            raise RldmError("Give results, an item bank, or both.")
        new = with_tags(course, given, manner.choices.questions)
        return new, changes.to_the_bank(course, new)
    lines: list[str] = []
    for each in (additions := plan(course, drops, bank, manner)):
        if each.doubt:
            raise each.doubt
        lines += [*each.reading.summary(), *each.lines, *each.reading.notes(whole_bank=False)]
        lines += each.reading.scored.notes if each.reading.is_tagged else []
    return additions[-1].course, lines


def _bank(
    bank: Source | ItemBank | None, drops: Sequence[Drop], manner: Manner
) -> tuple[ItemBank | None, list[FileAccount]]:
    if not isinstance(bank, Source):
        return bank, []
    given, account = bank_beside(bank, [each.source for each in drops], manner.choices)
    return given, [account]


def with_tags(
    course: Course, given: ItemBank, questions: str | None, at: int | None = None
) -> Course:
    """With a bank for questions that the course has. It may call them as the quiz `at` did.

    By default that is the last quiz with a question still to tag.
    """
    own = course.bank
    joining.require_one_scale(own, given)
    tagged = own.tagged_questions
    waiting = [each for each in course.quizzes if not tagged >= {*each.responses.questions}]
    quiz = next(reversed(waiting), None) if at is None else course.quizzes[at]
    same = joining.same_questions(own, given, questions != "new")
    headings = quiz.headings if quiz else {}
    if all(name in headings for name in given.questions):
        same = {name: headings[name] for name in given.questions}
    renamed = joining.renaming(own, given, same, len(course.quizzes) + 1)
    return replace(course, bank=joining.with_items(own, given, renamed))


def _grouped(
    course: Course, drops: list[Drop], given: ItemBank | None, manner: Manner
) -> tuple[list[list[Drop]], bool]:
    """The files by date, and whether each needs one, as some learners are in several.

    Those of a course's first quiz are read together, so that each can stand for a class.
    """
    if len(drops) == 1:
        return [drops], False
    banks, scoring = (
        Banks.of(course, given, manner.choices.questions),
        _scoring(course, None, manner),
    )
    alone = [
        read_as_before(course, banks, [each.source], manner.choices, scoring) for each in drops
    ]
    dates = [drop.date or own.date for drop, own in zip(drops, alone, strict=True)]
    who = [_who(own) for own in alone]
    order = sorted(range(len(drops)), key=lambda at: dates[at] or datetime.date.max)
    first, seen = order[:1], set(who[order[0]])
    for at in [] if course.quizzes else order[1:]:
        one, other = dates[order[0]], dates[at]
        is_near = not (one and other) or (other - one <= SOON and not drops[at].date)
        same_questions = not alone[at].headings.keys().isdisjoint(alone[order[0]].headings)
        other_class = is_near and same_questions and 2 * len(seen & who[at]) < len(who[at])
        if (one and one == other) or other_class:
            first.append(at)
            seen |= who[at]
    groups = [first, *([at] for at in order if at not in first)]
    undated = [own[0] for own in groups if dates[own[0]] is None]
    repeats = any(
        2 * len(who[one] & who[other[0]]) >= len(who[one])
        for one in undated
        for other in groups
        if other[0] != one
    )
    return [[drops[at] for at in own] for own in groups], repeats


def _who(reading: Reading) -> set[tuple[str, str]]:
    roster = reading.responses and reading.responses.roster
    return set(zip(roster.ids, map(bare, roster.names), strict=True)) if roster else set()


def _scoring(course: Course, at: int | None, manner: Manner) -> Scoring:
    usual = quizzes.usual_scoring(course) if at is None else course.quizzes[at].responses.scoring
    return replace(usual, **manner.rule)


def _read_for(
    course: Course, at: int | None, drops: list[Drop], given: ItemBank | None, manner: Manner
) -> tuple[Reading, dict[str, str]]:
    """As a new quiz, or as the quiz `at`; with the course's ids for the questions."""
    choices = manner.choices
    if at is not None:
        course, given = course if given is None else with_tags(course, given, None, at), None
        headings = course.quizzes[at].headings.items()
        known = {heading: item for heading, item in headings if item in course.bank.questions}
        choices = replace(choices, match=known | dict(choices.match), questions="same")
    banks, files = Banks.of(course, given, choices.questions), [each.source for each in drops]
    reading = read_as_before(course, banks, files, choices, _scoring(course, at, manner))
    if at is not None:  # what the user chose is what is recorded
        own = replace(reading.choices, match=manner.choices.match, questions=None)
        reading = replace(reading, choices=own)
    return reading, banks.renamed


def _addition(
    course: Course, drops: list[Drop], given: ItemBank | None, manner: Manner, needs_date: bool
) -> Addition:
    drop, doubts = drops[0], []
    at = None if drop.quiz in (None, NEW) else quizzes.position_of(course, str(drop.quiz))
    reading, renamed = _read_for(course, at, drops, given, manner)
    if reading.responses is None:
        return Addition(drops, reading, course, course, None, at, [], [], reading.doubt)
    date = drop.date or reading.date
    if drop.quiz is None:
        try:
            at = quiz_of(course, reading, date, drop.date is not None)
        except ChoiceNeededError as doubt:
            doubts.append(doubt)
        if at is not None:
            reading, renamed = _read_for(course, at, drops, given, manner)
    if at is None and date is None and (needs_date or reading.dates):
        doubts.append(_date_needed(reading))
    elif date is None:
        date = datetime.date.today()
    new, quiz, unsure, open_ = _placed(course, reading, renamed, drop, manner)
    if reading.is_follow_up:
        quiz = replace(quizzes.as_follow_up(course, quiz.responses, date), reading=quiz.reading)
    quiz = replace(quiz, date=date, title=drop.title or quiz.title)
    if at is None:
        new = quizzes.with_added(new, quiz)
    else:
        own = corrected(new.bank, new.quizzes[at], quiz)
        own = replace(own, title=drop.title or own.title)
        new = new.with_quizzes([*new.quizzes[:at], own, *new.quizzes[at + 1 :]])
    lines = changes.described(course, new, quiz, at)
    doubts += [reading.doubt] if reading.doubt else []
    doubts += [changes.learners_in_doubt(course, reading, open_)] if open_ else []
    return Addition(drops, reading, course, new, quiz, at, unsure, lines, next(iter(doubts), None))


def _date_needed(reading: Reading) -> ChoiceNeededError:
    name, options = reading.files[-1].name, [str(each) for each in reading.dates]
    why = (
        f"could be dated {listed(options).replace(' and ', ' or ')}"
        if options
        else "gives no date, and its learners are in another file too"
    )
    return ChoiceNeededError(f"{name} {why}. Say when it was sat.", "date", options)


def _placed(
    course: Course, reading: Reading, renamed: Mapping[str, str], drop: Drop, manner: Manner
) -> tuple[Course, Quiz, list[Doubt], list[Doubt]]:
    """The course with what it learns of the file; the quiz in its ids; all doubts, and the open."""
    quiz, choices = reading.quiz().with_questions(renamed), reading.choices
    course = replace(
        course,
        bank=joining.with_items(course.bank, reading.bank, renamed),
        title=course.title or reading.title,
    )
    if habit := habit_of(choices):
        others = {layout: own for layout, own in course.habits.items() if layout != reading.layout}
        course = replace(course, habits=others | {reading.layout: habit})
    if not course.quizzes:
        return course, quiz, [], []
    roster = quiz.responses.roster
    if choices.class_from_file:  # the name of this week's file is no new class
        roster = replace(roster, cohorts=("",) * len(roster))
    found, rulings = recognise(course, roster, reading.is_follow_up), dict(drop.same_learner)
    for doubt in found.doubts:
        if manner.doubtful_learners == NEW:
            rulings.setdefault(doubt.learner.id, NEW)
        elif manner.doubtful_learners and doubt.sole:
            rulings.setdefault(doubt.learner.id, doubt.sole)
    ids = learners.course_ids(course, roster, found, rulings)
    ruled = [each for each in found.doubts if each.learner.id in rulings]
    aliases = {each.learner: ids[each.learner.id] for each in ruled if each.is_lasting}
    roster = replace(roster, ids=tuple(map(ids.__getitem__, roster.ids)))
    cohorts = set(course.roster.cohorts)
    is_late = len(cohorts) == 1 and (len(roster) <= FEW or cohorts == {""})
    roster = learners.with_classes(course, roster, cohorts.pop() if is_late else reading.title)
    quiz = replace(quiz, responses=replace(quiz.responses, roster=roster))
    open_ = [each for each in found.doubts if each not in ruled]
    return learners.remembering(course, aliases), quiz, found.doubts, open_
