"""A table that labels wrong answers: item, answer, misconception."""

from rldm.errors import RldmError
from rldm.model.bank import ItemBank
from rldm.model.changes.tagging import with_misconception
from rldm.model.text import folded, quoted
from rldm.readers import headings
from rldm.readers.files.decode import read_grids
from rldm.readers.files.source import Source

_COLUMNS = headings.ITEMS, ("answer", "option", "wronganswer"), ("misconception", "label")


def with_misconceptions(bank: ItemBank, source: Source) -> ItemBank:
    """A row for an item that the bank lacks is passed over, unless all are."""
    headers = (header for grid in read_grids(source).values() for header in grid.headers())
    header = next((own for own in headers if None not in map(own.find, _COLUMNS)), None)
    if header is None:
        raise RldmError(f'{source.name} needs the columns "item", "answer" and "misconception".')
    columns = (header.grid.column(header.find(names) or 0, header.body) for names in _COLUMNS)
    known, rows = {folded(name): name for name in bank.questions}, list(zip(*columns, strict=True))
    if rows and not any(folded(item) in known for item, *_ in rows):
        raise RldmError(
            f"{source.name}: the item bank has none of its items, such as {quoted(rows[0][0])}."
        )
    for item, answer, label in rows:
        if label and folded(item) in known:
            bank = with_misconception(bank, known[folded(item)], answer, label)
    return bank
