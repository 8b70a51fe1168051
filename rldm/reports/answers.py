"""The report model of the answers given to one question."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rldm.analysis.answers.chosen import Asked, Option
from rldm.analysis.teaching.course_view import Named
from rldm.engine.arrays import Ints
from rldm.reports.cards import names_of
from rldm.sentences.answers import misled_sentence, share_words
from rldm.words import say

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
    elif not asked.has_answers:
        options.sort(key=lambda each: -float(each.answer))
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
        "" if np.isnan(share) else share_words(asked, share),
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
