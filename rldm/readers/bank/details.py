"""The columns of a bank that describe an item: its id, wording, points, key and so on."""

from collections.abc import Callable

import numpy as np

from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.bank import Item
from rldm.model.keys import joined_list
from rldm.model.numbers import grouped_number, number
from rldm.model.scale import SCALES
from rldm.model.text import quoted
from rldm.readers import headings
from rldm.readers.bank.level_names import near_a_level
from rldm.readers.files.grid import Header, across

_DETAILS = {
    "step": ("step", "stepmark"),
    "text": (
        "text",
        "questiontext",
        "itemtext",
        "wording",
        "stem",
        "prompt",
        "question",
        "description",
    ),
    "points": (
        "points",
        "marks",
        "maxpoints",
        "maxmarks",
        "pointspossible",
        "marksavailable",
        "fullmarks",
        "outof",
        "max",
        "maxscore",
        "maxmark",
        "possiblepoints",
        "pts",
        "mark",
        "punkte",
    ),
    "key": ("key", "answerkey", "correctanswer", "rightanswer", "answer"),
    "alias": ("alias", "externalid"),
    "options": ("options", "choices", "numberofoptions", "noptions"),
    "accept": ("accept", "accepted", "alsoaccept", "acceptedanswers", "alsoright"),
    "reject": ("reject", "rejected"),
    "version_keys": ("versionkeys",),
    "category": ("category", "cognitivedomain", "timssdomain"),
    "misconceptions": ("misconceptions", "misconception"),
}
_TASKS = "task", "taskorlink", "practice", "nextstep"
_POINTS_OR_CONCEPT = "weight", "score", "value"
_VERSIONS_KEY = (
    r"(?:answer )?key[ _(-]+(?:(?:version|form) )?(\w\w?)\)?|(?:version|form) (\w\w?) key"
)
_NUMBERS = {"step": "a mark", "points": "a number of points", "options": "a number of options"}


def detail_columns(header: Header) -> tuple[int, dict[str, int]]:
    """The column of ids, and that of each detail that the bank gives."""
    item = header.find([name for name in headings.ITEMS if name != "question"] + ["id", "code"])
    if item is None and header.names[0] in headings.CONCEPTS:
        item = header.find(["question"])
    if item is None:
        filled = np.flatnonzero(header.grid.codes[header.row :].any(axis=0)).tolist()
        item = filled[0]
        if header.names[item] == "row" and len(filled) > 2:  # a DataFrame's own count of its rows
            ids = header.grid.column(filled[1], header.body)
            item = filled[1] if any(number(text) is None for text in ids if text) else item
    found = {detail: header.find(names) for detail, names in _DETAILS.items()}
    if found["points"] is None and (at := header.find(_POINTS_OR_CONCEPT)) is not None:
        cells = (
            text
            for text, id_ in zip(
                *(header.grid.column(each, header.body) for each in (at, item)), strict=True
            )
            if id_
        )
        found["points"] = at if all(number(text) for text in cells) else None
    if (at := found["misconceptions"]) is not None and not _mostly(header, at, _is_labelled):
        found["misconceptions"] = None
    if (at := header.find(_TASKS)) is not None and _mostly(header, at, _is_task):
        found["task"] = at
    return item, {detail: at for detail, at in found.items() if at is not None and at != item}


def _mostly(header: Header, column: int, holds: Callable[[str], bool]) -> bool:
    """Of its filled cells. The heading alone could be a concept's, or that of notes."""
    cells = list(filter(None, header.grid.column(column, header.body)))
    return 2 * sum(map(holds, cells)) >= len(cells)


def _is_labelled(text: str) -> bool:
    return ":" in text


def _is_task(text: str) -> bool:
    """Neither a question's wording nor a level."""
    return not text.endswith("?") and not any(near_a_level(text, own) for own in SCALES.values())


def key_columns(header: Header) -> dict[int, str]:
    """The columns such as "key B", each with its version."""
    return {column: match[1] or match[2] for column, match in header.matching(_VERSIONS_KEY)}


def read_items(header: Header, rows: Ints, item_column: int, details: dict[str, int]) -> list[Item]:
    grid = header.grid
    columns: dict[str, list[object]] = {}
    grid.require_values(
        across(header, rows, [item_column, *details.values(), *key_columns(header)])
    )
    if versions := key_columns(header):
        columns["version_keys"] = [
            joined_list(f"{name}: {cells[at]}" for at, name in versions.items() if cells[at])
            for cells in map(grid.row, rows.tolist())
        ]
    for detail, column in details.items():
        texts = grid.column(column, rows)
        columns[detail] = list(texts)
        if detail in _NUMBERS:
            cells = zip(rows.tolist(), texts, strict=True)
            columns[detail] = [_number(detail, text, grid.cell(row, column)) for row, text in cells]
    return [
        Item(question)._replace(**{detail: values[at] for detail, values in columns.items()})  # type: ignore[arg-type]
        for at, question in enumerate(grid.column(item_column, rows))
    ]


def _number(detail: str, text: str, where: str) -> float | None:
    if text.lower() in ("", "-", "na", "n/a", "nan") or (detail == "options" and text == "0"):
        return None
    value = grouped_number(text) if text.endswith(",000") else number(text)
    if detail == "options" and value is not None:
        value = int(value) if value % 1 == 0 and 2 <= value < 1000 else None
    if value is None or not 0 < value < 1e6:
        raise RldmError(
            f"{where}: {quoted(text)} is not {_NUMBERS[detail]}. Mend it, or leave it empty."
        )
    return value
