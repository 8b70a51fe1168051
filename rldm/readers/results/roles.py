"""Knowing a column of addresses, times, names or classes by its cells, in any language."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from rldm.engine.arrays import Ints
from rldm.model.text import folded
from rldm.readers import headings
from rldm.readers.files.grid import TIME, Header
from rldm.readers.results.addresses import has_address

SAMPLE = 200  # rows
MOST = 0.8  # of a column's cells


def _says(words: str) -> Callable[[str], re.Match[str] | None]:
    return re.compile(words).search


_NAME = _says(
    r"name|\bnom\b|\bnome\b|nombre|naam|navn|namn|nimi|imię|jméno|имя|姓名|名前|氏名|이름|اسم"
)
_FIRST = _says(r"first|given|forename|vorname|prénom")
_LAST = _says(r"last|surname|family|nachname")
_CLASS = _says(r"\b(?:class|period|section|homeroom|group|klasse|classe|clase|turma|klas)\b")


def is_personal(texts: Sequence[str], words: int = 1) -> bool:
    """Whether these could be people's names, of at least this many words."""
    filled = list(filter(None, texts))
    if len(filled) < len(texts) / 2 or len(set(filled)) <= 0.6 * len(filled):
        return False

    def is_name(text: str) -> bool:
        letters = (unicodedata.category(each)[0] in "LM" or each in " '’-.,()" for each in text)
        is_caseless = text.lower() == text.upper()
        return all(letters) and len(text) > 1 and (is_caseless or words <= len(text.split()) < 6)

    capitalised = sum(not text[0].islower() for text in filled) >= len(filled) / 2
    return sum(map(is_name, filled)) >= MOST * len(filled) and (capitalised or words == 1)


def _mostly(texts: Sequence[str], test: Callable[[str], object]) -> bool:
    filled = list(filter(None, texts))
    return bool(filled) and sum(bool(test(text)) for text in filled) >= MOST * len(filled)


def with_roles(
    header: Header,
    rows: Ints,
    columns: Iterable[int],
    sure: bool = False,
    people: int | None = None,
) -> Header:
    """With those `columns` that are about learners renamed for what they hold.

    `sure` says that none of them is a question, so that single words may be taken for names.
    Names and classes are looked for only before the column `people`, if that is given.
    """
    cells = {at: header.grid.column(at, rows[:SAMPLE]) for at in range(len(header.names))}
    have = {header.names[at] for at, texts in cells.items() if any(texts)}
    unknown = [at for at in columns if header.names[at] not in headings.NOT_QUESTIONS]
    roles = {at: "timestamp" for at in unknown if _mostly(cells[at], TIME.search)}
    roles |= {at: "email" for at in unknown if _mostly(cells[at], has_address)}
    wording = {
        at: folded(header.headings[at])
        for at in unknown
        if at not in roles and at < (people or at + 1)
    }
    if have.isdisjoint(headings.ANY_NAME):
        roles |= _names(wording, cells, sure)
    if have.isdisjoint(headings.CLASSES):
        asks = (
            at
            for at, text in wording.items()
            if _CLASS(text) and (sure or len(text.split()) < 4 or "you" in text)
        )
        roles |= {at: "class" for at in asks if max(map(len, cells[at]), default=0) < 30}
    return header.renamed(roles)


def _names(wording: dict[int, str], cells: dict[int, list[str]], sure: bool) -> dict[int, str]:
    personal = [at for at in wording if is_personal(cells[at])]
    asking = [at for at in personal if _NAME(wording[at])]
    first, last = ([at for at in asking if says(wording[at])] for says in (_FIRST, _LAST))
    if first and last and first[0] != last[0]:
        return {first[0]: "firstname", last[0]: "lastname"}
    whole = [at for at in personal if is_personal(cells[at], words=2) and len(cells[at]) > 1]
    unasked = [at for at in personal if sure or not wording[at].endswith("?")]
    if (
        len(unasked) > 1
        and len(cells[unasked[0]]) > 3
        and unasked[1] == unasked[0] + 1
        and unasked[0] not in whole
    ):
        return {unasked[0]: "firstname", unasked[1]: "lastname"}
    return dict.fromkeys((asking or whole or personal * sure)[:1], "name")
