"""What a bank asks, by counting its tags."""

import numpy as np
import pandas as pd

from rldm.engine.arrays import Ints
from rldm.model.bank import ItemBank

STRONG_ITEMS = 2
NOT_TESTED = "not tested"


def coverage(bank: ItemBank) -> pd.DataFrame:
    """Concepts by levels: the number of items."""
    counts = {
        name: (bank.required == level).sum(axis=0)
        for level, name in enumerate(bank.scale.names)
        if level
    }
    return pd.concat([pd.DataFrame({"Concept": bank.concepts}), pd.DataFrame(counts)], axis=1)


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


def gates(bank: ItemBank) -> pd.DataFrame:
    """Concepts by neighbouring pairs of levels: the identifiability gate."""
    names = bank.scale.names
    columns = {
        f"{names[lower]} / {names[lower + 1]}": [gate(asked, lower)[0] for asked in bank.required.T]
        for lower in range(len(bank.scale.levels))
    }
    return pd.DataFrame({"Concept": bank.concepts} | columns)


def companions(bank: ItemBank) -> dict[str, list[str]]:
    """Each concept that is never tested alone, with those that are in every one of its items."""
    uses, found = bank.required > 0, {}
    for at, concept in enumerate(bank.concepts):
        own = uses[uses[:, at]]
        if len(own) and own.sum(axis=1).min() > 1:
            always = np.array(bank.concepts)[own.all(axis=0)].tolist()
            found[concept] = [other for other in always if other != concept]
    return found
