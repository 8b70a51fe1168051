"""Who sat: ids, names and classes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rldm.errors import ChoiceNeededError
from rldm.model.identity import names_clash
from rldm.model.text import bare, quoted
from rldm.readers import headings
from rldm.readers.choices import Choices
from rldm.readers.files.grid import Header
from rldm.readers.results.addresses import split_addresses
from rldm.readers.results.groups import read_groups
from rldm.readers.results.summary_columns import is_total
from rldm.readers.results.table import ResultsTable
from rldm.words import listed

_NO_ID = {"anonymous", "-"}
MOST_ATTEMPTS = 5  # of one learner, where nothing numbers them


class Sittings(NamedTuple):
    """Lists run over a sheet's sittings."""

    ids: list[str]
    names: list[str]
    cohorts: list[str]
    groups: dict[str, list[str]]
    columns: dict[int, str]  # the columns read, and what each gave


def named_column(header: Header, heading: str | None, choice: str) -> int | None:
    """The column that the user chose by its heading."""
    if heading is None:
        return None
    if bare(heading) not in (names := [bare(each) for each in header.headings]):
        raise ChoiceNeededError(
            f"{header.grid.name} has no column {quoted(heading)}. Its columns are "
            f"{listed([quoted(each) for each in header.headings if each])}.",
            choice,
        )
    return names.index(bare(heading))


def _names(
    read: Callable[[int], list[str]], find: Callable[[Sequence[str]], list[int]]
) -> tuple[list[str], list[int]]:
    whole, first, last = (
        find(each)[:1] for each in (headings.NAMES, headings.FIRST_NAMES, headings.LAST_NAMES)
    )
    columns = first + (last or whole) if first else whole + last
    if whole and first and last:
        columns = whole
    parts = zip(*map(read, columns), strict=True)
    return [" ".join(" ".join(part).split()) for part in parts], columns


def who_sat(table: ResultsTable, choices: Choices) -> Sittings:
    header, rows = table.header, table.rows

    def read(column: int) -> list[str]:
        header.grid.require_values(rows * header.grid.width + column)
        return header.grid.column(column, rows)

    def find(names: Sequence[str]) -> list[int]:
        """The columns under these headings that hold anything, in the order of the names."""
        found = [
            at for at, name in enumerate(header.names) if name in names and at not in table.used
        ]
        found = [at for at in found if header.grid.codes[rows, at].any()]
        return sorted(found, key=lambda at: names.index(header.names[at]))

    names, name_columns = _names(read, find)
    names, addresses = split_addresses(names or [""] * len(rows))
    columns = dict.fromkeys(name_columns, "name")
    cohort = named_column(header, choices.class_column, "class_column")
    # A column "Group" that the user keeps as one may hold anything, and a class is on every report.
    private = {"group", "groups"}.intersection(map(bare, choices.group))
    guesses = (at for at in find(headings.CLASSES) if header.names[at] not in private)
    if cohort is None:
        cohort, teacher = next(guesses, None), next(iter(find(headings.TEACHERS)), None)
        # Beside several teachers, the forms A and B are a test's.
        is_no_class = cohort is None or (
            header.names[cohort] == "form" and max(map(len, read(cohort))) < 2
        )
        if (
            is_no_class
            and teacher is not None
            and not table.sections
            and len(set(read(teacher)) - {""}) > 1
        ):
            cohort = teacher
    if cohort is not None:
        columns[cohort] = "class"
        cohorts = split_addresses(read(cohort))[0]
    else:
        sections = np.array(["", *table.sections.values()], dtype=object)
        cohorts = sections[np.searchsorted(list(table.sections), rows)].tolist()

    groups, kept = read_groups(header, rows, choices.group, cohort), set(map(bare, choices.group))
    columns = {at: "group" for at, own in enumerate(header.headings) if bare(own) in kept} | columns

    chosen = named_column(header, choices.learner_column, "learner_column")
    candidates = find((*headings.IDS, *headings.EMAILS)) if chosen is None else [chosen]
    candidates = [at for at in candidates if at == chosen or at not in table.not_ids]
    if not candidates and table.plain:
        unknown = [
            at
            for at, name in enumerate(header.names)
            if not is_total(header.headings[at], name)
            and at not in table.used
            and name not in headings.NOT_QUESTIONS
            and at not in (cohort, table.version)
            and columns.get(at) != "group"
        ]
        if name_columns:  # only what stands before the questions may be an id beside a name
            unknown = [at for at in unknown if at < min(table.used, default=0)]
        candidates = [at for at in unknown if header.grid.codes[rows, at].any()]
        if not name_columns:
            candidates += find(headings.COUNTERS)
    texts = {at: read(at) for at in candidates}
    if not table.plain:
        texts = {
            at: ["" if t.lower() in (*_NO_ID, table.no_id) else t for t in each]
            for at, each in texts.items()
        }
    texts = {
        at: own for at, own in texts.items() if at == chosen or not _is_shared(own, names, header)
    }
    ids = [""] * len(rows)
    # The fullest column gives the ids, and the others fill its gaps.
    for column in sorted(texts, key=lambda at: texts[at].count("")):
        if "" in ids and any(texts[column]):
            ids = [known or text for known, text in zip(ids, texts[column], strict=True)]
            columns[column] = "id"
    rests, keys = split_addresses(ids)
    if any(keys) or any(addresses):  # "Ann Lee <ann@school.org>" gives a name and an id
        names = [
            name or rest * bool(key) for name, rest, key in zip(names, rests, keys, strict=True)
        ]
        ids = [key or rest or own for key, rest, own in zip(keys, rests, addresses, strict=True)]
    return Sittings(ids, names, cohorts, groups, columns)


def _is_shared(ids: list[str], names: list[str], header: Header) -> bool:
    """Whether every row has one id, and they are not all one learner's attempts."""
    if len(ids) < 2 or ids.count(ids[0]) < len(ids):
        return False
    if any(names):
        return any(names_clash(name, max(names)) for name in set(names))
    return len(ids) > MOST_ATTEMPTS and header.find(headings.ATTEMPTS) is None
