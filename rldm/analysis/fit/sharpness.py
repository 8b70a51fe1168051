"""How sharp a test's steps are, and which items lie far from their tags."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from rldm.engine.levels import Z
from rldm.engine.models.ladder import Ladder
from rldm.errors import RldmError
from rldm.model.diagnosis import Diagnosis

KINDS = {"sharp": 0.25, "middling": 0.6, "soft": np.inf}  # by the width below which each lies
FAR = 0.5  # standard deviations of standing, which is about one level; or the offsets' scale
CERTAIN = 0.9


class Sharpness(NamedTuple):
    """Widths and offsets are in standard deviations of the learners' standings."""

    kind: str  # one of KINDS
    width: float
    low: float
    high: float
    master: float  # the typical item's chance of a right answer from those who have its levels
    guess: float  # and from the others
    items: pd.DataFrame  # item, offset: those surely far from their tags, hardest first


def has_width(diagnosis: Diagnosis) -> bool:
    """Whether a width was learnt. Other methods, and format 1 calibrations, have none."""
    return isinstance(ladder := diagnosis.fit.parameters, Ladder) and bool(
        ladder.offset_scale.any()
    )


def sharpness(diagnosis: Diagnosis) -> Sharpness:
    if not has_width(diagnosis):
        raise RldmError("This fit takes every step to be sharp. Use the standard method.")
    ladder = diagnosis.fit.parameters
    assert isinstance(ladder, Ladder)
    needs, logs = ladder.needs, np.log(ladder.width)
    width, low, high = np.exp(logs.mean() + logs.std() * np.array([0, -Z, Z])).tolist()
    # An item is as hard as its hardest need.
    tags, by_item = (needs.concept, needs.level - 1), np.full(ladder.floor.shape, -np.inf)
    np.maximum.at(by_item, needs.item, ladder.position - ladder.threshold[tags])
    own = needs.sum_by_item((ladder.threshold_sd[tags] ** 2).mean(axis=1)) / needs.degree
    offset, sd = by_item.mean(axis=1), np.sqrt(by_item.var(axis=1) + own + 1e-9)
    far = ndtr((np.abs(offset) - max(FAR, ladder.offset_scale.mean())) / sd) >= CERTAIN
    items = pd.DataFrame(
        {"item": np.array(diagnosis.bank.ids)[diagnosis.fit_items], "offset": offset}
    )
    guess, master = (float(np.nanmedian(each)) for each in diagnosis.rates)
    return Sharpness(
        next(kind for kind, below in KINDS.items() if width < below),
        width,
        low,
        high,
        master,
        guess,
        items[far].sort_values("offset", ascending=False, ignore_index=True),
    )
