"""Writing finished files into a folder."""

import os
from collections.abc import Mapping
from pathlib import Path

from rldm.errors import RldmError


def write_files(folder: str | os.PathLike[str], files: Mapping[str, bytes]) -> list[Path]:
    """Callers make every file first, so that bad input writes nothing."""
    paths = [Path(folder, name) for name in files]
    for path, content in zip(paths, files.values(), strict=True):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            raise RldmError(
                f"{path} cannot be written ({error.strerror}). Close it if it is open, or choose "
                "another place."
            ) from error
    return paths
