"""Adding a course's quizzes, and changing or removing them."""

import datetime
import re
from dataclasses import replace
from itertools import takewhile
from typing import Any

from rldm.errors import ChoiceNeededError
from rldm.model.changes.corrections import corrected
from rldm.model.course import Course
from rldm.model.quiz import Quiz
from rldm.model.responses import Responses, Scoring
from rldm.model.text import folded, quoted
from rldm.model.timeline import placed
from rldm.words import listed, say

_WEEK = re.compile(r"[\s_,(-]+(?:week|wk|quiz|test|lesson|unit)?[\s\d_.-]*$", re.I)


def position_of(course: Course, quiz: int | str | datetime.date) -> int:
    """Of the quiz with this number, from 1, or else this title or date."""
    wanted, count = folded(str(quiz)), len(course.quizzes)
    if wanted.isdecimal() and 0 < int(wanted) <= count:
        return int(wanted) - 1
    found = [
        at for at, own in enumerate(course.quizzes) if wanted in (folded(own.title), str(own.date))
    ]
    if len(found) != 1:
        known = [f"{at} ({each.title})" for at, each in enumerate(course.quizzes, 1)]
        raise ChoiceNeededError(
            f"The course has {'several quizzes' if found else 'no quiz'} {quoted(str(quiz))}. Give "
            f"its number: {listed(known, 12) or 'there is none yet'}.",
            "quiz",
        )
    return found[0]


def with_added(course: Course, quiz: Quiz) -> Course:
    """A course named for its only quiz, "Physics week 1", keeps what the next shares: "Physics"."""
    if [course.title] == [each.title for each in course.quizzes if not each.follow_up]:
        pairs = zip(
            *(re.split(r"(?=[\s_-])", each) for each in (course.title, quiz.title)), strict=False
        )
        shared = _WEEK.sub(
            "", "".join(one for one, _ in takewhile(lambda two: two[0] == two[1], pairs))
        )
        course = (
            course.retitled(shared) if len(shared) > 4 and course.title != quiz.title else course
        )
    return course.with_quizzes(placed(course.quizzes, quiz, len(course.quizzes)))


def with_changed(course: Course, at: int, **changes: Any) -> Course:
    """With another `title`, `date` or `left_out` for one quiz."""
    others = course.quizzes[:at] + course.quizzes[at + 1 :]
    quiz = replace(course.quizzes[at], **changes)
    return course.with_quizzes(
        placed(others, replace(quiz, title=" ".join(quiz.title.split())), at)
    )


def without_quiz(course: Course, at: int) -> Course:
    """Its questions stay in the bank."""
    return course.with_quizzes(course.quizzes[:at] + course.quizzes[at + 1 :])


def with_responses(course: Course, at: int, responses: Responses) -> Course:
    return course.with_quiz(at, replace(course.quizzes[at], responses=responses))


def marked_again(course: Course, at: int, scoring: Scoring) -> Course:
    return with_responses(course, at, replace(course.quizzes[at].responses, scoring=scoring))


def usual_scoring(course: Course) -> Scoring:
    """That of the latest quiz, without the rulings that were about its own questions."""
    rules = [quiz.responses.scoring for quiz in course.quizzes if not quiz.follow_up]
    return replace(rules[-1], close_answers=None, same_key=False, remark=()) if rules else Scoring()


def as_follow_up(course: Course, responses: Responses, date: datetime.date | None) -> Quiz:
    """An empty cell is a question that this learner was not asked."""
    sat = responses.only(responses.present.nonzero()[0])
    scoring = replace(sat.scoring, pass_mark=usual_scoring(course).pass_mark, blanks="unanswered")
    own = replace(sat, blank=sat.blank & False, scoring=scoring)
    return Quiz(own, say("course.follow_up"), date, follow_up=True)


def with_follow_up(course: Course, responses: Responses, date: datetime.date | None) -> Course:
    """With more answers from the course's own learners. Those of one day make one quiz."""
    new = as_follow_up(course, responses, date)
    for at, quiz in enumerate(course.quizzes):
        if date and quiz.follow_up and quiz.date == date and not quiz.left_out:
            return course.with_quiz(at, corrected(course.bank, quiz, new))
    return with_added(course, new)
