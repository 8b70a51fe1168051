"""The columns that put learners in groups, and classes that share a name across schools."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from rldm.engine.arrays import Ints
from rldm.errors import ChoiceNeededError
from rldm.model.responses import Roster
from rldm.model.text import bare, folded, quoted
from rldm.readers import headings
from rldm.readers.choices import Choices
from rldm.readers.files.grid import Header
from rldm.readers.results.addresses import split_addresses
from rldm.words import listed

FEWEST_LEARNERS = 20  # for a file's columns to be offered as groups
FEWEST_ALIKE = 4  # learners to a value, on average


def read_groups(
    header: Header, rows: Ints, chosen: Collection[str], cohort: int | None
) -> dict[str, list[str]]:
    """The `chosen` columns; and those of schools and teachers, until `settled_groups`."""
    wanted, found = set(map(bare, chosen)), {}
    for at, heading in enumerate(header.headings):
        is_place = bare(heading) in (*headings.SCHOOLS, *headings.TEACHERS) and at != cohort
        if bare(heading) in wanted or is_place:
            if not is_place:
                header.grid.require_values(rows * header.grid.width + at)
            texts, keys = split_addresses(header.grid.column(at, rows))
            found[" ".join(heading.split())] = [
                text or key for text, key in zip(texts, keys, strict=True)
            ]
    return found


def may_group(header: Header, rows: Ints, columns: Collection[int]) -> list[str]:
    """The headings of those `columns` that have a few values for many learners."""
    never = *headings.WHO, *headings.TOTALS, *headings.TIMES, *headings.ATTEMPTS, *headings.STATES
    return [
        header.headings[at]
        for at in sorted(columns)
        if len(rows) >= FEWEST_LEARNERS
        and header.names[at] not in never
        and 1 < len(np.unique(header.grid.codes[rows, at])) <= len(rows) / FEWEST_ALIKE
    ]


def _column(
    groups: Mapping[str, Sequence[str]], names: Collection[str], size: int
) -> Sequence[str]:
    return next((own for heading, own in groups.items() if bare(heading) in names), [""] * size)


def _shared_names(cohorts: Sequence[str], places: Sequence[tuple[str, str]]) -> list[str]:
    """The classes whose learners have more than one school, or more than one teacher."""
    seen: dict[tuple[str, int], set[str]] = {}
    for cohort, place in set(zip(cohorts, places, strict=True)):
        for kind, name in enumerate(place):
            seen.setdefault((cohort, kind), set()).add(folded(name))
    return sorted({cohort for (cohort, _), own in seen.items() if cohort and len(own - {""}) > 1})


def settled_groups(roster: Roster, choices: Choices) -> tuple[Roster, list[str]]:
    """With each class told apart by its school and teacher, if need be, and only the chosen groups.

    Also returns the names that several classes share.
    """
    if not roster.groups:
        return roster, []
    columns = (
        _column(roster.groups, own, len(roster)) for own in (headings.SCHOOLS, headings.TEACHERS)
    )
    places, cohorts = list(zip(*columns, strict=True)), roster.cohorts
    shared = _shared_names(cohorts, places)
    if choices.classes == "apart" or (shared and choices.classes is None):
        spelling: dict[str, str] = {}
        names = (
            f"{school} {cohort}".strip() + f" ({teacher})" * bool(teacher) if cohort else ""
            for cohort, (school, teacher) in zip(cohorts, places, strict=True)
        )
        cohorts = tuple(spelling.setdefault(folded(name), name) for name in names)
    wanted = set(map(bare, choices.group))
    groups = {heading: own for heading, own in roster.groups.items() if bare(heading) in wanted}
    return replace(roster, cohorts=cohorts, groups=groups), shared


def require_groups(roster: Roster, chosen: Collection[str], offered: Sequence[str] = ()) -> None:
    known = set(map(bare, roster.groups))
    if missing := [heading for heading in chosen if bare(heading) not in known]:
        others = [*dict.fromkeys([*roster.groups, *offered])]
        raise ChoiceNeededError(
            f"Neither the results nor a class list has a column {quoted(missing[0])} to group by."
            + f" There are {listed(list(map(quoted, others)))}." * bool(others),
            "group",
            others,
        )
