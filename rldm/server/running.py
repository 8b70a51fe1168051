"""One dashboard for one user, however often it is started."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rldm.errors import RldmError
from rldm.server.launch import LOOPBACK, Launch

PATIENCE = 120  # seconds, for the first one to come up


@contextmanager
def only_one(home: Path, launch: Launch) -> Iterator[Launch]:
    """Gives `launch`, to be run inside the block; or that of the one which is running already."""
    lock, note = FileLock(home / "running.lock", mode=0o600), home / "running.port"
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        other = _port_of_another(lock, note)
        if other is None:
            note.write_text(str(launch.port))
    except OSError:  # its pages will say that nothing can be saved
        other = None
    try:
        yield launch if other is None else launch._replace(port=other)
    finally:
        lock.release()


def _port_of_another(lock: FileLock, note: Path) -> int | None:
    """Once it answers. None once this process has the lock."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(Timeout):
            lock.acquire(timeout=0.3)
            return None
        with suppress(OSError, ValueError):
            socket.create_connection((LOOPBACK, port := int(note.read_text())), 1).close()
            return port
    raise RldmError(
        "Another rldm is starting, and does not answer. Close its window, and try again."
    )
