"""Copies of a test that are meant for someone else."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rldm.analysis.classroom import Classroom
from rldm.model.assessment import Assessment
from rldm.model.responses import Roster


def with_codes(assessment: Assessment) -> Assessment:
    """With random codes for ids, in a new order, and no names, comments, notes or file names."""
    tests = [test for test in (assessment, *assessment.earlier) if test.responses]
    ids = [*dict.fromkeys(id_ for test in tests for id_ in test.require_responses().roster.ids)]
    numbers = np.random.default_rng().permutation(len(ids)) + 1
    return _coded(
        assessment,
        {id_: f"L{number:0{len(str(len(ids)))}}" for id_, number in zip(ids, numbers, strict=True)},
    )


def _coded(test: Assessment, code: Mapping[str, str]) -> Assessment:
    if test.responses is None:
        return replace(test, reading=())
    responses = test.responses.only(np.argsort([code[id_] for id_ in test.responses.roster.ids]))
    old = responses.roster
    roster = Roster(tuple(code[id_] for id_ in old.ids), ("",) * len(old), old.cohorts)
    judgements = {
        (code[who], concept): each._replace(note="")
        for (who, concept), each in test.judgements.items()
    }
    return replace(
        test,
        responses=replace(responses, roster=roster, source="The results"),
        reading=(),
        comments={},
        judgements=dict(sorted(judgements.items())),
        truth=dict(
            sorted(((code[who], concept), level) for (who, concept), level in test.truth.items())
        ),
        earlier=tuple(_coded(each, code) for each in test.earlier),
    )


def for_class(room: Classroom, rows: Sequence[int]) -> Assessment:
    """These learners alone, with the calibration frozen so that their levels stay as they are."""
    frozen = replace(_frozen(room), earlier=tuple(map(_frozen, room.earlier)))
    alone = frozen.only({room.roster.ids[row] for row in rows})
    return with_codes(alone) if room.hide_names else alone


def _frozen(room: Classroom) -> Assessment:
    test = room.assessment
    calibration = test.calibration
    if (calibration is None or test.learn_class) and room.diagnosis.method.items != "saturated":
        calibration = room.diagnosis.calibration()
    # The names of the files that were read could name other classes.
    return replace(
        test,
        responses=replace(test.require_responses(), source="The results"),
        reading=(),
        calibration=calibration,
        learn_class=False,
        targets=dict(zip(room.concepts, room.targets.tolist(), strict=True)),
        ratings=None,
    )
