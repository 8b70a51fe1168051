"""A diagnosis made again: from some of its answers, without its dates, or by another method."""

from dataclasses import replace

import numpy as np

from rldm.engine.arrays import Bools
from rldm.memory import remembered
from rldm.model.diagnosing import diagnose, diagnose_scored
from rldm.model.diagnosis import Diagnosis
from rldm.progress import Progress, silent


def from_answers(diagnosis: Diagnosis, kept: Bools) -> Diagnosis:
    """From these (learners, askings) answers alone, as one test. The items stay as fitted."""
    course = diagnosis.course.narrowed(int(diagnosis.askings.quiz[-1]))
    if diagnosis.method.can_calibrate:
        course = replace(course, calibration=diagnosis.calibration(True), learn_class=False)
    return diagnose_scored(diagnosis.askings.only(kept).into(diagnosis.scored), course)


@remembered
def without_follow_ups(diagnosis: Diagnosis) -> Diagnosis:
    """For judging questions. Those who sit a follow-up were chosen, and have often been helped."""
    course = diagnosis.course
    is_follow_up = np.array([quiz.follow_up for quiz in course.quizzes])[diagnosis.askings.quiz]
    if is_follow_up.all() or not is_follow_up.any():
        return diagnosis
    quizzes = (replace(quiz, left_out=quiz.left_out or quiz.follow_up) for quiz in course.quizzes)
    return diagnose(replace(course, quizzes=tuple(quizzes)))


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
