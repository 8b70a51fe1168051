"""The correction for making many tests."""

import numpy as np

from rldm.engine.arrays import Floats


def benjamini_hochberg(p: Floats) -> Floats:
    """Adjusted p-values, over the values that are not NaN."""
    order = np.argsort(p, axis=None)[: np.count_nonzero(~np.isnan(p))][::-1]
    scaled = p.ravel()[order] * len(order) / np.arange(len(order), 0, -1)
    found = np.full(p.size, np.nan)
    found[order] = np.minimum.accumulate(scaled).clip(0, 1)
    return found.reshape(p.shape)
