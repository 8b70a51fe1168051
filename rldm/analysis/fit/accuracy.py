"""How often the reported level can be expected to be right."""

import numpy as np

from rldm.engine.arrays import Floats
from rldm.model.diagnosis import Diagnosis


def expected_accuracy(diagnosis: Diagnosis) -> Floats:
    """(concepts,) the mean posterior probability of the reported band."""
    floors = np.maximum(diagnosis.floor, 0)[:, :, None]
    right = np.take_along_axis(diagnosis.on_floors, floors, axis=2)[:, :, 0] * diagnosis.assessed
    assessed = diagnosis.assessed.sum(axis=0)
    return right.sum(axis=0) / np.where(assessed, assessed, np.nan)
