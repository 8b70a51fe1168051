"""Names and ids, and who is the same learner in two files of one quiz."""

import re

import numpy as np

from rldm.engine.arrays import Bools
from rldm.model.responses import Roster
from rldm.model.text import bare

_PLACE = re.compile(r"row \d+|column [A-Z]+")


def name_key(name: str) -> str:
    """The same for "Elm, Ana" and "Ana Elm"."""
    return " ".join(sorted(filter(None, map(bare, name.replace(",", " ").split()))))


def names_clash(one: str, other: str) -> bool:
    return bool(one and other) and one != other and name_key(one) != name_key(other)


def is_place(id_: str) -> bool:
    """Whether it is what serves where a file has no id and no name."""
    return bool(_PLACE.fullmatch(id_))


def numbers_its_own(id_: str) -> bool:
    """Whether it is so short that another class may well use it too."""
    return len(id_) < 3


def surely_in(old: Roster, new: Roster, same_class: bool) -> Bools:
    """For each learner of `new`, whether their id in `old` is surely theirs."""

    def is_sure(id_: str, name: str, cohort: str) -> bool:
        if (row := old.row.get(id_)) is None or names_clash(name, old.names[row]):
            return False
        moved = same_class and cohort not in ("", old.cohorts[row] or cohort)
        if name and id_.startswith(name):  # the name stands in for an id
            return not (moved or f"{name} (2)" in old.row or f"{name} (2)" in new.row)
        return not is_place(id_) and not (moved and not name and numbers_its_own(id_))

    return np.array(list(map(is_sure, new.ids, new.names, new.cohorts, strict=True)), dtype=bool)
