"""Whether the answers tell neighbouring levels apart (the paper's Table 8, for every pair)."""

import numpy as np
import pandas as pd

from rldm.analysis.teaching.claims import SURE
from rldm.engine.arrays import Ints
from rldm.model.diagnosis import Diagnosis

STRONG_ITEMS = 2
NEAR_TIE = 0.10
NOT_TESTED = "not tested"
COLUMNS = [
    "concept", "lower", "upper", "gate", "items_lower", "items_upper", "learners",
    "indeterminate", "median_log_odds", "near_tie",
]  # fmt: skip


def gate(required: Ints, lower: int) -> tuple[str, int, int]:
    """The gate between `lower` and the level above, with the items at each, for one concept."""
    below, above = (
        int((required == lower).sum()) if lower else 0,
        int((required == lower + 1).sum()),
    )
    if not above:
        return NOT_TESTED, below, above
    strong = above >= STRONG_ITEMS and (lower == 0 or below >= STRONG_ITEMS)
    return "Strong" if strong else "Weak", below, above


def separability(diagnosis: Diagnosis) -> pd.DataFrame:
    """The columns of separability.csv, then a plain `verdict`."""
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
            verdict = _verdict(diagnosis, at, upper, items[1])
            rows.append([concept, lower, upper, state, *items, len(near), *figures, verdict])
    return pd.DataFrame(rows, columns=[*COLUMNS, "verdict"])


def _verdict(diagnosis: Diagnosis, concept: int, upper: int, items: int) -> str:
    """From the probability of having reached the upper level, among the learners beside it."""
    scale = diagnosis.bank.scale
    name = "the concept" if scale.is_binary else scale.name(upper)
    if not items:
        return f"Not tested: no question asks for {name}, so the answers cannot tell these apart."
    floor = diagnosis.floor[:, concept]
    beside = (floor == upper) | (floor == diagnosis.bands.floor_of[concept, upper - 1])
    if not beside.any():
        return "Nobody stands near this step, so it was not put to the test."
    clear = np.abs(diagnosis.reached[beside, concept, upper] - 0.5) >= SURE - 0.5
    count = (
        f"for {clear.sum():,} of the {len(clear):,} near this step, it is clear whether they have"
    )
    count += " shown the concept." if scale.is_binary else f" reached {name}."
    if clear.mean() >= 0.75:
        return f"Told apart well: {count}"
    more = (
        "More questions on it would help."
        if scale.is_binary
        else f"More {name} questions would help."
    )
    return f"{'Partly told' if clear.mean() >= 0.5 else 'Hard to tell'} apart: {count} {more}"
