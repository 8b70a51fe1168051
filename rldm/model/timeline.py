"""When a course's quizzes were sat. The quizzes of one occasion see the same standings."""

import datetime
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rldm.model.quiz import Quiz

UNKNOWN_GAP = 8.0  # weeks, beside a quiz without a date
SOON = datetime.timedelta(days=14)  # for a follow-up or a late sitting
STALE = 3.0  # weeks, after which a concept is worth a check and a question worth asking again


class Occasion(NamedTuple):
    quiz: int  # the position of its first quiz in the course
    date: datetime.date | None
    week: float  # since the first


def timeline(quizzes: Mapping[int, Quiz]) -> tuple[list[Occasion], dict[int, int]]:
    """The occasions, and each quiz's. A follow-up belongs to the quiz that it soon follows."""
    occasions: list[Occasion] = []
    occasion_of = {}
    for at, quiz in quizzes.items():
        if not occasions:
            occasions.append(Occasion(at, quiz.date, 0.0))
        elif quiz.date and (before := occasions[-1].date):
            if (gap := quiz.date - before) > SOON * quiz.follow_up:
                occasions.append(Occasion(at, quiz.date, occasions[-1].week + gap.days / 7))
        elif not quiz.follow_up:
            occasions.append(Occasion(at, quiz.date, occasions[-1].week + UNKNOWN_GAP))
        occasion_of[at] = len(occasions) - 1
    return occasions, occasion_of


def placed(quizzes: Sequence[Quiz], quiz: Quiz, at: int) -> list[Quiz]:
    """With `quiz` as near the position `at` as the dates allow."""
    if date := quiz.date:
        dates = [(place, each.date) for place, each in enumerate(quizzes) if each.date]
        at = max([at, *(place + 1 for place, other in dates if other < date)])
        at = min([at, *(place for place, other in dates if other > date)])
    return [*quizzes[:at], quiz, *quizzes[at:]]
