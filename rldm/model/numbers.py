"""Numbers as people write them."""

import re

from rldm.model.text import folded

_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,3})?")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([,.' ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_FRACTIONS = {"¼": 0.25, "½": 0.5, "¾": 0.75}
_LONGEST = 40


def number(text: str) -> float | None:
    """A number with a decimal point or a decimal comma."""
    if text[-1:] in _FRACTIONS and (text[:-1].strip() or "0").isdecimal() and len(text) < 9:
        return int(text[:-1].strip() or 0) + _FRACTIONS[text[-1]]
    text = folded(text).replace("−", "-")
    is_number = len(text) < _LONGEST and _NUMBER.fullmatch(text)
    return float(text.replace(",", ".")) if is_number else None


def grouped_number(text: str) -> float | None:
    """A number with its thousands set apart: "5,302", "1.000,5" or "12 000"."""
    if len(text) >= _LONGEST or not (found := _GROUPED.fullmatch(text)):
        return None
    return float(f"{found[1].replace(found[2], '')}.{found[3] or 0}")


def rounding(text: str) -> float:
    """How far the number that `text` starts with may lie from the one that was rounded to it."""
    decimals = re.match(r"[^.,/]*[.,](\d*)", text)
    return 0.5 / 10 ** min(len(decimals[1]) if decimals else 0, 6)
