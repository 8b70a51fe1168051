"""Opening a zip archive without trusting what it says of its size."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rldm import limits
from rldm.errors import RldmError

SIGNATURE = b"PK\x03\x04"
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError


@contextmanager
def opened(name: str, content: bytes | Path, advice: str) -> Iterator[zipfile.ZipFile]:
    """The archive. A member that holds more than it declares fails its checksum when read."""
    try:
        with zipfile.ZipFile(
            content if isinstance(content, Path) else io.BytesIO(content)
        ) as archive:
            members = archive.infolist()
            unpacked = sum(member.file_size for member in members) / 1e6
            limits.require_within(
                unpacked, limits.in_force().unpacked_megabytes, "megabytes unpacked", name
            )
            if any(member.compress_type > zipfile.ZIP_DEFLATED for member in members):
                raise NotImplementedError("compression that cannot be read in bounded steps")
            yield archive
    except RldmError:
        raise
    except (*_DAMAGE, ValueError, LookupError, TypeError) as error:
        raise RldmError(f"{name} is damaged, and cannot be opened. {advice}") from error


def member(archive: zipfile.ZipFile, name: str) -> bytes:
    """A member's bytes. Asking for one past its size bounds the memory, and checks the sum."""
    with archive.open(name) as stream:
        return stream.read(archive.getinfo(name).file_size + 1)
