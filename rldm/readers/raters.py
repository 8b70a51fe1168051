"""Which columns of a sheet of ratings are raters, and which were worked out from them."""

import re

import numpy as np

from rldm.engine.arrays import Floats, Ints
from rldm.model.numbers import number
from rldm.model.scale import Scale
from rldm.readers.bank.level_names import NOT_A_LEVEL, level_of, near_a_level, scale_of
from rldm.readers.files.grid import Header

_NO_RATERS = {
    "note", "notes", "comment", "comments", "row", "agreed", "agreedlevel", "agreement", "agree",
    "final", "finallevel", "consensus", "decision", "resolved", "adjudicated", "difference", "diff",
    "match", "mean", "average", "median", "mode",
}  # fmt: skip
_SETTLED = re.compile(r"\b(?:agreed|final|[ck]onsens\w*|resolved|adjudicated|chapter)\b", re.I)
UNANIMOUS = 30  # rows in which no rater would follow the others every time


def rater_columns(header: Header, rows: Ints, columns: list[int], scale: Scale | None) -> list[int]:
    """Among the `columns` that name no item or concept."""
    raters: dict[int, Floats] = {}
    for at in columns:
        texts = header.grid.column(at, rows)
        words = set(texts) - {""}
        own = scale or scale_of(words)
        if not header.names[at] or header.names[at] in _NO_RATERS:
            continue
        if len(header.headings[at].split()) < 3 and _SETTLED.search(header.headings[at]):
            continue
        near = {word: near_a_level(word, own) for word in words}
        if 2 * sum(near[text] for text in texts if text) <= sum(map(bool, texts)):
            continue
        value = {word: _value(word, own) for word in words}
        values = np.array([value.get(text) for text in texts], dtype=float)
        if len(raters) < 2 or not _follows(values, np.array([*raters.values()])):
            raters[at] = values
    return list(raters)


def _value(word: str, scale: Scale) -> float | None:
    level = level_of(word, scale)
    return number(word) if level == NOT_A_LEVEL else level


def _follows(own: Floats, others: Floats) -> bool:
    """Whether a column is the (raters, rows) `others`' gap, mean, match or settled level."""
    complete = ~np.isnan(others).any(axis=0)
    own, others = own[complete], others[:, complete]
    gap, filled = np.ptp(others, axis=0), ~np.isnan(own)
    if len(own) < 3 or not gap.any():
        return False
    if (
        np.array_equal(filled, gap > 0) and (gap == 0).sum() > 2
    ):  # only the differences were settled
        return True
    sums = gap, others[0] - others[1], others[1] - others[0], gap == 0, gap > 0
    if any(np.array_equal(own, each) for each in sums) and not np.array_equal(own, others[0]):
        return True
    if (own[filled] % 1).any() and np.allclose(own, others.mean(axis=0), atol=0.051):
        return True
    within = (others.min(axis=0) <= own) & (own <= others.max(axis=0))
    return bool(within.all() and (gap == 0).sum() >= UNANIMOUS)
