"""A class list: which class each learner is in."""

from rldm.errors import RldmError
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


def with_cohorts(roster: Roster, source: Source) -> tuple[Roster, list[str]]:
    """The roster with classes from the list, matched by id or else by a name that is unique."""
    headers = (header for grid in read_grids(source).values() for header in grid.headers())
    header = next((each for each in headers if each.find(headings.CLASSES) is not None), None)
    if header is None:
        raise RldmError(f'{source.name}: a class list needs a "class" column, and an id or a name.')
    if not len(rows := header.body):
        raise RldmError(f"{source.name}: the class list has headings, but no learners.")
    listing = who_sat(ResultsTable("class list", header, rows, ()), Choices())
    found: dict[str, set[int]] = {}
    for column, name in enumerate(header.names):
        if name in (*headings.IDS, *headings.EMAILS):
            for row, id_ in enumerate(as_ids(header.grid.column(column, rows))):
                found.setdefault(folded(id_), set()).add(row)
    for row, name in enumerate(listing.names):
        found.setdefault(name_key(name), set()).add(row)
    found.pop("", None)
    names, cohorts, missing = list(roster.names), list(roster.cohorts), []
    for at, id_ in enumerate(roster.ids):
        among = found.get(folded(id_)) or found.get(name_key(names[at] or id_), set())
        row = min(among, default=0)
        if len({listing.cohorts[each] for each in among}) == 1 and listing.cohorts[row]:
            cohorts[at], names[at] = listing.cohorts[row], names[at] or listing.names[row]
        else:
            missing.append(roster.labels[at])
    notes = [f"{source.name} does not give one class for {listed(missing)}."] if missing else []
    return Roster(roster.ids, tuple(names), tuple(cohorts)), notes
