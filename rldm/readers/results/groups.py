"""The columns that put learners in groups, and classes that share a name across schools."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Ints
from rldm.errors import ChoiceNeededError
from rldm.model.responses import Roster
from rldm.model.text import as_label, bare, folded, quoted
from rldm.readers import headings
from rldm.readers.choices import Choices
from rldm.readers.files.grid import Header
from rldm.readers.results.addresses import split_addresses
from rldm.words import listed

FEWEST_LEARNERS = 20  # for a file's columns to be offered as groups
STRAYS = 2  # learners of a class, whose "Mrs Ito" is taken for the others' "Ito"
FEWEST_ALIKE = 4  # learners to a value, on average


def read_groups(
    header: Header, rows: Ints, chosen: Collection[str], cohort: int | None
) -> dict[str, list[str]]:
    """The `chosen` columns; and those of schools and teachers, until `settled_groups`."""
    wanted, found = set(map(bare, chosen)), {}
    for at, heading in enumerate(header.headings):
        is_place = bare(heading) in (*headings.SCHOOLS, *headings.TEACHERS) and at != cohort
        if bare(heading) in wanted or is_place:
            if header.names[at] in headings.WHO:
                raise ChoiceNeededError(
                    f"{quoted(heading)} names learners, so it is no group.", "group"
                )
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


def _usual(keys: Sequence[tuple[str, ...]], names: Sequence[str]) -> list[str]:
    """Each learner's name, or their class's commonest in place of a blank or a stray spelling."""
    spelling: dict[str, str] = {}
    names = [spelling.setdefault(as_label(name), name) for name in names]
    counts, sizes = Counter(zip(keys, names, strict=True)), Counter(keys)
    commonest = {key: name for (key, name), _ in counts.most_common()[::-1] if name}

    def is_stray(key: tuple[str, ...], name: str) -> bool:
        is_alike = not words(name).isdisjoint(words(commonest[key]))
        return is_alike and counts[key, name] <= min(STRAYS, sizes[key] / 4)

    def words(name: str) -> set[str]:
        return set(folded(name).split())

    return [
        name if name and not is_stray(key, name) else commonest.get(key, "")
        for key, name in zip(keys, names, strict=True)
    ]


def _several(keys: Sequence[tuple[str, ...]], names: Sequence[str]) -> set[tuple[str, ...]]:
    counts = Counter(key for key, _ in set(zip(keys, names, strict=True)))
    return {key for key, count in counts.items() if count > 1 and key[0]}


class Settled(NamedTuple):
    roster: Roster  # with only the chosen groups
    shared_names: list[str]  # of classes in several schools, or under several teachers
    schools: dict[str, str]  # by class, where the file gives one


def settled_groups(roster: Roster, choices: Choices) -> Settled:
    """Classes of one name are told apart by their school, and within it by their teacher."""
    if not roster.groups:
        return Settled(roster, [], {})
    by_name = [(cohort,) for cohort in roster.cohorts]
    schools = _usual(by_name, _column(roster.groups, headings.SCHOOLS, len(roster)))
    by_school = list(zip(roster.cohorts, schools, strict=True))
    teachers = _usual(by_school, _column(roster.groups, headings.TEACHERS, len(roster)))
    in_schools, under_teachers = _several(by_name, schools), _several(by_school, teachers)
    cohorts = roster.cohorts
    if choices.classes != "same":
        cohorts = tuple(
            f"{school} " * ((cohort,) in in_schools)
            + cohort
            + f" ({teacher})" * ((cohort, school) in under_teachers)
            for cohort, school, teacher in zip(cohorts, schools, teachers, strict=True)
        )
    wanted = set(map(bare, choices.group))
    groups = {
        heading: cohorts if own == roster.cohorts else own
        for heading, own in roster.groups.items()
        if bare(heading) in wanted
    }
    pairs = () if choices.classes == "same" else zip(cohorts, schools, strict=True)
    return Settled(
        replace(roster, cohorts=cohorts, groups=groups),
        sorted({key[0] for key in in_schools | under_teachers}),
        {cohort: school for cohort, school in pairs if cohort and school},
    )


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
