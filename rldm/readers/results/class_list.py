"""A class list: which class each learner is in, and the language of their report."""

from collections.abc import Sequence
from dataclasses import replace

from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.model.identity import name_key
from rldm.model.responses import Roster
from rldm.model.text import folded
from rldm.readers import headings
from rldm.readers.choices import Choices
from rldm.readers.files.decode import read_grids
from rldm.readers.files.source import Source
from rldm.readers.results.addresses import as_ids
from rldm.readers.results.learners import who_sat
from rldm.readers.results.table import ResultsTable
from rldm.words import listed
from rldm.words.languages import code_of


class _Listing:
    """It finds a learner by id, or else by a name."""

    def __init__(self, source: Source) -> None:
        headers = (header for grid in read_grids(source).values() for header in grid.headers())
        wanted = *headings.CLASSES, *headings.LANGUAGES
        if (header := next((own for own in headers if own.find(wanted) is not None), None)) is None:
            raise RldmError(
                f'{source.name}: a class list needs a "class" or a "language" column, and an id '
                "or a name."
            )
        if not len(rows := header.body):
            raise RldmError(f"{source.name}: the class list has headings, but no learners.")
        self.header, self.learners = (
            header,
            who_sat(ResultsTable("class list", header, rows, ()), Choices()),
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


def with_cohorts(roster: Roster, source: Source) -> tuple[Roster, list[str]]:
    """The roster with classes from the list, if it gives any."""
    listing = _Listing(source)
    if listing.header.find(headings.CLASSES) is None:
        return roster, []
    names, cohorts, missing, own = list(roster.names), list(roster.cohorts), [], listing.learners
    for at, id_ in enumerate(roster.ids):
        if (row := listing.row_of(id_, names[at], own.cohorts)) is None:
            missing.append(roster.labels[at])
        else:
            cohorts[at], names[at] = own.cohorts[row], names[at] or own.names[row]
    notes = [f"{source.name} does not give one class for {listed(missing)}."] if missing else []
    return Roster(roster.ids, tuple(names), tuple(cohorts)), notes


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
