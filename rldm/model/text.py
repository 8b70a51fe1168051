"""Comparing text as people type it."""

import hashlib
import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np

_TAG = re.compile(r"</?(?:p|br|div|span|b|i|u|em|strong|sub|sup|ul|ol|li|img)\b[^<>]*>", re.I)
_NOT_A_LETTER = re.compile(r"[\s!-/:-@\[-`{-~‘’“”–—º°]+")
_TYPOGRAPHY = str.maketrans("‘’“”–—−×", "''\"\"---x", " *")


def plain_width(text: str) -> str:
    """With full-width forms, ligatures and the like as ordinary characters."""
    return unicodedata.normalize("NFKC", text)


def folded(text: str) -> str:
    """Without letter case, typographic variants or uneven spaces."""
    if text.isalnum() and text.isascii():
        return text.lower()
    return " ".join(plain_width(text).casefold().split())


def as_label(text: str) -> str:
    """As `folded`, and without a last full stop: one for each school, group or domain."""
    return folded(text).removesuffix(".")


def bare(text: str) -> str:
    """As `folded`, and without spaces or punctuation: "Student_ID" is "studentid"."""
    if text.isalnum() and text.isascii():
        return text.lower()
    return _NOT_A_LETTER.sub("", folded(text))


def plain_text(text: str) -> str:
    """A question's wording without the HTML that some tools wrap it in."""
    return " ".join(html.unescape(_TAG.sub(" ", text)).split())


def wording(text: str) -> str:
    """To compare questions by. Signs stay, as "1/2 + 1/3" and "1/2 - 1/3" are two questions."""
    return folded(plain_text(text)).translate(_TYPOGRAPHY).rstrip(".?!:")


def quoted(text: str) -> str:
    """A user's text for a message, on one line and cut short."""
    text = " ".join(text.split())
    return f'"{text if len(text) <= 60 else text[:57] + "..."}"'


def repeated(things: Iterable[str]) -> list[str]:
    return [thing for thing, count in Counter(things).items() if count > 1]


def digest(*parts: object) -> str:
    """A fingerprint of the whole content of arrays and plain values."""
    fingerprint = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            fingerprint.update(f"{part.dtype}{part.shape}".encode())
            fingerprint.update(part.tobytes())
        elif isinstance(part, bytes):
            fingerprint.update(part)
        else:
            fingerprint.update(ascii(part).encode())
    return fingerprint.hexdigest()
