"""A school server's settings file."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from rldm.errors import RldmError
from rldm.model.text import quoted
from rldm.words import listed

SECRET = "RLDM_CLIENT_SECRET"
OWN_HOSTS = "localhost", "127.0.0.1", "::1"
_ADDRESS = re.compile(
    r"([a-z0-9.!#$%&'*+=?^_`{|}~-]*)@[a-z0-9-]+(?:\.[a-z0-9-]+)+", re.ASCII | re.I
)
_KEYS = {"address", "folder", "staff", "allow", "deny", "sign_in"}
_SIGN_IN_KEYS = {"metadata_url", "client_id", "client_secret"}


def as_address(text: object) -> str | None:
    """In lower case, if it is a whole e-mail address in ASCII."""
    found = _ADDRESS.fullmatch(text.strip()) if isinstance(text, str) else None
    return found[0].lower() if found and found[1] else None


@dataclass(frozen=True)
class Settings:
    address: str  # an origin, as a browser spells it
    folder: Path
    staff: frozenset[str]
    allow: frozenset[str]  # addresses, and domains as "@school.example"
    deny: frozenset[str]
    metadata_url: str
    client_id: str
    client_secret: str = field(repr=False)

    @property
    def is_secure(self) -> bool:
        return self.address.startswith("https:")

    def admits(self, person: str) -> bool:
        names = {person, "@" + person.rpartition("@")[2]}
        return names.isdisjoint(self.deny) and not names.isdisjoint(self.allow | self.staff)


def read_settings(path: Path, needs_secret: bool = True) -> Settings:
    try:
        return _parsed(tomllib.loads(path.read_text(encoding="utf-8-sig")), path, needs_secret)
    except OSError as error:
        raise RldmError(f"{path} cannot be read: {error.strerror}.") from error
    except ValueError as error:  # ours, and those of TOML and UTF-8
        raise RldmError(f"{path}: {error}") from error


def _parsed(given: dict[str, Any], path: Path, needs_secret: bool) -> Settings:
    if not isinstance(sign_in := given.get("sign_in"), dict):
        raise RldmError("it needs a section [sign_in], with metadata_url and client_id.")
    for table, known, place in (given, _KEYS, "above"), (sign_in, _SIGN_IN_KEYS, "under"):
        if unknown := sorted(table.keys() - known):
            raise RldmError(
                f"{quoted(unknown[0])} is no setting here. Those {place} [sign_in] are "
                f"{listed(sorted(known - {'sign_in'}))}."
            )
    secret = os.environ.get(SECRET) or sign_in.get("client_secret", "")
    if needs_secret and not (secret and isinstance(secret, str)):
        raise RldmError(f"give client_secret under [sign_in], or set {SECRET}.")
    settings = Settings(
        _origin(_url(given, "address")),
        (path.parent / Path(_text(given, "folder")).expanduser()).resolve(),
        _people(given, "staff", domains=False),
        _people(given, "allow"),
        _people(given, "deny"),
        _url(sign_in, "metadata_url"),
        _text(sign_in, "client_id"),
        secret,
    )
    if not settings.allow | settings.staff:
        raise RldmError('nobody could sign in. Give allow = ["@school.example"], or addresses.')
    return settings


def _text(table: dict[str, Any], key: str) -> str:
    if not (isinstance(text := table.get(key), str) and text.strip()):
        raise RldmError(f'it needs {key} = "…".')
    return text.strip()


def _url(table: dict[str, Any], key: str) -> str:
    url = urlsplit(text := _text(table, key))
    is_own = url.scheme == "http" and url.hostname in OWN_HOSTS
    if not (url.hostname and (url.scheme == "https" or is_own)):
        raise RldmError(
            f"{key} must start with https://, unless it is localhost; not {quoted(text)}."
        )
    return text


def _origin(address: str) -> str:
    url = urlsplit(address.lower())
    if url.path.strip("/") or url.query or url.fragment or url.username:
        raise RldmError(
            f"address takes a host name of its own, with no path; not {quoted(address)}."
        )
    is_usual = url.port == {"https": 443, "http": 80}[url.scheme]
    return f"{url.scheme}://{url.netloc.rpartition(':')[0] if is_usual else url.netloc}"


def _people(table: dict[str, Any], key: str, domains: bool = True) -> frozenset[str]:
    if not isinstance(people := table.get(key, []), list):
        raise RldmError(f'{key} is a list, as in ["ann@school.example"].')
    for each in people:
        if not (as_address(each) or (domains and _ADDRESS.fullmatch(str(each).strip()))):
            kinds = 'an address, or a domain as in "@school.example"' if domains else "an address"
            raise RldmError(f"{quoted(str(each))} in {key} is not {kinds}.")
    return frozenset(each.strip().lower() for each in people)
