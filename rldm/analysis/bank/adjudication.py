"""From several raters' levels to one bank. rldm proposes, and a person decides."""

from statistics import median_low

import numpy as np
import pandas as pd

from rldm.errors import RldmError
from rldm.model.bank import Item, ItemBank
from rldm.model.ratings import GAP, Ratings
from rldm.model.text import folded
from rldm.words import counted


def disagreements(ratings: Ratings) -> pd.DataFrame:
    """The record of decisions, widest disagreement first. The proposal is the lower median.

    A level that only one rater gave needs a decision too.
    """
    rows = []
    for unit, levels in zip(ratings.units, ratings.levels.tolist(), strict=True):
        given = {
            rater: level
            for rater, level in zip(ratings.raters, levels, strict=True)
            if level != GAP
        }
        if len(set(given.values())) > 1 or len(given) == 1:
            values, decision = list(given.values()), ratings.decisions.get(unit)
            said = "; ".join(
                f"{rater}: {ratings.scale.name(level) if level else 'not needed'}"
                for rater, level in given.items()
            )
            figures = max(values) - min(values), np.var(values), median_low(values)
            rows.append([*unit, said, *figures, *(decision or (None, ""))])
    columns = ["item", "concept", "ratings", "apart", "variance", "proposal", "decision", "note"]
    table = pd.DataFrame(rows, columns=columns).astype({"decision": "Int64"})
    table = table.sort_values(["apart", "variance"], ascending=False, kind="stable")
    return table.drop(columns="variance").reset_index(drop=True)


def adjudicated(ratings: Ratings, into: ItemBank | None = None) -> ItemBank:
    """The agreed and the decided levels. They replace the same cells of the bank `into`."""
    if undecided := int(disagreements(ratings)["decision"].isna().sum()):
        raise RldmError(f"Still to decide: {counted(undecided, 'difference')}.")
    base = into or ItemBank.empty()
    row, column = ({folded(name): name for name in names} for names in (base.ids, base.concepts))
    cells = [
        (row.setdefault(folded(item), item), column.setdefault(folded(concept), concept))
        for item, concept in ratings.units
    ]
    ids, concepts = list(row.values()), list(column.values())
    required = np.pad(
        base.required, ((0, len(ids) - len(base)), (0, len(concepts) - len(base.concepts)))
    )
    for unit, (item, concept), agreed in zip(
        ratings.units, cells, ratings.levels.max(axis=1), strict=True
    ):
        decision = ratings.decisions.get(unit)
        required[ids.index(item), concepts.index(concept)] = decision.level if decision else agreed
    items = base.items + tuple(map(Item, ids[len(base) :]))
    return ItemBank(items, tuple(concepts), required, ratings.scale)


def changes(old: ItemBank, new: ItemBank) -> pd.DataFrame:
    """What each item that differs needs in the two banks. `new` has the old items first."""
    needs = [
        (item, old.needs(row) if row < len(old) else "", new.needs(row))
        for row, item in enumerate(new.ids)
    ]
    rows = [
        (item, before, after or "nothing, so it will not count")
        for item, before, after in needs
        if before != after
    ]
    return pd.DataFrame(rows, columns=["Item", "Needs now", "Would need"])
