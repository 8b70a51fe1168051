"""Writing files: whole or not at all, and never over one that rldm read or did not write."""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rldm.errors import RldmError
from rldm.words import listed

RECORD = ".rldm-written"  # in an output folder: what rldm wrote there
READERS = 3  # seconds to wait for them


class Origin(NamedTuple):
    """Where a set of files comes from."""

    command: str
    responses: str = ""  # a fingerprint of the results that they describe, if any
    settings: str = ""  # and of whatever else makes them what they are

    def outdates(self, old: Origin) -> bool:
        """Whether files from `old` would pass for part of this set."""
        other_results = bool(self.responses and old.responses) and self.responses != old.responses
        return other_results or (self.command == old.command and self.settings != old.settings)


class _Entry(NamedTuple):
    origin: Origin
    checksums: list[str]  # several, while the file is being replaced


def patiently[**Given, Value](change: Callable[Given, Value]) -> Callable[Given, Value]:
    """Windows refuses to replace or delete a file while a reader or a virus scanner has it open."""
    if os.name != "nt":
        return change
    from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random

    refused, pause = retry_if_exception_type(PermissionError), wait_random(0, 0.05)
    return retry(retry=refused, stop=stop_after_delay(READERS), wait=pause, reraise=True)(change)


def write_durably(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Make a new file, and return once the disk has it."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_file(path: Path, content: bytes, inputs: Collection[Path] = ()) -> None:
    """Write a file that the user named."""
    _require_not_read([path], inputs)
    _replace({path: content})


def write_folder(
    folder: Path, files: Mapping[str, bytes], origin: Origin, inputs: Collection[Path] = ()
) -> None:
    """Write `files`, and remove those of earlier runs that they outdate.

    Callers make every file first, so that bad input writes nothing.
    """
    _require_not_read((folder / name for name in files), inputs)
    record = _read_record(folder)
    outdated = [
        name
        for name, entry in record.items()
        if name not in files
        and origin.outdates(entry.origin)
        and not _is_among(folder / name, inputs)
    ]
    new = {name: _Entry(origin, [_checksum(content)]) for name, content in files.items()}
    both = record | {
        name: _Entry(origin, entry.checksums + (record[name].checksums if name in record else []))
        for name, entry in new.items()
    }
    _require_own(folder, {name: both[name] for name in (*files, *outdated)})
    # The record goes first, so that it covers every file whenever the work is cut short.
    _replace({folder / RECORD: _as_json(both)} | {folder / name: files[name] for name in files})
    for name in outdated:
        _remove(folder, folder / name)
    kept = {name: entry for name, entry in record.items() if name not in outdated}
    _replace({folder / RECORD: _as_json(kept | new)})


def written_in(folder: Path) -> set[str]:
    return set(_read_record(folder))


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_among(path: Path, inputs: Iterable[Path]) -> bool:
    return path.exists() and any(each.exists() and path.samefile(each) for each in inputs)


def _require_not_read(paths: Iterable[Path], inputs: Collection[Path]) -> None:
    if clash := next((path for path in paths if _is_among(path, inputs)), None):
        raise RldmError(
            f"Writing {clash} would replace a file that was read. Choose another place."
        )


def _require_own(folder: Path, entries: Mapping[str, _Entry]) -> None:
    def is_foreign(name: str) -> bool:
        try:
            return _checksum((folder / name).read_bytes()) not in entries[name].checksums
        except FileNotFoundError, NotADirectoryError:
            return False
        except OSError as error:
            raise _unwritable(folder / name, error) from error

    if foreign := list(filter(is_foreign, entries)):
        raise RldmError(
            f"{folder} holds {listed(foreign, 5)}, which rldm did not write or which has been "
            "changed since, and which these results would replace. Move it away, or choose "
            "another folder."
        )


def _read_record(folder: Path) -> dict[str, _Entry]:
    """Of the files that are still there. A record that cannot be read vouches for nothing."""
    try:
        saved = json.loads((folder / RECORD).read_bytes())
        return {
            name: _Entry(Origin(*origin), list(checksums))
            for name, (origin, checksums) in saved.items()
            if (folder / name).is_file()
            and (folder / name).resolve().is_relative_to(folder.resolve())
        }
    except OSError, ValueError, TypeError, AttributeError:
        return {}


def _as_json(record: Mapping[str, _Entry]) -> bytes:
    return json.dumps(record).encode()


def _replace(files: Mapping[Path, bytes]) -> None:
    """Every file is written beside its place before the first takes it."""
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for path, content in files.items():
            if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
                path.write_bytes(content)
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            target = path.resolve()
            drafts[target] = target.with_name(f".rldm-{secrets.token_hex(8)}.tmp")
            write_durably(drafts[target], content)
            if target.exists():
                shutil.copymode(target, drafts[target])
        for path, draft in drafts.items():
            patiently(draft.replace)(path)
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _remove(folder: Path, path: Path) -> None:
    """With the folders that it leaves empty, which may be named after a class."""
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from error
    with suppress(OSError):
        for parent in path.relative_to(folder).parents[:-1]:
            (folder / parent).rmdir()


def _unwritable(path: Path, error: OSError) -> RldmError:
    return RldmError(
        f"{path} cannot be written ({error.strerror}). Close it if it is open, or choose another "
        "place."
    )
