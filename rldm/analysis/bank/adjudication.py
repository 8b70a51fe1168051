"""From several raters' levels to one bank. rldm proposes, and a person decides."""

from statistics import median_low

import numpy as np
import pandas as pd

from rldm.errors import RldmError
from rldm.model.bank import Item, ItemBank
from rldm.model.ratings import GAP, UNNAMED, Ratings, meant_by
from rldm.model.text import folded
from rldm.words import counted


def differences(ratings: Ratings) -> pd.DataFrame:
    """Widest first. `ratings` holds each rater's level, and `proposal` their lower median.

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
            figures = max(values) - min(values), np.var(values), median_low(values)
            rows.append([*unit, given, *figures, *(decision or (None, ""))])
    columns = ["item", "concept", "ratings", "apart", "variance", "proposal", "decision", "note"]
    table = pd.DataFrame(rows, columns=columns).astype({"decision": "Int64"})
    table = table.sort_values(["apart", "variance"], ascending=False, kind="stable")
    return table.drop(columns="variance").reset_index(drop=True)


def adjudicated(ratings: Ratings, into: ItemBank | None = None) -> ItemBank:
    """The agreed and the decided levels. They replace the same cells of the bank `into`."""
    if undecided := int(differences(ratings)["decision"].isna().sum()):
        raise RldmError(f"Still to decide: {counted(undecided, 'difference')}.")
    base = into or ItemBank.empty()
    row, column = ({folded(name): name for name in names} for names in (base.ids, base.concepts))
    # A rating that names no concept is of the item's own, if it has just one.
    tags = {folded(item): [*base.tags(at)] for at, item in enumerate(base.ids)}
    units = [
        (
            item,
            own[0]
            if concept == UNNAMED and len(own := tags.get(folded(item), [])) == 1
            else concept,
        )
        for item, concept in ratings.units
    ]
    for name, known in ((unit[at], own) for unit in units for at, own in enumerate((row, column))):
        if folded(name) not in known and (meant := meant_by(name, known.values())):
            raise RldmError(
                f'The ratings have "{name}" where the bank has "{meant}". If they are one, spell '
                "them alike."
            )
    cells = [
        (row.setdefault(folded(item), item), column.setdefault(folded(concept), concept))
        for item, concept in units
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
    return ItemBank(items, tuple(concepts), required, ratings.scale, base.about)
