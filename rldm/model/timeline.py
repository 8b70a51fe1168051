"""When a course's quizzes were sat. The quizzes of one occasion see the same standings."""

import datetime
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from rldm.model.quiz import Quiz
from rldm.model.responses import Roster

UNKNOWN_GAP = 8.0  # weeks, beside a quiz without a date
SOON = datetime.timedelta(days=14)  # for a late sitting
SAME_WEEK = datetime.timedelta(days=7)  # for classes that sit one paper on different days
FEW = 4  # learners in a file, who are then taken for late sitters
A_CLASS = 15  # learners, who speak for a class however many the course has
STALE = 3.0  # weeks, after which a concept is worth a check and a question worth asking again


class Occasion(NamedTuple):
    quiz: int  # the position of its first quiz in the course
    date: datetime.date | None
    week: float  # since the first


def is_for_all(quiz: Quiz, roster: Roster) -> bool:
    """Whether it says where a class stands, as no follow-up, few stragglers or small resit does."""
    ids = quiz.responses.roster.ids
    if quiz.follow_up or len(ids) >= A_CLASS:
        return not quiz.follow_up
    cohorts = {roster.cohorts[roster.row[id_]] for id_ in ids}
    classmates = sum(len(roster.cohort_rows[cohort]) for cohort in cohorts)
    return 3 * len(ids) >= (classmates if len(ids) > FEW else len(roster))


def _is_next_sitting(quiz: Quiz, sittings: Sequence[Quiz]) -> bool:
    """Whether other learners sat the paper of these earlier `sittings`, within the week."""
    first, responses = sittings[0], quiz.responses
    if not (quiz.date and first.date and quiz.date - first.date < SAME_WEEK):
        return False
    shared = set(responses.questions).intersection(first.responses.questions)
    sat = _sitters(quiz)
    again = sat.intersection(who for each in sittings for who in _sitters(each))
    return 2 * len(shared) > len(responses.questions) and FEW * len(again) <= len(sat)


def _sitters(quiz: Quiz) -> set[str]:
    return set(compress(quiz.responses.roster.ids, quiz.responses.present))


def timeline(quizzes: Mapping[int, Quiz], roster: Roster) -> tuple[list[Occasion], dict[int, int]]:
    """The occasions, and each quiz's.

    One that is not for all belongs to the occasion before it. So does another class's sitting.
    """
    occasions: list[Occasion] = []
    sittings: list[Quiz] = []
    occasion_of = {}
    for at, quiz in quizzes.items():
        if not occasions:
            occasions.append(Occasion(at, quiz.date, 0.0))
        elif is_for_all(quiz, roster) and not _is_next_sitting(quiz, sittings):
            _, before, week = occasions[-1]
            if gap := (quiz.date - before).days / 7 if quiz.date and before else UNKNOWN_GAP:
                occasions.append(Occasion(at, quiz.date, week + gap))
                sittings = []
        sittings.append(quiz)
        occasion_of[at] = len(occasions) - 1
    return occasions, occasion_of


def placed(quizzes: Sequence[Quiz], quiz: Quiz, at: int) -> list[Quiz]:
    """With `quiz` as near the position `at` as the dates allow."""
    if date := quiz.date:
        dates = [(place, each.date) for place, each in enumerate(quizzes) if each.date]
        at = max([at, *(place + 1 for place, other in dates if other < date)])
        at = min([at, *(place for place, other in dates if other > date)])
    return [*quizzes[:at], quiz, *quizzes[at:]]
