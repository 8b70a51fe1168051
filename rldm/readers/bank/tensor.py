"""A bank as the paper's one-hot tensor in a NumPy file: items × concepts × levels."""

import io

import numpy as np

from rldm import limits
from rldm.engine.arrays import Floats
from rldm.engine.bands import TOP_LEVEL
from rldm.errors import RldmError
from rldm.model.bank import Item, ItemBank
from rldm.model.scale import Scale

SIGNATURE = b"\x93NUMPY"


def read_tensor(name: str, content: bytes, scale: Scale) -> ItemBank:
    """The file has no names, so items are Q1, Q2, … and concepts are numbered too."""
    tensor = _loaded(name, content)
    if tensor.ndim == 3:
        if tensor.shape[2] > TOP_LEVEL + 1 or not np.isin(tensor, (0, 1)).all():
            raise RldmError(
                f"{name}: expected only 0 and 1, in items × concepts × up to {TOP_LEVEL} levels, "
                f"but got shape {tensor.shape} with values up to {tensor.max():g}."
            )
        if len(twice := np.argwhere(tensor.sum(axis=2) > 1)):
            item, concept = twice[0] + 1
            raise RldmError(f"{name}: item {item} has two levels on concept {concept}. Keep one.")
        first = 0 if tensor.shape[2] == TOP_LEVEL + 1 else 1  # seven places include level 0
        tensor = tensor @ np.arange(first, first + tensor.shape[2])
    if len(wrong := np.argwhere(~np.isin(tensor, range(len(scale.levels) + 1)))):
        item, concept = wrong[0] + 1
        raise RldmError(
            f"{name}: item {item} has no level from 0 to {len(scale.levels)} on concept {concept}."
        )
    if len(unused := np.flatnonzero(~tensor.any(axis=1))):
        raise RldmError(f"{name}: item {unused[0] + 1} has no concept. Give it a level on one.")
    items = tuple(Item(f"Q{row + 1}") for row in range(len(tensor)))
    concepts = tuple(f"Concept {column + 1}" for column in range(tensor.shape[1]))
    return ItemBank(items, concepts, tensor.astype(np.int8), scale)


def _loaded(name: str, content: bytes) -> Floats:
    stream, npy = io.BytesIO(content), np.lib.format
    try:
        old = npy.read_magic(stream) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(stream)
        if len(shape) not in (2, 3) or min(shape) < 1 or dtype.kind not in "biuf":
            raise ValueError("not a table of numbers")
        limits.require_within(shape[0], limits.in_force().items, "items", name)
        limits.require_within(
            max(shape[1:]), limits.in_force().concepts, "concepts or levels", name
        )
        return np.asarray(np.load(io.BytesIO(content), allow_pickle=False), dtype=float)
    except RldmError:
        raise
    except Exception as error:  # NumPy parses the header as Python, which can fail in any way
        raise RldmError(
            f"{name} is not a plain array of items × concepts × levels. Save numbers, not "
            "objects, with numpy.save."
        ) from error
