"""Whether the answers tell neighbouring levels apart (the paper's Table 8, for every pair)."""

import numpy as np
import pandas as pd

from rldm.analysis.bank.coverage import NOT_TESTED, gate
from rldm.analysis.teaching.verdicts import SURE
from rldm.memory import remembered
from rldm.model.diagnosis import Diagnosis

NEAR_TIE = 0.10
COLUMNS = [
    "concept", "lower", "upper", "gate", "items_lower", "items_upper", "learners",
    "indeterminate", "median_log_odds", "near_tie",
]  # fmt: skip


@remembered
def measure_separability(diagnosis: Diagnosis) -> pd.DataFrame:
    """The columns of separability.csv, then a `finding`, and its counts `clear` and `beside`."""
    scale, (low, high), rows = diagnosis.bank.scale, diagnosis.interval, []
    by_level = diagnosis.bands.spread(diagnosis.on_floors)
    for at, concept in enumerate(diagnosis.concepts):
        for lower in range(scale.top):
            upper, level = lower + 1, diagnosis.level[:, at]
            state, *items = gate(diagnosis.required[:, at], lower)
            near = np.flatnonzero((level == lower) | (level == upper))
            figures = [np.nan] * 3
            if len(near) and state != NOT_TESTED:
                pair = np.maximum(by_level[near, at, lower : upper + 1], 1e-300).T
                figures = [
                    ((low[near, at] <= lower) & (high[near, at] >= upper)).mean(),
                    np.median(np.abs(np.log(pair[0] / pair[1]))),
                    (np.abs(pair[0] - pair[1]) < NEAR_TIE).mean(),
                ]
            clarity = _clarity(diagnosis, at, upper, items[1])
            rows.append([concept, lower, upper, state, *items, len(near), *figures, *clarity])
    return pd.DataFrame(rows, columns=[*COLUMNS, "finding", "clear", "beside"])


def _clarity(diagnosis: Diagnosis, concept: int, upper: int, items: int) -> tuple[str, int, int]:
    """Among the learners beside a step, for how many it is clear whether they have passed it."""
    if not items:
        return "untested", 0, 0
    floor = diagnosis.floor[:, concept]
    beside = (floor == upper) | (floor == diagnosis.bands.floor_of[concept, upper - 1])
    if not beside.any():
        return "nobody", 0, 0
    clear = np.abs(diagnosis.reached[beside, concept, upper] - 0.5) >= SURE - 0.5
    finding = "well" if clear.mean() >= 0.75 else "partly" if clear.mean() >= 0.5 else "hardly"
    return finding, int(clear.sum()), len(clear)
