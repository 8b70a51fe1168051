"""The languages of learners' reports. Each is a gettext catalogue, with the English as its ids."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from string import Formatter

from rldm import folders
from rldm.errors import RldmError

ENGLISH = "en"
_ALSO = {"mandarin": "zh", "castellano": "es", "espanol": "es", "francais": "fr", "portugues": "pt"}
_OWN = Path(__file__).parent / "locales"


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    catalogue: NullTranslations
    direction: str = "ltr"


_ENGLISH = Language(ENGLISH, NullTranslations())
_SPOKEN = ContextVar("language", default=_ENGLISH)


def spoken() -> Language:
    return _SPOKEN.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """`say` uses this language until the block ends, in this thread alone."""
    token = _SPOKEN.set(language)
    try:
        yield
    finally:
        _SPOKEN.reset(token)


def _files() -> dict[str, list[Path]]:
    """By language, the most general first: rldm's own, the school's, and a region's."""
    found: dict[str, list[Path]] = {ENGLISH: []}
    for folder in _OWN, folders.home() / "languages":
        for path in sorted(folder.glob("*.po"), key=lambda each: each.stem):
            code = path.stem.replace("-", "_")
            if folder is _OWN or _is_code(code):
                found.setdefault(code, [*found.get(code.partition("_")[0], [])]).append(path)
    return found


def _is_code(name: str) -> bool:
    from babel import localedata  # slow to load, and English does not need it

    return localedata.exists(name)


def available() -> dict[str, str]:
    """Each language's code, with its English name."""
    return {code: _names(code)[0] for code in _files()}


@lru_cache
def _names(code: str) -> tuple[str, str]:
    """In English, and in itself."""
    from babel import Locale

    locale = Locale.parse(code)
    return locale.english_name or code, locale.display_name or code


def code_of(name: str) -> str | None:
    """From a code such as "pt-BR", or a language's name in English or in itself."""
    codes, wanted = _files(), name.strip().casefold().replace("-", "_")
    for own in _ALSO.get(wanted, wanted), re.split("[_ (]", wanted)[0]:
        for code in codes:
            if own in (each.casefold() for each in (code, *_names(code))):
                return code
    return None


def language(name: str) -> Language:
    if name == ENGLISH:
        return _ENGLISH
    if (code := code_of(name)) is None:
        raise RldmError(f'There are no reports in "{name}". Use one of {", ".join(_files())}.')
    return (
        _ENGLISH
        if code == ENGLISH
        else _loaded(code, *(path.read_bytes() for path in _files()[code]))
    )


@lru_cache(maxsize=32)
def _loaded(code: str, *contents: bytes) -> Language:
    """What a school's catalogue leaves out comes from rldm's own, and else stays in English."""
    from babel import Locale
    from babel.messages import mofile, pofile

    catalogue = NullTranslations()
    for content in reversed(contents):
        try:
            messages = pofile.read_po(
                io.StringIO(content.decode("utf-8-sig")), code, abort_invalid=True
            )
            for each in messages:
                _require_fields(each.id, each.string or "")
        except (ValueError, pofile.PoFileError) as error:
            raise RldmError(f"The catalogue {code}.po cannot be used: {error}") from error
        mofile.write_mo(compiled := io.BytesIO(), messages)
        catalogue.add_fallback(GNUTranslations(io.BytesIO(compiled.getvalue())))
    return Language(code, catalogue, Locale.parse(code).text_direction)


def _require_fields(english: str | Sequence[str], translated: str | Sequence[str]) -> None:
    def fields(texts: str | Sequence[str]) -> set[object]:
        parts = Formatter().parse(texts if isinstance(texts, str) else " ".join(texts))
        return {(name, form) for _, name, form, _ in parts if name is not None}

    if english and not fields(translated) <= fields(english):
        raise ValueError(f"{translated!r} has a field in braces that its English lacks.")
