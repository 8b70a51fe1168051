"""Comparing an answer with its key."""

import re

from rldm.model.text import folded

_LETTERS = re.compile(r"\(?[a-h][.)]?(?:[\s,;|/+&]*[a-h]){0,7}")
_LABELLED = re.compile(r"\(?([a-h])[.):]\s+\S.*")
_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,3})?")
_FRACTIONS = {"¼": 0.25, "½": 0.5, "¾": 0.75}
_TRUTH = {"t": "true", "f": "false"}


def number(text: str) -> float | None:
    """A number with a decimal point or a decimal comma."""
    if text[-1:] in _FRACTIONS and (text[:-1].strip() or "0").isdecimal() and len(text) < 9:
        return int(text[:-1].strip() or 0) + _FRACTIONS[text[-1]]
    text = folded(text).replace("−", "-")
    return float(text.replace(",", ".")) if len(text) < 40 and _NUMBER.fullmatch(text) else None


def letters(text: str) -> frozenset[str] | None:
    """The options chosen in "B", "ac", "A, C" or "b) seven"; None for an answer in words."""
    text = text.removesuffix(".")
    plain = folded(text)
    if labelled := _LABELLED.fullmatch(plain):
        return frozenset(labelled[1])
    chosen = re.findall("[a-h]", plain)
    # "bad" and "face" are words: letters run together stand in order, or in capitals.
    is_word = plain.isalpha() and chosen != sorted(chosen) and not text.isupper()
    if _LETTERS.fullmatch(plain) and len(set(chosen)) == len(chosen) and not is_word:
        return frozenset(chosen)
    return None


def is_truth(text: str) -> bool:
    return folded(text) in (*_TRUTH, *_TRUTH.values())


def _parts(text: str) -> frozenset[str | float]:
    parts = (part.strip().removesuffix(".") for part in folded(text).split(";"))
    return frozenset(
        _TRUTH.get(part, part) if (value := number(part)) is None else value
        for part in parts
        if part
    )


def is_right(answer: str, key: str) -> bool:
    """Whether `answer` is the `key`. Several choices may come in any order; all are needed."""
    wanted = letters(key)
    if wanted is not None and wanted == letters(answer):
        return True
    parts = _parts(key)
    return parts == _parts(answer) or (len(parts) > 1 and parts == _parts(answer.replace(",", ";")))


def differ(one: str, other: str) -> bool:
    """Whether two keys surely disagree. A letter and an answer in words cannot be compared."""
    comparable = bool(one and other) and (letters(one) is None) == (letters(other) is None)
    return comparable and not is_right(one, other)
