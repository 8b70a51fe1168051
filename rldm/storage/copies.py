"""Copies of a course that are meant for someone else."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.bank import Item, ItemBank
from rldm.model.changes.tagging import only_learners, without_typed_labels
from rldm.model.course import Course
from rldm.model.keys import is_label, likeness
from rldm.model.quiz import Quiz
from rldm.model.responses import MASK, Answer, Given, Responses, Roster
from rldm.model.timeline import is_for_all
from rldm.words import say


def with_codes(course: Course) -> Course:
    """With random codes for ids, in a new order, and no names, comments, notes or titles."""
    course = replace(course, bank=without_typed_labels(course.bank, lambda *_: True))
    if not course.quizzes:
        return replace(course, title="Item bank", habits={})
    ids = course.roster.ids
    numbers = np.random.default_rng().permutation(len(ids)) + 1
    codes = [f"L{number:0{len(str(len(ids)))}}" for number in numbers]
    cohorts = dict(zip(codes, course.roster.hidden_cohorts, strict=True))
    coded = _without_sources(course).with_learners(dict(zip(ids, codes, strict=True)))
    return replace(
        coded,
        title="Course with codes",
        quizzes=tuple(
            _unnamed(quiz, number, cohorts, course.bank)
            for number, quiz in enumerate(coded.quizzes, 1)
        ),
        truth=dict(sorted(coded.truth.items())),
        known_as={},
        languages={},
    )


def bank_alone(course: Course) -> Course:
    """Its tagged questions, without any answer that a learner typed."""
    return Course(without_typed_labels(course.bank.only(course.bank.tagged), lambda *_: True))


def _without_sources(course: Course) -> Course:
    """The names of the files that were read, and their columns, could name anyone."""
    quizzes = (
        replace(quiz, responses=replace(quiz.responses, source="The results"), reading=())
        for quiz in course.quizzes
    )
    return replace(course, quizzes=tuple(quizzes), habits={}, schools={})


def _unnamed(quiz: Quiz, number: int, cohorts: dict[str, str], bank: ItemBank) -> Quiz:
    responses = _without_free_text(quiz.responses.only(np.argsort(quiz.responses.roster.ids)), bank)
    ids = responses.roster.ids
    roster = Roster(ids, ("",) * len(ids), tuple(map(cohorts.__getitem__, ids)))
    corrections = sorted(quiz.corrections.items())
    return replace(
        quiz,
        title=say("report.hidden_quiz", number=number),
        responses=replace(responses, roster=roster),
        headings={},
        corrections={cell: each for cell, each in corrections if cell[1] in responses.column},
        judgements={
            cell: each and each._replace(note="") for cell, each in sorted(quiz.judgements.items())
        },
        comments={},
    )


def _without_free_text(responses: Responses, bank: ItemBank) -> Responses:
    """Only the tagged questions, with typed wrong answers masked, as they could name someone."""
    tagged = bank.only(bank.tagged).questions
    columns = [at for at, question in enumerate(responses.questions) if question in tagged]
    given = {}
    for question in tagged.keys() & responses.given.keys():
        given[question] = _masked(responses.given[question], tagged[question])
    questions = tuple(responses.questions[at] for at in columns)
    parts = responses.marks[:, columns], responses.full[columns], responses.blank[:, columns]
    return Responses(responses.roster, questions, *parts, given, responses.scoring)


def _masked(given: Given, item: Item) -> Given:
    def is_harmless(answer: Answer) -> bool:
        keys = answer.key, given.key, item.key, *item.accepted, *item.keys_by_version.values()
        is_near = (likeness(answer.text, key) for key in keys if key)
        return answer.kind == "blank" or is_label(answer.text) or any(is_near)

    answers = (each if is_harmless(each) else each._replace(text=MASK) for each in given.answers)
    return replace(given, answers=tuple(answers))


def for_cohort(view: TeacherView, rows: Sequence[int]) -> Course:
    """These learners alone, in the view's quizzes, with their levels frozen as they are."""
    frozen, roster = _frozen(view), view.roster.only(rows)
    quizzes = (  # a title starts as a file's name, which may be another class's
        replace(_sat_by(quiz, roster, view.roster), title=say("report.hidden_quiz", number=number))
        for number, quiz in enumerate(frozen.quizzes, 1)
    )
    alone = _without_sources(replace(frozen, quizzes=tuple(quizzes), ratings=None))
    alone = only_learners(alone, roster.ids).with_groups(())
    return with_codes(alone) if view.hide_names else alone


def _sat_by(quiz: Quiz, roster: Roster, everyone: Roster) -> Quiz:
    """If none of them sat it, with them as absent: the levels depend on every date of the fit."""
    own = quiz.responses
    if not is_for_all(quiz, everyone) or not own.roster.row.keys().isdisjoint(roster.ids):
        return quiz
    marks = np.full((len(roster), len(own.questions)), np.nan)
    absent = Responses(roster, own.questions, marks, own.full, marks > 0, {}, own.scoring)
    return replace(quiz, responses=absent, corrections={})


def _frozen(view: TeacherView) -> Course:
    course, calibration = view.course, view.course.calibration
    if calibration is None or course.learn_class or view.diagnosis.problem.schedule:
        calibration = view.diagnosis.calibration(with_past=True)
    so_far = replace(course, quizzes=course.quizzes[: max(course.counting) + 1], focus=None)
    return replace(
        so_far.with_quizzes(list(course.counting.values())),
        calibration=calibration,
        learn_class=False,
        targets=dict(zip(view.concepts, view.targets.tolist(), strict=True)),
    )
