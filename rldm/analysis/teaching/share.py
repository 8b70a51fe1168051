"""The share of a cohort that has reached a level."""

from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Ints
from rldm.engine.levels import Z
from rldm.model.diagnosis import Diagnosis


class Share(NamedTuple):
    """`low` and `high` are the ends of its 95% interval."""

    value: float
    error: float = 0.0  # the posterior standard deviation

    @classmethod
    def of(cls, diagnosis: Diagnosis, rows: Ints, concept: int, level: int) -> Share:
        value = diagnosis.reached[rows, concept, level].mean()
        return cls(float(value), float(np.sqrt(diagnosis.share_variance(rows, concept, level))))

    @property
    def low(self) -> float:
        return max(0, self.value - Z * self.error)

    @property
    def high(self) -> float:
        return min(1, self.value + Z * self.error)
