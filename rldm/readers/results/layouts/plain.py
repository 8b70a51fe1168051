"""A plain table: a row for each learner and a column for each question.

This is the clean layout, a mark book, a scanner's file or R's. No tool fixes its shape, so the
headings are found by how well they match the bank, and the other rows and columns by what they
hold.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from rldm.engine.arrays import Ints
from rldm.model.numbers import number
from rldm.readers import headings
from rldm.readers.files.grid import Grid, Header, across
from rldm.readers.results.layouts.forms import response_counter
from rldm.readers.results.matching import shape_of
from rldm.readers.results.roles import with_roles
from rldm.readers.results.special_rows import labelled_rows, special_rows
from rldm.readers.results.summary_columns import is_total, summary_columns, total_columns
from rldm.readers.results.summary_rows import EXTREME, may_be_key
from rldm.readers.results.table import Question, ResultsTable
from rldm.readers.results.versions import is_version_heading, key_positions, version_column
from rldm.words import listed

_OUT_OF = re.compile(
    r"(?:(.*\S)\s*[(\[]\s*(?:/|out of|max\.?)\s*([\d.,]+)\s*[)\]]"
    r"|(.*\S)\s*[(\[]\s*([\d.,]+)\s*(?:marks?|points?|pts?)\s*[)\]]"
    r"|(\w*\d+[a-z]?|[^\d/?]*[^\W\d])\s+/\s*([\d.,]+)|([^\W\d]+\d+[a-z]?)/([\d.,]+)"
    r"|([^\W\d]* ?\d+[a-z]?)\s*[(\[]([\d.,]+)[)\]])",
    re.IGNORECASE | re.DOTALL,
)
_BRACKETED = re.compile(r"(.*\S)\s*[(\[]([\d.,]+)[)\]]")
_ABOUT_LEARNERS = *headings.WHO, *headings.COUNTERS, *headings.ITEMS
LEADING = 4  # columns, among which a name may stand where no bank says what is a question
type Knows = Callable[[Question], str | None]


def _question(heading: str, column: int) -> Question:
    """A heading may state full marks: "Q7 (2 marks)", "Q7 /2"."""
    name, full = heading, None
    if stated := _OUT_OF.fullmatch(heading):
        name, out_of = (part for part in stated.groups() if part)
        full = number(out_of)
    return Question(heading, column, name=name, text=name, full=full)


def best_header(grid: Grid, knows: Knows | None) -> tuple[int, Header | None]:
    """The row that names most of the bank's items, with their number; else the likeliest."""
    best, most = _likeliest(grid), 0
    for header in grid.headers() if knows else ():
        given = {heading for heading in header.headings if heading}
        is_later = best is not None and header.row > best.row
        doubtful = is_later or header.headings[0].lower() in headings.FULL_MARKS_ROWS
        # Down the side of a table, 1, 2, 3 more often number learners than questions.
        labelled = header.find(headings.ITEMS if grid.turned else _ABOUT_LEARNERS) is not None
        if not labelled and (grid.turned or (doubtful and header.headings[0])):
            given = {each for each in given if number(each) is None}  # marks, not question numbers
        found = len({knows(_question(each, 0)) for each in given} - {None}) if knows else 0
        if found > most and (not is_later or header.is_full or found > 2):
            best, most = header, found
        if 2 * most >= grid.widest:
            break
    return most, best


def _likeliest(grid: Grid) -> Header | None:
    """Of the rows up to the second full one, the first that says who; else the first full one."""
    full: list[Header] = []
    for header in grid.headers():
        if full and _goes_on(full[0], header):
            return header
        known = len(headings.NOT_QUESTIONS.intersection(header.names))
        if header.find(headings.WHO) is not None and (header.is_full or known > 2):
            below = next((each for each in grid.headers() if each.row == header.row + 1), None)
            return below if below and _goes_on(header, below) else header
        full += [header] * header.is_full
        if len(full) == 2:
            break
    return next(iter(full), None)


def _goes_on(upper: Header, lower: Header) -> bool:
    """Whether `lower` has the questions' headings, and `upper` only those of their groups."""
    pairs = list(zip(upper.headings, lower.headings, strict=True))
    own = [below for above, below in pairs if below and below != above]
    shares_cells = any(above and below in ("", above) for above, below in pairs[:LEADING])
    has_gaps = any(below and not above for above, below in pairs)
    are_headings = len(set(own)) == len(own) > 2 and all(number(each) is None for each in own)
    is_next = lower.row == upper.row + 1
    return (
        is_next and shares_cells and has_gaps and are_headings and len(set(map(shape_of, own))) < 3
    )


def _completed(header: Header) -> Header:
    """Where a heading is empty, a heading about learners in the row above serves."""
    above = next((each for each in header.grid.headers() if each.row >= header.row - 1), header)
    if above.row != header.row - 1:
        return header
    gaps = [
        at
        for at, name in enumerate(above.names)
        if not header.headings[at]
        and name in (*headings.WHO, *headings.CLASSES, *headings.SUMS, *headings.COUNTERS)
    ]
    texts = [above.headings[at] if at in gaps else text for at, text in enumerate(header.headings)]
    return header._replace(headings=texts).renamed({at: above.names[at] for at in gaps})


def recognise(
    header: Header, knows: Knows | None, learner: int | None, cohort: int | None
) -> ResultsTable:
    """`learner` and `cohort` are the columns that the user named as holding those."""
    header = _completed(header)
    grid, rows = header.grid, header.body
    every = [_question(heading, column) for column, heading in enumerate(header.headings)]
    items = {
        column
        for column, name in enumerate(header.names)
        if knows and name not in ("learner", "name", "class") and knows(every[column])
    } - {learner, cohort}
    unknown = [at for at in range(grid.width) if at not in items and at not in (learner, cohort)]
    header = with_roles(header, rows, unknown, people=None if items else LEADING)
    columns = _question_columns(header, rows, items, unknown, learner is not None)
    suspects = _unlike_the_rest(header, columns, items)
    sure = [at for at in columns if at not in suspects]
    above = grid.filled_rows[grid.filled_rows < header.row]
    special = special_rows(header, np.append(above, rows), sure)
    rows = rows[~np.isin(rows, list(special.reasons))]
    sums = summary_columns(grid, rows, columns, suspects)
    others = [at for at in range(grid.width) if at not in sure and at not in sums and at != learner]
    version = version_column(header, rows, sure, others, special.keys)
    columns = [at for at in columns if at not in sums and at != version]
    if len(columns) > len(sure):  # the key and full marks reach those columns too
        wider = labelled_rows(header, np.append(above, header.body), columns)
        special = special._replace(keys=wider.keys or special.keys, full_marks=wider.full_marks)
    bracketed = [_BRACKETED.fullmatch(header.headings[at]) for at in columns]
    if len(columns) > 1 and all(bracketed):  # on one heading alone, "(2)" may only number it
        for at, found in zip(columns, filter(None, bracketed), strict=True):
            every[at] = every[at]._replace(name=found[1], text=found[1], full=number(found[2]))
    stated = {at: number(text.lstrip("/")) for at, text in special.full_marks.items()}
    table = ResultsTable(
        "A table with a key row" if special.keys else "A table of learners by questions",
        header.renamed(dict.fromkeys(sums, "subtotal")),
        rows,
        [
            every[at] if stated.get(at) is None else every[at]._replace(full=stated[at])
            for at in columns
        ],
        marks=across(header, rows, columns),
        version=version,
        used=frozenset(columns),
        undecided=True,
        plain=True,
        not_ids=response_counter(header),
        totals=(*total_columns(header, [*columns, *sums]), *(at for at in sums if sums[at])),
        sections=special.sections,
        aside=[(grid.row_label(row), why) for row, why in sorted(special.reasons.items())],
        notes=_on_extremes(grid, special.reasons),
    )
    if not special.keys and may_be_key(grid, rows, columns):
        note = (
            f"{grid.name}, {grid.row_label(int(rows[0]))}: read as a learner, but it looks like "
            'the right answers. If it is, label it "Key".'
        )
        return replace(table, notes=[*table.notes, note])
    if not special.keys or not len(rows):
        return table
    keys, by_version = key_positions(header, rows, columns, special.keys, version)
    return replace(table, keys=keys, own_keys=by_version)


def _question_columns(
    header: Header, rows: Ints, items: Collection[int], unknown: list[int], named: bool
) -> list[int]:
    """The bank's `items`, and those `unknown` columns that nothing shows to be about learners."""
    filled = np.count_nonzero(header.grid.codes[rows], axis=0)
    others = [
        at
        for at in unknown
        if (name := header.names[at]) not in headings.NOT_QUESTIONS
        and not (is_total(header.headings[at], name) or is_version_heading(name))
        and (header.headings[at] or filled[at])
    ]
    columns = sorted([*items, *others])
    named = named or header.find(headings.WHO) is not None
    for end in 0, -1:  # without a known heading, the first or last column may say who
        if columns and columns[end] not in items and _says_who(header, rows, columns, end, named):
            named = True
            columns.pop(end)
    return columns


def _says_who(header: Header, rows: Ints, columns: list[int], end: int, named: bool) -> bool:
    heading = header.headings[columns[end]]
    if end == 0 and not heading:  # R's row names, unless other questions lack headings too
        return len(columns) < 2 or bool(header.headings[columns[1]])
    cells = header.grid.column(columns[end], rows[:200])
    only_marks = set(cells) <= {"", "0", "1", "NA"} and len(cells) > 2
    repeats = len(cells) - len(set(cells))
    shapes = Counter(shape_of(header.headings[at]) for at in columns)
    like_a_question = shapes[shape_of(heading)] > 1 or (heading.endswith("?") and repeats > 0)
    return not (named or only_marks or like_a_question or (end and repeats))


def _unlike_the_rest(header: Header, columns: list[int], items: Collection[int]) -> list[int]:
    """The columns that may be totals or versions: no items, and with headings of their own kind."""
    shapes = Counter(shape_of(header.headings[at]) for at in columns)
    odd = [at for at in columns if at not in items and shapes[shape_of(header.headings[at])] < 3]
    if items or len(odd) < len(columns):
        return odd
    return [at for at in odd[2:][-3:] if not header.headings[at].endswith("?")]


def _on_extremes(grid: Grid, reasons: dict[int, str]) -> list[str]:
    rows = [grid.row_label(row) for row, why in sorted(reasons.items()) if why is EXTREME]
    return [
        f"{grid.name}, {listed(rows)}: set aside, as the highest, lowest or middle marks of the "
        "other rows. If that is a learner, move the row in among the others."
    ] * bool(rows)
