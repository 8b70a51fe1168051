"""How often the reported level can be expected to be right."""

import numpy as np

from rldm.engine.arrays import Floats
from rldm.model.diagnosis import Diagnosis

# Parameters fitted to the same learners flatter them: in simulation, errors are more common than
# the posterior says by about this much over the square root of the number of learners.
OPTIMISM = 0.8


def expected_accuracy(diagnosis: Diagnosis) -> Floats:
    """(concepts,) the share of learners whose true level should lie in the reported band."""
    floors = np.maximum(diagnosis.floor, 0)[:, :, None]
    right = np.take_along_axis(diagnosis.on_floors, floors, axis=2)[:, :, 0] * diagnosis.assessed
    assessed = diagnosis.assessed.sum(axis=0)
    learners = np.where(assessed, assessed, np.nan)
    errors = 1 - right.sum(axis=0) / learners
    allowance = 0 if diagnosis.calibrated else OPTIMISM / np.sqrt(np.maximum(learners, 8))
    return (1 - errors * (1 + allowance)).clip(0, 1)
