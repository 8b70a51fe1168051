"""From a course to the engine's problem, and from its fit to a diagnosis."""

from dataclasses import replace

import numpy as np

from rldm.engine.arrays import EMPTY, Bools, Ints
from rldm.engine.fit import fit
from rldm.engine.methods import Method, method_named
from rldm.engine.models.needs import Needs
from rldm.engine.models.schedule import Schedule
from rldm.engine.records import Problem
from rldm.engine.restoring import Arrays, from_arrays
from rldm.errors import RldmError
from rldm.model.askings import Askings, score_course
from rldm.model.assumed import completed
from rldm.model.bank import ItemBank
from rldm.model.calibration import Calibration
from rldm.model.course import Course
from rldm.model.diagnosis import Diagnosis, occasion_names
from rldm.model.echoes import without_echoes
from rldm.model.scoring import Scored, mostly_right
from rldm.model.timeline import Occasion
from rldm.progress import Progress, silent
from rldm.words import listed


def diagnose(course: Course, progress: Progress = silent, kept: Arrays | None = None) -> Diagnosis:
    """`kept` is an earlier fit of this same course."""
    scored, askings = score_course(course)
    return diagnose_scored(scored, course, progress, askings=askings, kept=kept)


def diagnose_scored(
    scored: Scored,
    course: Course,
    progress: Progress = silent,
    method: Method | None = None,
    askings: Askings | None = None,
    kept: Arrays | None = None,
) -> Diagnosis:
    """Fit `scored` answers under the course's settings, or under another `method`.

    Without their `askings`, they are taken as one test.
    """
    given = None if method else course.calibration
    method = method or (given.method if given else method_named(course.method))
    bank = scored.bank.concepts_alone() if method.ignores_levels else scored.bank
    calibration, answers = given and _calibration_for(bank, course, given), scored.answers
    method = calibration.method if calibration else method
    askings = askings or Askings.at_once(scored, Occasion(max(course.counting), None, 0))
    credit = scored.credit if method.model == "ladder" else None
    if credit is not None:
        answers = mostly_right(credit)
    left_out = course.left_out.union(calibration.dropped if calibration else ())
    counted = _counted(answers, np.isin(bank.ids, list(left_out)), course, method, calibration)
    # A part of a frozen course is scored on all its items and dates, also on those that it missed.
    is_part = bool(calibration and calibration.past)
    if is_part and course.calibration:
        counted |= np.isin(bank.ids, [*{*course.calibration.bank.ids} - left_out])
    # The engine sees items and concepts in order of name, so the files' order changes nothing.
    items = np.array(sorted(np.flatnonzero(counted), key=bank.ids.__getitem__))
    used = np.flatnonzero(bank.required[items].any(axis=0))
    concepts = np.array(sorted(used, key=bank.concepts.__getitem__))
    required, known, motion = bank.required[items][:, concepts], None, None
    if calibration:
        names = tuple(bank.concepts[column] for column in concepts)
        fitted = ItemBank(tuple(bank.items[row] for row in items), names, required, bank.scale)
        known = calibration.parameters_for(fitted)
        motion = calibration.motion_for(names, occasion_names(askings))
        for quiz in course.counting.values():
            calibration.require_pass_mark(course.marked(quiz).scoring.pass_mark)
        calibration.require_keys({item: scored.keys.get(item, "") for item in fitted.ids})
    graded = None if credit is None else credit.take(items, axis=1)
    problem = Problem(
        required, answers.take(items, axis=1), bank.chance[items], bank.scale.top, graded
    )
    if method.model == "ladder" and (askings.repeats or len(askings.occasions) > 1):
        problem = _over_time(problem, without_echoes(askings.graded(True)), items, is_part)
    found = (
        from_arrays(kept, problem, known)
        if kept
        else fit(
            problem,
            method,
            seed=course.seed,
            known=known,
            motion=motion,
            learn_population=course.learn_class,
            progress=progress,
        )
    )
    return Diagnosis(
        method,
        bank,
        course.roster.ids,
        answers,
        credit,
        problem,
        found,
        items,
        concepts,
        known is not None,
        scored,
        askings,
        course,
    )


def _calibration_for(bank: ItemBank, course: Course, calibration: Calibration) -> Calibration:
    """A course grows. The questions that its calibration never saw count as typical ones."""
    if len(course.quizzes) == 1:
        return calibration
    covered = {*calibration.bank.ids, *calibration.dropped, *course.left_out}
    if covered.issuperset(bank.ids):
        return calibration
    return completed(calibration, bank.only(~np.isin(bank.ids, list(course.left_out))))


def _counted(
    answers: Ints, left_out: Bools, course: Course, method: Method, calibration: Calibration | None
) -> Bools:
    """(items,) those that take part in the fit."""
    right, wrong = (answers == 1).any(axis=0), (answers == 0).any(axis=0)
    if not (counted := (right | wrong) & ~left_out).any():
        sources = listed([quiz.responses.source for quiz in course.counting.values()])
        raise RldmError(f"{sources}: there is no answer to any question that counts.")
    if method.drops_constant_items and not calibration:
        counted &= right & wrong
        if not counted.any():
            raise RldmError(
                "The paper method leaves out questions that everyone got right or everyone got "
                "wrong, and here that is all of them. Use the standard method."
            )
    return np.asarray(counted)


def _over_time(problem: Problem, askings: Askings, items: Ints, with_unanswered: bool) -> Problem:
    """With a column for each asking of these `items`."""
    place = np.full(askings.item.max() + 1, -1)
    place[items] = np.arange(len(items))
    item = place[askings.item]
    order = np.lexsort((item, askings.quiz))
    is_kept = (askings.answers != EMPTY).any(axis=0) | with_unanswered
    order = order[((item >= 0) & is_kept)[order]]
    schedule = Schedule(
        Needs(problem.required),
        item[order],
        askings.occasion[order],
        askings.weeks,
        askings.by_most[order],
    )
    credit = None if askings.credit is None else askings.credit.take(order, axis=1)
    answers = askings.answers.take(order, axis=1)
    return replace(problem, answers=answers, credit=credit, schedule=schedule)
