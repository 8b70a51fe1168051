"""The report model of the answers given, and of the misconceptions that they show."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rldm.analysis.answers.chosen import Asked, Option
from rldm.analysis.answers.misconceptions import Misconception, find_misconceptions
from rldm.analysis.teaching.course_view import Named
from rldm.engine.arrays import Bools, Ints
from rldm.reports.cards import MOST_NAMES, Card, Section, names_of
from rldm.sentences.answers import misled_sentence
from rldm.sentences.course import quiz_name
from rldm.words import listed, say

MOST_OPTIONS = 7
SIDE_BY_SIDE = 6  # classes


class OptionBar(NamedTuple):
    answer: str
    state: str  # "right", "wrong" or "unmarked"
    misconception: str
    learners: int
    share: float
    by_cohort: list[str]
    names: list[tuple[str, str]]  # by class


class QuestionCard(NamedTuple):
    title: str
    text: str
    right: str
    warning: str
    cohorts: list[str]
    bars: list[OptionBar]


def question_card(view: Named, asked: Asked, rows: Ints) -> QuestionCard:
    """For these learners. The rarest answers share one bar."""
    is_shown = np.isin(np.arange(len(view.roster)), rows)
    options = [each._replace(rows=each.rows[is_shown[each.rows]]) for each in asked.options]
    options = sorted(
        (each for each in options if len(each.rows) or each.right), key=lambda each: -len(each.rows)
    )
    if len(options) > MOST_OPTIONS:
        keep = [each.right or at < MOST_OPTIONS - 2 for at, each in enumerate(options)]
        rest = np.concatenate(
            [
                np.empty(0, np.intp),
                *(own.rows for own, kept in zip(options, keep, strict=True) if not kept),
            ]
        )
        options = [own for own, kept in zip(options, keep, strict=True) if kept]
        options += [Option(say("answers.others"), "", rest, None, "")] if len(rest) else []
    everyone = np.concatenate([np.empty(0, np.intp), *(each.rows for each in options)])
    cohorts = (
        {name: own[np.isin(own, everyone)] for name, own in view.cohorts.items()}
        if len(view.cohorts) <= SIDE_BY_SIDE
        else {}
    )
    cohorts = {name: own for name, own in cohorts.items() if len(own)}
    cohorts = cohorts if len(cohorts) > 1 else {}
    share = asked.share_right(rows)
    return QuestionCard(
        asked.item.question,
        asked.item.text,
        "" if np.isnan(share) else say("answers.share", share=share),
        misled_sentence(asked),
        list(cohorts),
        [_bar(view, asked, each, len(everyone), cohorts) for each in options],
    )


def _bar(
    view: Named, asked: Asked, option: Option, answered: int, cohorts: Mapping[str, Ints]
) -> OptionBar:
    def among(rows: Ints) -> Ints:
        return rows[np.isin(rows, option.rows)]

    answer = option.answer + f" ({option.version})" * bool(option.version)
    is_mark = not asked.has_answers and option.right is not None
    return OptionBar(
        say("answers.mark", mark=answer, full=f"{asked.full:g}") if is_mark else answer,
        {True: "right", False: "wrong", None: "unmarked"}[option.right],
        option.misconception,
        len(option.rows),
        len(option.rows) / max(answered, 1),
        [f"{len(among(own)) / len(own):.0%}" for own in cohorts.values()],
        [
            (name, names_of(view, among(own)))
            for name, own in (cohorts or {"": view.by_name}).items()
            if len(among(own))
        ],
    )


def misconception_sections(view: Named, rows: Ints) -> list[Section]:
    return [_misconception(view, each, rows) for each in find_misconceptions(view.course)]


def _misconception(view: Named, found: Misconception, rows: Ints) -> Section:
    def card(key: str, among: Bools) -> list[Card]:
        own = rows[among[rows]]
        counts = zip(
            own.tolist(), found.chose[own].sum(axis=1), found.offered[own].sum(axis=1), strict=True
        )
        names = [
            say("misconception.learner", name=view.labels[row], chose=chose, offered=offered)
            for row, chose, offered in counts
        ]
        return [Card(f"{say(key)} ({len(own):,})", listed(names, MOST_NAMES), [])] if names else []

    lines = []
    for at in np.unique(found.quiz).tolist():
        chose, offered = (
            int(each[rows][:, found.quiz == at].sum()) for each in (found.chose, found.offered)
        )
        questions = listed(
            [
                each.item.question
                for each, quiz in zip(found.questions, found.quiz, strict=True)
                if quiz == at
            ]
        )
        quiz = quiz_name(view.course, at, view.hide_names)
        lines += [
            say(
                "misconception.in_quiz",
                quiz=quiz,
                questions=questions,
                chose=chose,
                offered=offered,
            )
        ] * bool(offered)
    nobody = "misconception.nobody" if len(found.questions) > 1 else "misconception.one_question"
    holders = card("misconception.holds", found.holds) or [
        Card(say("misconception.holds"), "", [say(nobody)])
    ]
    return Section(
        found.label,
        [
            *holders,
            *card("misconception.faded", found.faded),
            Card(say("misconception.chosen"), "", lines[-8:]),
        ],
    )
