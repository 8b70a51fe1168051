"""What is said of the answers themselves."""

import numpy as np

from rldm.analysis.answers.chosen import Asked, sittings
from rldm.engine.arrays import Ints
from rldm.model.course import Course
from rldm.model.responses import MASK
from rldm.model.text import quoted
from rldm.words import say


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
    return say("stage.rest", count=len(left)) if (left := names - bank.tagged_questions) else ""


def misled_sentence(asked: Asked) -> str:
    if (misled := asked.misled) is None:
        return ""
    return say(
        "answers.miskeyed" if misled.doubts_key else "answers.misled",
        strong=misled.strong,
        among=misled.among,
        answer=quoted(misled.option.answer),
    )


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
    parts = [say("answers.right", question=name, share=share)]
    if any(counts):
        answer = quoted(wrong[int(np.argmax(counts))].answer)
        parts.append(say("answers.commonest", answer=answer, count=max(counts)))
    return " ".join(filter(None, [*parts, misled_sentence(asked)]))
