"""The report model of misconceptions: who holds each, and how often it was chosen."""

import numpy as np

from rldm.analysis.answers.misconceptions import Misconception, find_misconceptions
from rldm.analysis.teaching.course_view import Named
from rldm.engine.arrays import Bools, Ints
from rldm.reports.cards import MOST_NAMES, Card, Section
from rldm.sentences.course import quiz_name
from rldm.words import listed, say

LISTED_QUIZZES = 8


def misconception_sections(view: Named, rows: Ints) -> list[Section]:
    sections = []
    for found in find_misconceptions(view.course):
        title = say("misconception.holds")
        nobody = (
            "misconception.nobody" if len(found.questions) > 1 else "misconception.one_question"
        )
        cards = _learners(view, found, rows, found.holds, title) or [Card(title, "", [say(nobody)])]
        cards += _learners(view, found, rows, found.faded, say("misconception.faded"))
        sections.append(Section(found.label, [*cards, _by_quiz(view, found, rows)]))
    return sections


def holders_on(view: Named, rows: Ints, concept: str) -> list[Card]:
    """A group for each misconception that the questions on this concept offer."""
    uses = view.course.bank.concepts_by_question
    return [
        card
        for found in find_misconceptions(view.course)
        if any(concept in uses[each.item.question] for each in found.questions)
        for card in _learners(view, found, rows, found.holds, found.label)
    ]


def _learners(
    view: Named, found: Misconception, rows: Ints, among: Bools, title: str
) -> list[Card]:
    """Class by class, where there are several."""

    def names(own: Ints) -> str:
        counts = zip(own, found.chose[own].sum(axis=1), found.offered[own].sum(axis=1), strict=True)
        said = [
            say("misconception.learner", name=view.labels[row], chose=chose, offered=offered)
            for row, chose, offered in counts
        ]
        return listed(said, MOST_NAMES)

    if not len(chosen := rows[among[rows]]):
        return []
    cohorts = {name: own[np.isin(own, chosen)] for name, own in view.cohorts.items()}
    lines = [f"{name}: {names(own)}" for name, own in cohorts.items() if len(own)]
    title = f"{title} ({len(chosen):,})"
    if len(chosen) > MOST_NAMES or len({view.roster.cohorts[row] for row in rows}) == 1:
        return [Card(title, names(chosen), [])]
    return [Card(title, "", lines)]


def _by_quiz(view: Named, found: Misconception, rows: Ints) -> Card:
    lines = []
    for at in np.unique(found.quiz).tolist():
        own = np.flatnonzero(found.quiz == at)
        if offered := found.offered[np.ix_(rows, own)].sum():
            lines.append(
                say(
                    "misconception.in_quiz",
                    share=found.chose[np.ix_(rows, own)].sum() / offered,
                    quiz=quiz_name(view.course, at, view.hide_names, dated=False),
                    questions=listed([found.questions[each].item.question for each in own]),
                )
            )
    return Card(say("misconception.chosen"), "", lines[-LISTED_QUIZZES:])
