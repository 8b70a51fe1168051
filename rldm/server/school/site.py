"""One school's server: its settings, and all that it keeps in its folder."""

import json
import os
import shutil
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from rldm.errors import RldmError
from rldm.server.school.settings import Settings
from rldm.server.school.sign_ins import SignIns
from rldm.storage.library import Library
from rldm.storage.publishing import Publisher

type Action = Literal[
    "signed in", "signed out", "was refused", "opened", "published", "shared", "downloaded",
    "deleted", "was removed",
]  # fmt: skip


@dataclass(frozen=True)
class School:
    settings: Settings

    @property
    def sign_ins(self) -> SignIns:
        return SignIns(self.settings.folder / "sign-ins")

    @property
    def publisher(self) -> Publisher:
        return Publisher(self.settings.folder)

    @property
    def banks(self) -> Library:
        """Those that staff share with everyone."""
        return Library(self.settings.folder / "banks")

    def prepare(self) -> None:
        folder = self.settings.folder
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.close(self._record_file())
        except OSError as error:
            raise RldmError(
                f"rldm cannot write in the folder {folder}: {error.strerror}. Give it to the "
                "user that runs rldm, or name another."
            ) from error

    def _record_file(self) -> int:
        return os.open(
            self.settings.folder / "record.jsonl", os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600
        )

    def record(self, person: str, action: Action, what: str = "") -> None:
        """`what` must not come from a user's text, which could name a learner."""
        time = datetime.now().astimezone().isoformat(timespec="seconds")
        line = json.dumps({"time": time, "person": person, "action": action, "what": what})
        with open(self._record_file(), "wb") as file:
            file.write(f"{line}\n".encode())

    def remove(self, person: str) -> int:
        """Sign them out, and delete all that is theirs. Returns how many courses that was."""
        library = self.publisher.library_of(person)
        courses = len(library.entries())
        self.sign_ins.end_all(person)
        self.publisher.forget(person)
        if library.folder.exists():
            shutil.rmtree(library.folder)
        self.record(person, "was removed")
        return courses
