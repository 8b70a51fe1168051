"""Keeping a saved course's fit beside it, so that it reopens at once. Losing one loses nothing."""

import io
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from rldm.engine.ladder_fit import LadderFit
from rldm.engine.restoring import Arrays, as_arrays
from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.model.diagnosing import diagnose
from rldm.model.diagnosis import Diagnosis
from rldm.model.text import digest
from rldm.progress import Progress, silent
from rldm.storage.library import Library


@cache
def _code() -> bytes:
    """A fingerprint of all that scores and fits. Another rldm's fit could give other levels."""
    folders = (Path(str(files(f"rldm.{name}"))) for name in ("engine", "model"))
    paths = sorted(path for folder in folders for path in folder.rglob("*.py"))
    return digest(*map(Path.read_bytes, paths)).encode()


def _arrays(content: bytes) -> Arrays | None:
    if content.startswith(_code()):
        with suppress(BadZipFile, ValueError, EOFError):
            return dict(np.load(io.BytesIO(content.removeprefix(_code()))))
    return None


def diagnose_saved(
    library: Library, name: str, revision: str, course: Course, progress: Progress = silent
) -> Diagnosis:
    """`course` is that revision of the file `name`."""
    diagnosis = diagnose(course, progress, kept := _arrays(library.fit_of(name, course)))
    if kept is None and isinstance(diagnosis.fit, LadderFit):
        np.savez(content := io.BytesIO(), allow_pickle=False, **as_arrays(diagnosis.fit))
        with suppress(RldmError):
            library.keep_fit(name, revision, course, _code() + content.getvalue())
    return diagnosis
