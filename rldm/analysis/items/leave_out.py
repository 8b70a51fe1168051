"""Whose levels rest on one item."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.model.diagnosing import diagnose
from rldm.model.diagnosis import Diagnosis
from rldm.progress import Progress, silent


def leave_out(
    course: Course, diagnosis: Diagnosis, item: str, progress: Progress = silent
) -> pd.DataFrame:
    """The learners and concepts whose level changes without `item`."""
    if item not in diagnosis.bank.ids:
        raise RldmError(f'The test has no item "{item}".')
    without = diagnose(replace(course, left_out=course.left_out | {item}), progress)
    rows, columns = np.nonzero(without.level != diagnosis.level)
    before, after = (
        pd.arrays.IntegerArray(each[rows, columns], each[rows, columns] < 0)
        for each in (diagnosis.level, without.level)
    )
    who, what = np.array(diagnosis.learners)[rows], np.array(diagnosis.concepts)[columns]
    return pd.DataFrame({"learner": who, "concept": what, "level": before, "without": after})
