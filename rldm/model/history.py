"""A course's learners as they stood on its earlier occasions."""

from dataclasses import replace

import numpy as np

from rldm.engine.course_fit import CourseFit
from rldm.errors import RldmError
from rldm.memory import remembered
from rldm.model.diagnosing import diagnose, diagnose_scored
from rldm.model.diagnosis import Diagnosis
from rldm.progress import Progress, silent


def history(diagnosis: Diagnosis) -> list[Diagnosis]:
    """One for each occasion. A learner is not assessed before their first answer on a concept.

    The standard method sees the past in the light of later answers too. The others fit it again.
    """
    return [*_earlier(diagnosis), diagnosis]


@remembered
def _earlier(diagnosis: Diagnosis) -> list[Diagnosis]:
    fit, begun = diagnosis.fit, np.logical_or.accumulate(diagnosis.answered_on)[:-1]
    if isinstance(fit, CourseFit):
        pairs = zip(fit.before_last, begun, strict=True)
        return [replace(diagnosis, fit=then, begun=own) for then, own in pairs]
    return [_fitted_again(diagnosis, occasion) for occasion in range(len(begun))]


def _fitted_again(diagnosis: Diagnosis, occasion: int) -> Diagnosis:
    askings = diagnosis.askings.only(diagnosis.askings.occasion <= occasion)
    try:
        return diagnose_scored(askings.into(diagnosis.scored), diagnosis.course)
    except RldmError:  # too few answers by then, for this method
        return replace(diagnosis, begun=False)


def pooled(diagnosis: Diagnosis, progress: Progress = silent) -> Diagnosis:
    """With each learner's latest answers taken as one test, for analyses that know no dates."""
    if diagnosis.problem.schedule is None:
        return diagnosis
    return diagnose_scored(diagnosis.scored, diagnosis.course, progress)


def under_standard(diagnosis: Diagnosis, progress: Progress = silent) -> Diagnosis:
    """For analyses that need its ladder, whichever method the course has."""
    if diagnosis.method.model == "ladder":
        return diagnosis
    return diagnose(diagnosis.course.with_standard_method(), progress)
