"""FormScanner: a plain table, whose headings carry their group: "[group] Q01" or "group.Q01"."""

from collections import defaultdict

import numpy as np

from rldm.model.text import bare
from rldm.readers.files.grid import Grid, across

_HEADING = (
    r"\[(?P<bracketed>[^\]]+)\]\s*(?P<own>.+)|(?P<dotted>[^\W\d][\w -]+)\.(?P<rest>[^\W\d].*)"
)
_ID_WORDS = "id", "student", "number", "code", "matric"


def without_groups(grid: Grid) -> Grid:
    """With the questions' own headings, and the bubbled digits of an id joined in one column."""
    header = next(grid.headers(), None)
    found = header.matching(_HEADING) if header else []
    if not header or len(found) < max(3, len(header.headings) - 1):
        return grid
    groups, rows = defaultdict(list), header.body
    texts = dict(enumerate(header.headings))
    for column, match in found:
        groups[bare(match["bracketed"] or match["dotted"])].append(column)
        texts[column] = match["own"] or match["rest"]
    if len(groups) > len(found) / 2 + 1:  # such as R's Last.Name and First.Name
        return grid
    asks_who = [
        name for name in groups if "question" not in name and any(map(name.count, _ID_WORDS))
    ]
    for name in asks_who:
        texts |= dict.fromkeys(groups[name], "")
    if asks_who:
        first, *rest = max((groups[name] for name in asks_who), key=len)
        digits = grid.words[grid.codes[rows][:, [first, *rest]]]
        emptied = across(header, rows, [at for name in asks_who for at in groups[name]]).ravel()
        grid = grid.with_cells(emptied, [""] * len(emptied))
        ids = ("".join(own) if all(own) else "" for own in digits)
        grid, texts[first] = grid.with_cells(rows * grid.width + first, ids), "Student ID"
        texts[0] = texts[0] if found[0][0] == 0 else "Row"  # the scanned image's name
    return grid.with_cells(header.row * grid.width + np.array([*texts]), texts.values())
