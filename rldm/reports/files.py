"""Naming files, and packing them into a zip."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Mapping

_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # by Windows


def file_names(labels: Iterable[str]) -> list[str]:
    """Names that are safe on any system, and distinct even where letter case is ignored."""
    names, taken = [], set()
    for label in labels:
        kept = (
            each if unicodedata.category(each)[0] in "LMN" or each in "-_()" else " "
            for each in label
        )
        stem = " ".join("".join(kept).split()).strip("-")[:60].strip() or "unnamed"
        name = stem = f"{stem}_" if _RESERVED.fullmatch(stem) else stem
        number = 1
        while (key := unicodedata.normalize("NFC", name).casefold()) in taken:
            number += 1
            name = f"{stem} {number}"
        taken.add(key)
        names.append(name)
    return names


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
