"""Do the tags follow an outside classification, and not mere difficulty? (The paper's 5.5.)"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from rldm.engine.arrays import Floats
from rldm.errors import RldmError
from rldm.model.bank import ItemBank
from rldm.model.text import folded
from rldm.words import listed

type Crosswalk = Mapping[str, Sequence[int]]
"""Each category, from the least demanding up, with the levels that belong to it."""
TIMSS: Crosswalk = {"Knowing": (1, 2), "Applying": (3, 4), "Reasoning": (5, 6)}


type Finding = Literal["untestable", "supported", "unsupported"]


@dataclass(frozen=True, eq=False)
class Validity:
    categories: pd.DataFrame  # Table 9
    tests: pd.DataFrame  # Table 10, then the checks against percent correct
    agreeing: float  # the share of items whose highest level belongs to their category
    finding: Finding  # on whether the tags rise with the categories


def _tests(name: str, values: Floats, order: Floats, groups: bool) -> dict[str, object]:
    """Kruskal-Wallis across the `groups` of `order`, and Spearman along it, where defined."""
    from scipy import stats  # slow to load

    known = ~np.isnan(values)
    values, order = values[known], order[known]
    row: dict[str, object] = {"test": name} | dict.fromkeys(
        ("H", "p", "epsilon_squared", "rho", "rho_p"), np.nan
    )
    kinds = np.unique(order)
    if len(kinds) < 2 or len(np.unique(values)) < 2 or len(values) < 3:
        return row
    if groups and len(values) > len(kinds):
        h, p = stats.kruskal(*(values[order == kind] for kind in kinds))
        row |= {
            "H": h,
            "p": p,
            "epsilon_squared": (h - len(kinds) + 1) / (len(values) - len(kinds)),
        }
    rho, p = stats.spearmanr(order, values)
    return row | {"rho": rho, "rho_p": p}


def measure_validity(
    bank: ItemBank, crosswalk: Crosswalk = TIMSS, correct: Mapping[str, float] | None = None
) -> Validity:
    """The paper's Tables 9 and 10: items' highest levels by their outside category.

    `correct` is each item's share of right answers, where there are results.
    """
    rank = {folded(category): at for at, category in enumerate(crosswalk)}
    rows = [at for at, item in enumerate(bank.items) if item.category and bank.tagged[at]]
    if not rows:
        raise RldmError(
            'No tagged item has an outside category. Fill in the bank\'s "category" column.'
        )
    if unknown := sorted(
        {bank.items[at].category for at in rows if folded(bank.items[at].category) not in rank}
    ):
        raise RldmError(
            f"The crosswalk does not have {listed(unknown)}. Give each category its levels."
        )
    order = np.array([rank[folded(bank.items[at].category)] for at in rows], dtype=float)
    level = bank.required[rows].max(axis=1).astype(float)
    share = np.array([(correct or {}).get(bank.ids[at], np.nan) for at in rows])
    items = pd.DataFrame({"level": level, "share": share}).groupby(order)
    table = pd.DataFrame(
        {
            "items": items.size(),
            "median_level": items["level"].median(),
            "lower_quartile": items["level"].quantile(0.25),
            "upper_quartile": items["level"].quantile(0.75),
            "correct": items["share"].mean(),
        }
    ).reindex(range(len(crosswalk)))
    table = table.fillna({"items": 0}).astype({"items": int})
    table.insert(0, "category", list(crosswalk))
    tests = [_tests("level_by_category", level, order, groups=True)]
    if not np.isnan(share).all():
        tests.append(_tests("correct_by_category", share, order, groups=True))
        tests.append(_tests("correct_by_level", share, level, groups=False))
    levels = list(crosswalk.values())
    agreeing = float(
        np.mean([own in levels[int(at)] for own, at in zip(level, order, strict=True)])
    )
    found = pd.DataFrame(tests)
    return Validity(table, found, agreeing, _finding(found["rho"][0], found["rho_p"][0]))


def _finding(rho: float, p: float) -> Finding:
    if np.isnan(rho):
        return "untestable"
    return "supported" if p < 0.05 and rho > 0 else "unsupported"
