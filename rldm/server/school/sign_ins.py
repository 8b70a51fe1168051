"""Who is signed in. It is kept on the disk, so that signing out outlasts a restart."""

import hashlib
import json
import secrets
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rldm.output import write_durably

SCHOOL_DAY = 12 * 3600  # seconds


class SignIn(NamedTuple):
    name: str  # a hash of the cookie, so that a backup holds none
    person: str


@dataclass(frozen=True)
class SignIns:
    folder: Path

    def begin(self, person: str) -> str:
        """Returns the cookie."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in self.folder.iterdir():
            if self.named(path.name) is None:
                self.end(path.name)
        cookie = secrets.token_urlsafe(32)
        content = json.dumps({"person": person, "until": time.time() + SCHOOL_DAY})
        write_durably(self.folder / _name(cookie), content.encode(), 0o600)
        return cookie

    def of(self, cookie: str) -> SignIn | None:
        return self.named(_name(cookie))

    def named(self, name: str) -> SignIn | None:
        try:
            saved = json.loads((self.folder / name).read_bytes())
        except OSError, ValueError:
            return None
        return SignIn(name, saved["person"]) if time.time() < saved["until"] else None

    def end(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)

    def end_all(self, person: str) -> None:
        for path in self.folder.glob("*"):
            if (own := self.named(path.name)) and own.person == person:
                self.end(own.name)


def _name(cookie: str) -> str:
    return hashlib.sha256(cookie.encode()).hexdigest()
