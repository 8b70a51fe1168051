"""Taking a table's numbers as answers where they were read as marks, and the other way round."""

from dataclasses import replace

import numpy as np

from rldm.model.numbers import number
from rldm.model.responses import TICK, TRUTH_MARKS, Answer, Given, Responses


def _mark(text: str) -> float | None:
    return TRUTH_MARKS.get(text.lower(), number(text))


def may_be_answers(responses: Responses) -> list[str]:
    """The questions read as marks, of which the file says nothing more."""
    plain = np.isnan(responses.full) | (responses.marks == TICK).any(axis=0)
    plain &= ~np.isnan(responses.marks).all(axis=0)
    return [
        name for name, at in responses.column.items() if plain[at] and name not in responses.given
    ]


def may_be_marks(responses: Responses) -> list[str]:
    """The questions read as answers, all of which could be marks."""
    return [
        name
        for name, given in responses.given.items()
        if given.answers
        and not given.has_key
        and all(
            each.kind == "blank" or (not each.kind and _mark(each.text) is not None)
            for each in given.answers
        )
    ]


def taken_as(cells: str, responses: Responses) -> Responses:
    """With the cells taken as "marks" or as "answers", wherever they could be either."""
    return _as_marks(responses) if cells == "marks" else _as_answers(responses)


def _as_answers(responses: Responses) -> Responses:
    marks, full, given = responses.marks.copy(), responses.full.copy(), dict(responses.given)
    for name in may_be_answers(responses):
        full[responses.column[name]] = np.nan
        column = marks[:, responses.column[name]]
        values, choice = np.unique(column, return_inverse=True)
        words = {TICK: "true", 0: "false"} if TICK in values else {}
        texts = [words.get(each, f"{each:.7g}") for each in values[~np.isnan(values)].tolist()]
        given[name] = Given(np.where(np.isnan(column), -1, choice), tuple(map(Answer, texts)))
        column[:] = np.nan
    return replace(responses, marks=marks, full=full, given=given)


def _as_marks(responses: Responses) -> Responses:
    marks, given = responses.marks.copy(), dict(responses.given)
    for name in may_be_marks(responses):
        choice, answers = given[name].choice, given.pop(name).answers
        values = np.array([*(_mark(each.text) for each in answers), None], dtype=float)
        column = marks[:, responses.column[name]]
        column[choice >= 0] = values[choice[choice >= 0]]
    return replace(responses, marks=marks, given=given)
