"""Whether a learner in one roster is the same person as one in another. Doubt is never a match."""

import re
from typing import Literal, NamedTuple

import numpy as np

from rldm.engine.arrays import Ints
from rldm.model.responses import Roster
from rldm.model.text import bare
from rldm.words import say

_PLACE = re.compile(r"row \d+|column [A-Z]+")  # what serves where a file has no id and no name


class Doubt(NamedTuple):
    """Why a learner was not matched."""

    kind: Literal["other_id", "other_name", "no_id"]
    id: str
    name: str
    other: str = ""  # the id or the name in the old roster

    def sentence(self) -> str:
        return say(f"growth.{self.kind}", id=self.id, name=self.name or self.id, other=self.other)


class Matching(NamedTuple):
    rows: Ints  # for each learner of the new roster, their row in the old, or -1
    doubts: list[Doubt]


def name_key(name: str) -> str:
    """The same for "Elm, Ana" and "Ana Elm"."""
    return " ".join(sorted(filter(None, map(bare, name.replace(",", " ").split()))))


def names_clash(one: str, other: str) -> bool:
    return bool(one and other) and one != other and name_key(one) != name_key(other)


def match_learners(old: Roster, new: Roster, same_test: bool) -> Matching:
    """Each learner of `new` in `old`, and the matches that are too doubtful to make.

    By id. Between two tests a learner may change class; within the `same_test` they do not.
    """
    rows, doubts = np.full(len(new), -1), []
    gone = {
        name_key(name): id_
        for id_, name in zip(old.ids, old.names, strict=True)
        if name and id_ not in new.row
    }
    for at, (id_, name, cohort) in enumerate(zip(new.ids, new.names, new.cohorts, strict=True)):
        if (row := old.row.get(id_)) is None:
            if gone and (other := gone.get(name_key(name))):
                doubts.append(Doubt("other_id", id_, name, other))
        elif names_clash(name, old.names[row]):
            doubts.append(Doubt("other_name", id_, name, old.names[row]))
        elif not _is_sure(
            old, new, id_, name, same_test and cohort not in ("", old.cohorts[row] or cohort)
        ):
            doubts.append(Doubt("no_id", id_, name))
        else:
            rows[at] = row
    return Matching(rows, doubts)


def _is_sure(old: Roster, new: Roster, id_: str, name: str, other_cohort: bool) -> bool:
    if name and id_.startswith(name):  # the name stands in for an id
        has_namesake = f"{name} (2)" in old.row or f"{name} (2)" in new.row
        return not (has_namesake or other_cohort)
    # Classes often number their own learners from 1.
    return not _PLACE.fullmatch(id_) and not (other_cohort and not name and len(id_) < 3)
