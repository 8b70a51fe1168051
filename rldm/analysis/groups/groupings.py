"""The ways in which a course's learners fall into groups."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm import limits
from rldm.engine.arrays import Bools, Ints
from rldm.model.responses import Roster
from rldm.model.text import as_label, bare

EVERYONE, CLASS, NOT_GIVEN = "Everyone", "Class", "Not given"


_ALIKE = {"y": "yes", "true": "yes", "n": "no", "false": "no", "f": "female", "m": "male"}


def _key(name: str) -> str:
    return _ALIKE.get(as_label(name), as_label(name))


class Grouping(NamedTuple):
    by: str
    names: list[str]
    group: Ints  # (learners,) a position in `names`

    @classmethod
    def of(cls, by: str, values: Sequence[str]) -> Grouping:
        """Values that differ in letter case, or as Y and Yes do, are one group."""
        codes, distinct = pd.factorize(np.array(values, dtype=object))
        spelling: dict[str, str] = {}
        own = [spelling.setdefault(_key(each or NOT_GIVEN), each or NOT_GIVEN) for each in distinct]
        names = sorted(set(own), key=lambda name: (name == NOT_GIVEN, name.casefold()))
        place = {name: at for at, name in enumerate(names)}
        return cls(by, names, np.array([place[name] for name in own])[codes])

    def pooled(self, among: Bools, name: str) -> Grouping:
        """With these groups as one, which comes last."""
        place = np.where(among, np.count_nonzero(~among), np.cumsum(~among) - 1)
        return Grouping(self.by, [*compress(self.names, ~among), name], place[self.group])

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.group, minlength=len(self.names))


def subgroupings(roster: Roster, rows: Ints) -> list[Grouping]:
    """Of these learners, by each column that was kept."""
    found = [Grouping.of(by, [own[row] for row in rows]) for by, own in roster.groups.items()]
    groups = sum(len(each.names) for each in found)
    limits.require_within(groups, limits.in_force().groups, "groups", "The columns to group by")
    return found


def groupings(roster: Roster, rows: Ints) -> list[Grouping]:
    """Everyone, the columns that were kept, and then the classes, if the limit leaves room."""
    found = [Grouping.of(EVERYONE, [EVERYONE] * len(rows)), *subgroupings(roster, rows)]
    cohorts = Grouping.of(CLASS, [roster.cohorts[row] for row in rows])
    room = limits.in_force().groups - sum(len(each.names) for each in found)
    is_new = bare(CLASS) not in map(bare, roster.groups)
    return found + [cohorts] * (is_new and 1 < len(cohorts.names) <= room)
