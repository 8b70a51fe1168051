"""Slip and guess in the paper's sense, as a ladder implies them.

The guess is P(right | some need's threshold is not passed), and 1 − slip is P(right | all are).
Given the factor an item's needs are independent, so both are sums over the grids.
"""

import numpy as np

from rldm.engine.arrays import Floats
from rldm.engine.models.ladder import LEAST_WIDTH, Ladder
from rldm.engine.models.standings import FACTOR_PRIOR
from rldm.engine.records import Rates

LEAST_SHARE = 1e-4


def rates_by_draw(ladder: Ladder) -> Rates:
    """Of (items, draws) arrays."""
    needs, step = ladder.needs, ladder.step
    reached = ladder.reached[needs.concept, :, needs.level - 1]

    def share(passing: Floats) -> Floats:
        given_factor = (passing.swapaxes(0, 1) @ ladder.given_factor).swapaxes(0, 1)
        return np.exp(needs.sum_by_item(np.log(given_factor)), dtype=float) @ FACTOR_PRIOR

    # The part of the width that only the grid adds blurs step and threshold as one.
    together = ((LEAST_WIDTH / np.maximum(ladder.width, LEAST_WIDTH)) ** 2)[:, None]
    both = share(together * np.minimum(reached, step) + (1 - together) * reached * step)
    masters = share(reached)
    among_others = (share(step) - both) / np.maximum(1 - masters, LEAST_SHARE)
    passed = np.stack([among_others, both / np.maximum(masters, 1e-300)], axis=2).clip(0, 1)
    return Rates(*np.moveaxis(ladder.between(passed), 2, 0).clip(LEAST_SHARE, 1 - LEAST_SHARE))


def mean_rates(ladder: Ladder) -> Rates:
    if ladder.is_sharp:
        return Rates(ladder.floor[:, 0], ladder.ceiling[:, 0])
    return Rates(*np.mean(rates_by_draw(ladder), axis=2, dtype=float))
