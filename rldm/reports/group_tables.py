"""The figures on groups, as tables."""

import numpy as np
import pandas as pd

from rldm.analysis.groups.fairness import find_fairness
from rldm.analysis.groups.shares import GroupFigures
from rldm.analysis.teaching.course_view import CourseView
from rldm.model.course import Course

COLUMNS = ["by", "group", "concept", "learners", "reached", "low", "high"]


def _table(figures: GroupFigures, parts: list[int]) -> pd.DataFrame:
    tables = []
    for by in figures.groupings:
        grouping, reached, gap, beyond_noise = figures.shares(by)
        about = {
            "by": by,
            "group": np.repeat(grouping.names, len(parts)),
            "concept": [figures.parts[at].name for at in parts] * len(grouping.names),
            "learners": grouping.sizes.repeat(len(parts)),
        }
        names = "reached", "low", "high", "gap", "gap_low", "gap_high"
        pairs = zip(names, (*reached, *gap), strict=True)
        own = {name: values[:, parts].ravel().round(4) for name, values in pairs}
        tables.append(pd.DataFrame(about | own | {"beyond_noise": beyond_noise[:, parts].ravel()}))
    return pd.concat(tables, ignore_index=True)


def groups_table(figures: GroupFigures) -> pd.DataFrame:
    """Each group's share at the target of each concept."""
    return _table(figures, [at for at, part in enumerate(figures.parts) if part.is_concept])[
        COLUMNS
    ]


def gaps_table(figures: GroupFigures) -> pd.DataFrame:
    """The same on the whole and on each main part, with each group's gap from everyone else."""
    return _table(figures, [0, *figures.main_parts]).rename(columns={"concept": "part"})


def fairness(course: Course, purify: bool = True) -> pd.DataFrame:
    """Each question's Mantel-Haenszel test, for each group beside the others."""
    return find_fairness(CourseView(course), purify).table()
