"""Finding the sheet of a file that holds the results, and its layout."""

import numpy as np

from rldm import limits
from rldm.errors import ChoiceNeededError, RldmError
from rldm.model.bank import ItemBank
from rldm.model.responses import require_size
from rldm.model.text import bare, folded, quoted
from rldm.readers import headings
from rldm.readers.choices import ALL_SHEETS, Choices
from rldm.readers.files.decode import read_grids
from rldm.readers.files.grid import Grid, Header
from rldm.readers.files.source import Source
from rldm.readers.files.workbooks import is_workbook
from rldm.readers.results import layouts
from rldm.readers.results.layouts import plain
from rldm.readers.results.layouts.formscanner import without_groups
from rldm.readers.results.learners import named_column
from rldm.readers.results.matching import Matcher
from rldm.readers.results.table import ResultsTable
from rldm.readers.row_names import with_row_names
from rldm.words import listed

HEAD_BYTES = 400_000
MARGIN = 1.05  # as the number of learners is only estimated


def find_results(
    file: str, grids: dict[str, Grid], bank: ItemBank | None, choices: Choices
) -> dict[str, ResultsTable]:
    """The sheet that holds the results; or several, where the user asked for all."""
    wanted = choices.sheet if choices.sheet and "" not in grids else None
    named = [name for name in grids if wanted and folded(name) == folded(wanted)]
    if wanted and not named and wanted != ALL_SHEETS:
        raise ChoiceNeededError(
            f"{file} has no sheet {quoted(wanted)}, only {listed([*grids])}.", "sheet", [*grids]
        )
    grids = {name: without_groups(with_row_names(grids[name])) for name in named or grids}
    sheets = {
        name: table
        for name, grid in grids.items()
        if (table := layouts.recognise(grid, choices.learner_column))
    }
    sheets = sheets or _tables(file, grids, bank, choices)
    if len(sheets) > 1 and wanted != ALL_SHEETS:
        raise ChoiceNeededError(
            f"{file} has results on several sheets: {listed([quoted(name) for name in sheets])}. "
            f'Choose one, or "{ALL_SHEETS}" to read each as a class.',
            "sheet",
            [*sheets, ALL_SHEETS],
        )
    return sheets


def _tables(
    file: str, grids: dict[str, Grid], bank: ItemBank | None, choices: Choices
) -> dict[str, ResultsTable]:
    knows = None if bank is None else Matcher(bank).knows
    found = {name: plain.best_header(grid, knows) for name, grid in grids.items()}
    if bank is None or max(known for known, _ in found.values()) < min(3, len(bank)):
        found = {name: _turned(grid, knows, *found[name]) for name, grid in grids.items()}
    headers = {name: header for name, (_, header) in found.items() if header}
    if not headers:
        raise RldmError(
            f"{file}: no table was found. It needs a row of headings, with a column for the "
            "learner and one for each question."
        )
    most = max(known for known, _ in found.values())
    if most:
        headers = {name: each for name, each in headers.items() if 2 * found[name][0] > most}
    else:  # with nothing to go by, the largest, and any with the same headings
        largest = max(headers.values(), key=lambda each: np.count_nonzero(each.grid.codes))
        headers = {name: each for name, each in headers.items() if each.names == largest.names}
    sheets = {}
    for name, header in headers.items():
        _require_not_a_bank(header, bank)
        chosen = (
            named_column(header, choices.learner_column, "learner_column"),
            named_column(header, choices.class_column, "class_column"),
        )
        sheets[name] = plain.recognise(header, knows, *chosen)
    return sheets


def _turned(
    grid: Grid, knows: plain.Knows | None, known: int, header: Header | None
) -> tuple[int, Header | None]:
    """The better of `header`, which names `known` items, and the questions down the side."""
    if len(grid.codes) > limits.in_force().items + 50:
        return known, header
    more, turned = plain.best_header(grid.without_titles().transposed(), knows)
    if knows:
        return (more, turned) if more > max(known, 2) else (known, header)
    is_turned = header and turned and _numbered(turned) > 2 and not _numbered(header)
    return known, turned if is_turned else header


def _numbered(header: Header) -> int:
    """How many headings are such as Q7 and "Item 12"."""
    return len(header.matching(r"(?:q|question|item|task|frage|aufgabe)[ ._#-]*\d+[a-z]?"))


def _require_not_a_bank(found: Header, bank: ItemBank | None) -> None:
    grid = found.grid
    header = plain.best_header(grid.transposed(), None)[1] if grid.turned else found
    if header is None or header.find((*headings.IDS, *headings.NAMES)) is not None:
        return
    names = set(header.names)
    concepts, items = (
        (set(map(bare, each)) for each in (bank.concepts, bank.ids)) if bank else (set(), set())
    )
    has_concepts = bool(concepts) and concepts <= names and not items & names
    if has_concepts or ((not grid.turned or not bank) and "item" in names):
        raise RldmError(
            f"{grid.name} looks like an item bank, not results: it has a row for each item. "
            "Give it as the item bank. Are the two files swapped?"
        )


def refuse_if_plainly_too_large(source: Source, bank: ItemBank | None, choices: Choices) -> None:
    """Judge a large text file by its first rows, so that one far past a limit is never parsed."""
    name, content = source
    if not isinstance(content, bytes) or len(content) < 10 * HEAD_BYTES or is_workbook(content):
        return
    head = content[: content.rfind(b"\n", 0, HEAD_BYTES) + 1]
    try:
        (table,) = find_results(
            name, read_grids(Source(name, head), choices.encoding), bank, choices
        ).values()
    except RldmError:
        return  # the whole file will say what is wrong
    if table.plain:
        rows = content.count(b"\n") * len(table.rows) // head.count(b"\n")
        require_size(
            rows if rows > MARGIN * limits.in_force().learners else 1,
            len(table.questions),
            f"{name}, by its first rows",
        )
