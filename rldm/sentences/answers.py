"""What is said of the answers themselves."""

import numpy as np

from rldm.analysis.answers.chosen import Asked, sittings
from rldm.analysis.answers.misconceptions import find_misconceptions
from rldm.engine.arrays import Ints
from rldm.model.course import Course
from rldm.model.responses import MASK
from rldm.model.scoring import ROUNDING
from rldm.model.text import quoted
from rldm.words import say

HARDEST = 3


def next_stage(course: Course) -> str:
    """What the next step of tagging would add; nothing once every question has a level."""
    bank, every = course.bank, sittings(course).values()
    if keyless := sum(own.marked.keyless for own in every):
        return say("stage.keys", count=keyless)
    names = {name for own in every for name in own.questions}
    if not (with_concepts := {name for name in names if bank.concepts_by_question[name]}):
        return say("stage.concepts")
    if bank.scale.is_binary and with_concepts == names:
        return say("stage.levels")
    if not (left := names - bank.tagged_questions):
        return ""
    if course.bank_in_use is not bank:
        return say("stage.concepts_meanwhile", count=len(left & with_concepts))
    return say("stage.awaiting" if left <= with_concepts else "stage.rest", count=len(left))


def misled_sentence(asked: Asked) -> str:
    if (misled := asked.misled) is None:
        return ""
    return say(
        "answers.miskeyed" if misled.doubts_key else "answers.misled",
        strong=misled.strong,
        among=misled.among,
        answer=quoted(misled.option.answer),
    )


def share_words(asked: Asked, share: float) -> str:
    is_graded = ((asked.shares > 0) & (asked.shares < 1 - ROUNDING)).any()
    return say("answers.share_of_marks" if is_graded else "answers.share", share=share)


def question_line(asked: Asked, rows: Ints) -> str:
    """How these learners did, and their commonest wrong answer."""
    share, item = asked.share_right(rows), asked.item
    name = f"{item.question} {quoted(item.text)}" if item.text else item.question
    if np.isnan(share):
        return say("answers.unmarked", question=name)
    wrong = [
        each
        for each in asked.options
        if each.right is False and asked.has_answers and each.answer != MASK
    ]
    shown = set(rows.tolist())
    counts = [len(shown.intersection(each.rows.tolist())) for each in wrong]
    parts = [say("answers.right", question=name, share=share_words(asked, share))]
    if any(counts):
        answer = quoted(wrong[int(np.argmax(counts))].answer)
        parts.append(say("answers.commonest", answer=answer, count=max(counts)))
    return " ".join(filter(None, [*parts, misled_sentence(asked)]))


def hardest_lines(course: Course, rows: Ints) -> list[str]:
    """On the last quiz's hardest questions, and any whose key is in doubt."""
    every = [*sittings(course).values()]
    last = next((own for own in reversed(every) if not own.quiz.follow_up), every[-1])
    found = enumerate(last.hardest_first(rows))
    return [question_line(each, rows) for at, each in found if at < HARDEST or each.doubts_key]


def held_lines(course: Course, learner: int) -> list[str]:
    """On the misconceptions that a learner holds, or held."""
    return [
        say(
            "misconception.own" if each.holds[learner] else "misconception.own_faded",
            label=each.label,
            chose=each.chose[learner].sum(),
            offered=each.offered[learner].sum(),
        )
        for each in find_misconceptions(course)
        if each.holds[learner] or each.faded[learner]
    ]
