"""What the other answers say of who meets each item's need."""

from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.model.diagnosis import Diagnosis

MOST_CELLS = 600_000  # learners × items; more would add time and little else


class ItemEvidence(NamedTuple):
    """For the items that were fitted, and an evenly spread sample of the learners present."""

    rows: Ints
    scale: float  # learners for each one in the sample
    right: Bools  # (learners, items)
    answered: Bools
    mastery: Floats  # judged without the learner's answer to the item itself
    rates: Floats  # (2, items)


def item_evidence(diagnosis: Diagnosis) -> ItemEvidence:
    counted = diagnosis.counted
    rows = diagnosis.sample(MOST_CELLS // int(counted.sum()))
    answers, rates = diagnosis.answers[rows][:, counted], diagnosis.rates[:, counted]
    mastery = diagnosis.mastery(rows)[:, counted].clip(1e-9, 1 - 1e-9)
    guess, master = rates.clip(1e-3, 1 - 1e-3)
    own = np.select([answers == 1, answers == 0], [master / guess, (1 - master) / (1 - guess)], 1)
    without = mastery / (mastery + (1 - mastery) * own)
    return ItemEvidence(
        rows, diagnosis.present.sum() / len(rows), answers == 1, answers >= 0, without, rates
    )
