"""A class list: each learner's class and groups, and the language of their report."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.model.identity import name_key
from rldm.model.responses import Roster
from rldm.model.text import bare, folded, quoted
from rldm.readers import headings
from rldm.readers.choices import Choices
from rldm.readers.files.decode import read_grids
from rldm.readers.files.source import Source
from rldm.readers.results.addresses import as_ids
from rldm.readers.results.groups import may_group, settled_groups
from rldm.readers.results.learners import who_sat
from rldm.readers.results.table import ResultsTable
from rldm.words import listed
from rldm.words.languages import code_of


class _Listing:
    """It finds a learner by id, or else by a name."""

    def __init__(self, source: Source, group: Collection[str] = ()) -> None:
        headers = [header for grid in read_grids(source).values() for header in grid.headers()]
        wanted = *headings.CLASSES, *headings.LANGUAGES, *map(bare, group)
        found = (
            own
            for names in (wanted, headings.WHO)
            for own in headers
            if own.find(names) is not None
        )
        if (header := next(found, None)) is None:
            raise RldmError(
                f"{source.name}: a class list needs an id or a name, and a column such as "
                '"class" or "language".'
            )
        if not len(rows := header.body):
            raise RldmError(f"{source.name}: the class list has headings, but no learners.")
        self.header, self.learners = (
            header,
            who_sat(ResultsTable("class list", header, rows, ()), Choices(group=group)),
        )
        self._found: dict[str, set[int]] = {}
        for column, name in enumerate(header.names):
            if name in (*headings.IDS, *headings.EMAILS):
                for row, id_ in enumerate(as_ids(header.grid.column(column, rows))):
                    self._found.setdefault(folded(id_), set()).add(row)
        for row, name in enumerate(self.learners.names):
            self._found.setdefault(name_key(name), set()).add(row)
        self._found.pop("", None)

    def row_of(self, id_: str, name: str, values: Sequence[str]) -> int | None:
        """None unless all the rows that could be theirs give one of these `values`."""
        among = self._found.get(folded(id_)) or self._found.get(name_key(name or id_), set())
        return (
            min(among)
            if len({values[each] for each in among}) == 1 and values[min(among)]
            else None
        )


def groups_in(source: Source) -> list[str]:
    """The headings that could be kept as groups."""
    header = (listing := _Listing(source)).header
    spare = (
        at for at, own in enumerate(header.headings) if own and at not in listing.learners.columns
    )
    return may_group(header, header.body, list(spare))


def with_cohorts(
    roster: Roster, source: Source, group: Collection[str] = ()
) -> tuple[Roster, list[str]]:
    """The roster with classes from the list, if it gives any, and with the columns of `group`."""
    listing, notes = _Listing(source, group), []
    own, learners = listing.learners, list(zip(roster.ids, roster.names, strict=True))

    def looked_up(values: Sequence[str], what: str, is_needed: bool = True) -> list[int | None]:
        rows = [listing.row_of(id_, name, values) for id_, name in learners]
        if is_needed and (
            missing := [roster.labels[at] for at, row in enumerate(rows) if row is None]
        ):
            notes.append(f"{source.name} does not give {what} for {listed(missing)}.")
        return rows

    def given(values: Sequence[str], rows: list[int | None]) -> list[str]:
        return ["" if row is None else values[row] for row in rows]

    if "class" in own.columns.values():
        rows = looked_up(own.cohorts, "one class")
        names = map(lambda old, new: old or new, roster.names, given(own.names, rows), strict=True)
        cohorts = map(
            lambda old, new: new or old, roster.cohorts, given(own.cohorts, rows), strict=True
        )
        roster = replace(roster, names=tuple(names), cohorts=tuple(cohorts))
    elif not own.groups and listing.header.find(headings.LANGUAGES) is None:
        notes.append(
            f'{source.name} has no column "class" or "language", and none is kept as a group.'
        )
    groups = {
        heading: tuple(
            given(values, looked_up(values, quoted(heading), bare(heading) in map(bare, group)))
        )
        for heading, values in own.groups.items()
    }
    return roster.grouped_by(replace(roster, groups=groups)), notes


def with_class_list(course: Course, source: Source, choices: Choices) -> tuple[Course, list[str]]:
    """For a course whose results have been read already."""
    kept = [*course.roster.groups, *choices.group]
    roster, notes = with_cohorts(course.roster, source, choices.group)
    roster = settled_groups(roster, replace(choices, group=kept)).roster
    course = course.with_rosters(lambda own: roster.only([roster.row[id_] for id_ in own.ids]))
    return course, notes


def with_languages(course: Course, source: Source) -> tuple[Course, list[str]]:
    """With the language of each learner's report from the list, if it gives any."""
    listing, roster = _Listing(source), course.roster
    if (column := listing.header.find(headings.LANGUAGES)) is None:
        return course, []
    named = listing.header.grid.column(column, listing.header.body)
    codes, languages, lacking = (
        {name: code_of(name) for name in set(named)},
        dict(course.languages),
        [],
    )
    for id_, name, label in zip(roster.ids, roster.names, roster.labels, strict=True):
        if (row := listing.row_of(id_, name, named)) is not None:
            if code := codes[named[row]]:
                languages[id_] = code
            else:
                lacking.append(f"{label} ({named[row]})")
    notes = [f"There are no reports in the language of {listed(lacking)}."] if lacking else []
    return replace(course, languages=languages), notes
