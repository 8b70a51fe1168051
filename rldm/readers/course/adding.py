"""Adding files to a course. Nothing is applied until the user has seen what would change."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import ItemBank
from rldm.model.changes import joining, learners, quizzes
from rldm.model.changes.corrections import corrected
from rldm.model.changes.learners import NEW
from rldm.model.course import Course
from rldm.model.quiz import Quiz
from rldm.model.recognition import Doubt
from rldm.readers.account import FileAccount
from rldm.readers.course import changes
from rldm.readers.course.banks import Banks, with_tags
from rldm.readers.course.drops import Drop, Manner, grouped
from rldm.readers.course.remembered import habit_of, read_as_before
from rldm.readers.course.which_quiz import Said, quiz_of
from rldm.readers.files.source import Source, as_source
from rldm.readers.reading import Reading, bank_beside
from rldm.readers.results.class_list import with_languages
from rldm.readers.results.groups import require_groups
from rldm.words import listed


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
    groups, needs_dates = grouped(course, drops, given, manner)
    additions: list[Addition] = []
    for group in groups:
        whole = _addition(course, group, given, manner, needs_dates)
        additions += _by_round(whole, given, manner) or [whole]
        course = additions[-1].course
    course.require_within_limits()
    first = additions[0].reading
    additions[0] = additions[0]._replace(reading=replace(first, files=[*accounts, *first.files]))
    return additions


def applied(
    course: Course, drops: Sequence[Drop], bank: Source | ItemBank | None, manner: Manner
) -> tuple[Course, list[str]]:
    """The new course and an account of the change, where nothing is in doubt."""
    lines: list[str] = []
    for each in (additions := plan(course, drops, bank, manner)):
        if each.doubt:
            raise each.doubt
        lines += [*each.reading.summary(), *each.lines, *each.reading.notes(whole_bank=False)]
        lines += each.reading.scored.notes if each.reading.is_tagged else []
    return additions[-1].course, lines


def tagged(
    course: Course, bank: Source | ItemBank | None, quiz: str | None, manner: Manner
) -> tuple[Course, list[str]]:
    """As `applied`, for a bank that comes alone."""
    if (given := _bank(bank, [], manner)[0]) is None:
        raise RldmError("Give results, an item bank, or both.")
    new = with_tags(course, given, manner.choices.questions, quiz)
    return new, changes.to_the_bank(course, new)


def _bank(
    bank: Source | ItemBank | None, drops: Sequence[Drop], manner: Manner
) -> tuple[ItemBank | None, list[FileAccount]]:
    if not isinstance(bank, Source):
        return bank, []
    given, account = bank_beside(bank, [each.source for each in drops], manner.choices)
    return given, [account]


def _by_round(whole: Addition, given: ItemBank | None, manner: Manner) -> list[Addition]:
    """A form that was given again holds a quiz for each time, which has its own date."""
    course, found = whole.before, []
    drops = [whole.drops[0]._replace(date=None, quiz=None)]
    for number in range(whole.reading.files[-1].rounds * (len(whole.drops) == 1)):
        own = replace(
            manner,
            choices=replace(
                manner.choices,
                round=number + 1,
                questions="same" if number else manner.choices.questions,
            ),
        )
        found.append(_addition(course, drops, given, own, needs_date=False))
        course = found[-1].course
    return found


def _read_for(
    course: Course, at: int | None, drops: list[Drop], given: ItemBank | None, manner: Manner
) -> tuple[Reading, dict[str, str]]:
    """As a new quiz, or as the quiz `at`; with the course's ids for the questions."""
    choices = manner.choices
    if at is not None:
        course, given = course if given is None else with_tags(course, given, "same", at + 1), None
        headings = course.quizzes[at].headings.items()
        known = {heading: item for heading, item in headings if item in course.bank.questions}
        choices = replace(choices, match=known | dict(choices.match), questions="same")
    banks, files = (
        Banks.of(course, given, choices.questions, manner.trusts_numbers),
        [each.source for each in drops],
    )
    reading = read_as_before(course, banks, files, choices, manner.scoring(course, at))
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
    if not reading.responses.present.any():
        raise RldmError(f"{reading.responses.source} holds no answer or mark. Fill it in first.")
    date = drop.date or reading.date
    if drop.quiz is None:
        try:
            at = quiz_of(course, reading, Said(drop.date, given, manner.choices.questions == "new"))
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
    require_groups(new.roster, manner.choices.group, reading.groups_offered)
    lines = changes.described(course, new, quiz, at, bool(open_))
    if at is None and date and not (drop.date or reading.date):
        lines.append("The file gives no date, so that is today's.")
    if (listing := manner.choices.class_list) is not None:
        new, notes = with_languages(new, as_source(listing, "The class list"))
        lines += notes
    doubts += [reading.doubt] if reading.doubt else []
    doubts += [changes.learners_in_doubt(course, reading, open_)] if open_ else []
    return Addition(drops, reading, course, new, quiz, at, unsure, lines, next(iter(doubts), None))


def _date_needed(reading: Reading) -> ChoiceNeededError:
    name, options = reading.files[-1].name, [str(each) for each in reading.dates]
    why = (
        f"could be dated {listed(options).replace(' and ', ' or ')}"
        if options
        else "gives no date, and its learners are in another file too, so each needs its own"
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
    course, quiz = learners.in_their_schools(course, quiz, reading.schools)
    if not course.quizzes:
        return course, quiz, [], []
    roster, found = learners.recognised_in(course, quiz, choices.class_from_file)
    rulings = dict(drop.same_learner)
    for doubt in found.doubts:
        if manner.doubtful_learners == NEW:
            rulings.setdefault(doubt.learner.id, NEW)
        elif manner.doubtful_learners and doubt.sole:
            rulings.setdefault(doubt.learner.id, doubt.sole)
    ids = learners.course_ids(course, roster, found, rulings)
    ruled = [each for each in found.doubts if each.learner.id in rulings]
    aliases = {each.learner: ids[each.learner.id] for each in ruled if each.is_lasting}
    roster = replace(roster, ids=tuple(map(ids.__getitem__, roster.ids)))
    roster = learners.with_classes(course, roster, reading.title)
    quiz = replace(quiz, responses=replace(quiz.responses, roster=roster))
    open_ = [each for each in found.doubts if each not in ruled]
    return learners.remembering(course, aliases), quiz, found.doubts, open_
