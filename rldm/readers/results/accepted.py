"""What a file's totals say of its answers: those that the tool accepted, or another key."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.model.keys import has_parts, letters
from rldm.model.marking import Marker, Ruling
from rldm.model.responses import TICK, Responses
from rldm.model.text import quoted
from rldm.words import listed

LIKELY_KEYS = 8  # of a question's commonest answers


class Shortfall(NamedTuple):
    """How far the marks that we give fall short of the file's totals."""

    rows: Ints
    amounts: Floats  # (rows,)
    tolerance: float
    slack: float  # what questions that we do not mark may add
    full: Floats  # (questions,)


class _Unrewarded(NamedTuple):
    """One distinct answer to which we gave nothing."""

    question: str
    position: int
    givers: Ints  # among the shortfall's rows
    worth: float
    is_doubtful: bool
    may_be_accepted: bool  # an option's letter is not: that would be another key
    may_earn_part: bool


def _unrewarded(marker: Marker, shortfall: Shortfall) -> list[_Unrewarded]:
    found = []
    for item in marker.answered:
        given, rulings = marker.given(item), marker.rulings(item)
        choice = given.choice[shortfall.rows]
        order = np.argsort(choice, kind="stable")
        ends = np.searchsorted(choice[order], np.arange(len(rulings) + 1))
        worth = shortfall.full[marker.responses.column[item.question]]
        for at in np.flatnonzero(rulings > Ruling.RIGHT).tolist():
            answer, givers = given.answers[at], order[ends[at] : ends[at + 1]]
            doubtful = rulings[at] == Ruling.DOUBTFUL
            typed, in_parts = letters(answer.text) is None, has_parts(marker.key(item, answer))
            if len(givers):
                found.append(
                    _Unrewarded(item.question, at, givers, worth, doubtful, typed, in_parts)
                )
    return found


def accepted_answers(marker: Marker, shortfall: Shortfall) -> tuple[Responses, list[str]] | None:
    """The responses with the marks that alone explain the totals, and notes; None if none do.

    An answer was accepted if everyone who gave it is short by its worth, and someone's shortfall
    can be met by nothing else. Answers close to the key are tried first.
    """
    if not (answers := _unrewarded(marker, shortfall)):
        return None
    short, tolerance, accepted = shortfall.amounts.copy(), shortfall.tolerance, []

    def is_open(each: _Unrewarded) -> bool:
        return bool((short[each.givers] >= each.worth - tolerance).all())

    def accept(each: _Unrewarded) -> None:
        short[each.givers] -= each.worth
        accepted.append(each)
        answers[:] = [other for other in answers if other is not each]

    def sum_of(chosen: list[_Unrewarded]) -> Floats:
        sums = np.zeros(len(short))
        for each in chosen:
            sums[each.givers] += each.worth
        return sums

    answers.sort(key=lambda each: -len(each.givers))
    for each in [each for each in answers if each.is_doubtful and not shortfall.slack]:
        if is_open(each):
            accept(each)
    slack = shortfall.slack + sum_of([each for each in answers if each.may_earn_part])
    while open_ := [
        each
        for each in answers
        if each.may_be_accepted and not each.may_earn_part and is_open(each)
    ]:
        spare = sum_of(open_) + slack - short
        needed = [each for each in open_ if (spare[each.givers] < each.worth - tolerance).any()]
        if not needed:
            break
        for each in needed:
            if is_open(each):
                accept(each)
    if ((short < -tolerance) | (short > slack + tolerance)).any():
        return None
    refused = [each for each in answers if each.is_doubtful and not is_open(each)]
    return _marked(marker.responses, accepted, refused), _notes(
        marker.responses, accepted, short > shortfall.slack + tolerance
    )


def _marked(
    responses: Responses, accepted: list[_Unrewarded], refused: list[_Unrewarded]
) -> Responses:
    """As if the file had marked these answers itself."""
    marks, given = responses.marks.copy(), dict(responses.given)
    for answers, mark in (accepted, TICK), (refused, 0):
        for question, at, *_ in answers:
            own = list(given[question].answers)
            own[at] = own[at]._replace(kind="marked")
            given[question] = replace(given[question], answers=tuple(own))
            marks[given[question].choice == at, responses.column[question]] = mark
    return replace(responses, marks=marks, given=given)


def _notes(responses: Responses, accepted: list[_Unrewarded], in_part: Bools) -> list[str]:
    texts = [
        f"{quoted(responses.given[each.question].answers[each.position].text)} for {each.question}"
        for each in accepted
    ]
    notes = [
        f"The key alone disagrees with the file's totals. They show that the tool accepted "
        f"{listed([*dict.fromkeys(texts)])}, which therefore counts as right."
    ] * bool(texts)
    return notes + [
        "The file's totals give part marks to answers that are partly right. It does not say how "
        "many, so those count as wrong. Export the marks to keep them."
    ] * bool(in_part.any())


def better_key(marker: Marker, shortfall: Shortfall) -> tuple[str, str] | None:
    """A question, and the answer that would make every total agree if it were the key."""
    for item in marker.answered:
        given, rulings = marker.given(item), marker.rulings(item)
        if not given.needs_key or given.versions:
            continue
        choice = given.choice[shortfall.rows]
        worth = shortfall.full[marker.responses.column[item.question]]
        without = shortfall.amounts + worth * np.append(rulings == Ruling.RIGHT, False)[choice]
        for at in np.argsort(-given.counts())[:LIKELY_KEYS].tolist():
            if (np.abs(without - worth * (choice == at)) <= shortfall.tolerance).all():
                return item.question, given.answers[at].text
    return None
