"""Copies of a test that are meant for someone else."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.model.bank import Item, ItemBank
from rldm.model.course import Course
from rldm.model.keys import is_label, likeness
from rldm.model.responses import Answer, Given, Responses, Roster

_MASK = "another answer"


def with_codes(course: Course) -> Course:
    """With random codes for ids, in a new order, and no names, comments, notes or titles."""
    if course.responses is None:
        return replace(course, reading=(), title="Item bank")
    ids = course.responses.roster.ids
    numbers = np.random.default_rng().permutation(len(ids)) + 1
    code = {
        id_: f"L{number:0{len(str(len(ids)))}}" for id_, number in zip(ids, numbers, strict=True)
    }
    test = course.only(range(len(ids)))
    earlier = (_coded(each, code, f"Earlier test {at}") for at, each in enumerate(test.earlier, 1))
    return replace(_coded(test, code, "Test with codes"), earlier=tuple(earlier))


def _coded(test: Course, code: Mapping[str, str], title: str) -> Course:
    whole = test.require_responses()
    responses = _without_free_text(
        whole.only(np.argsort([code[id_] for id_ in whole.roster.ids])), test.bank
    )
    old = responses.roster
    roster = Roster(tuple(code[id_] for id_ in old.ids), ("",) * len(old), old.hidden_cohorts)
    judgements = {
        (code[who], concept): each._replace(note="")
        for (who, concept), each in test.judgements.items()
    }
    return replace(
        test,
        title=title,
        responses=replace(responses, roster=roster, source="The results"),
        reading=(),
        comments={},
        judgements=dict(sorted(judgements.items())),
        truth=dict(
            sorted(((code[who], concept), level) for (who, concept), level in test.truth.items())
        ),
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

    answers = (each if is_harmless(each) else each._replace(text=_MASK) for each in given.answers)
    return replace(given, answers=tuple(answers))


def for_cohort(view: TeacherView, rows: Sequence[int]) -> Course:
    """These learners alone, with the calibration frozen so that their levels stay as they are."""
    alone = replace(_frozen(view), earlier=tuple(map(_frozen, view.earlier))).only(sorted(rows))
    return with_codes(alone) if view.hide_names else alone


def _frozen(view: TeacherView) -> Course:
    test = view.course
    calibration = test.calibration
    if calibration is None or test.learn_class:
        calibration = view.diagnosis.calibration()
    # The names of the files that were read could name other classes.
    return replace(
        test,
        responses=replace(test.require_responses(), source="The results"),
        reading=(),
        calibration=calibration,
        learn_class=False,
        targets=dict(zip(view.concepts, view.targets.tolist(), strict=True)),
        ratings=None,
    )
