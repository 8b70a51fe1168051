"""Every learner's level on every concept, as levels.csv has them."""

from typing import Any

import numpy as np
import pandas as pd

from rldm.engine.arrays import Ints
from rldm.engine.bands import LEVELS
from rldm.model.diagnosis import Diagnosis


def _whole_or_empty(values: Ints) -> Any:
    flat = values.ravel()
    return pd.arrays.IntegerArray(flat.astype(np.int64), flat < 0)


def levels_table(diagnosis: Diagnosis) -> pd.DataFrame:
    learners, concepts = diagnosis.level.shape
    by_level = diagnosis.bands.spread(diagnosis.on_floors).reshape(-1, len(LEVELS))
    low, high = diagnosis.interval
    columns = {
        "learner": pd.array(diagnosis.learners, dtype="str").repeat(concepts),
        "concept": pd.array(diagnosis.concepts, dtype="str").take(
            np.tile(np.arange(concepts), learners)
        ),
        "level": _whole_or_empty(diagnosis.level),
        "low": _whole_or_empty(low),
        "high": _whole_or_empty(high),
    }
    return pd.DataFrame(columns | {f"p{level}": by_level[:, level] for level in LEVELS})
