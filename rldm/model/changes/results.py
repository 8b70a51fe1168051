"""Replacing a test's results, adding to them, and marking them again."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rldm.errors import RldmError
from rldm.model.assumed import completed
from rldm.model.changes.merging import combine, ids_after, stack
from rldm.model.course import Course
from rldm.model.identity import match_learners, names_clash
from rldm.model.responses import Responses, Scoring


class Losses(NamedTuple):
    """What replacing the results takes away."""

    learners: int
    questions: list[str]


def losses(test: Course, new: Responses) -> Losses:
    if (old := test.responses) is None:
        return Losses(0, [])
    staying = int((match_learners(old.roster, new.roster, False).rows >= 0).sum())
    return Losses(
        len(old.roster) - staying, [each for each in old.questions if each not in new.column]
    )


def replaced(test: Course, new: Course) -> Course:
    """With the results of `new` in place of its own, and its other settings as they were."""
    return replace(test.with_responses(new.require_responses()), reading=new.reading)


def added(test: Course, new: Course) -> Course:
    """With the results of `new` as well as its own."""
    return replace(extended(test, new.require_responses()), reading=test.reading + new.reading)


def marked_again(test: Course, scoring: Scoring) -> Course:
    return replace(test, responses=replace(test.require_responses(), scoring=scoring))


def extended(test: Course, new: Responses, known: bool = False) -> Course:
    """With late sitters or follow-up answers added. An answer already given stays as it is.

    `known` says that the new ids are the test's own, and need no checking.
    """
    old = test.require_responses()
    for id_, name in zip(new.roster.ids, new.roster.names, strict=True):
        if id_ in old.roster.row and names_clash(
            name, other := old.roster.names[old.roster.row[id_]]
        ):
            raise RldmError(
                f'{new.source}: the id "{id_}" is {name} here, but {other} in the open test. Give '
                "each learner their own id."
            )
    if len(only := set(old.roster.cohorts)) == 1 and not any(new.roster.cohorts):
        new = replace(new, roster=replace(new.roster, cohorts=(only.pop(),) * len(new.roster)))
    ids = new.roster.ids if known else ids_after(old.roster, new.roster, "added", same_test=True)
    # On a follow-up sheet, an empty cell is a question that this learner was not asked.
    sat = {id_ for id_, present in zip(old.roster.ids, old.present, strict=True) if present}
    new = replace(new, blank=new.blank & np.array([[id_ not in sat] for id_ in ids]))
    ids = [*old.roster.ids, *ids]
    stacked = stack([old, new], [str(row) for row in range(len(ids))], test.bank)
    test = replace(
        test, responses=replace(combine(stacked, ids, np.arange(len(ids))), source=old.source)
    )
    if (calibration := test.calibration) is None:
        return test
    if set(new.questions) <= set(old.questions) or set(new.questions) <= set(calibration.bank.ids):
        return test
    # Spare questions that the calibration never saw count as typical ones.
    whole = completed(calibration, test.bank.only(test.bank.tagged))
    return replace(test, calibration=whole, method=whole.method.name)
