"""How a learner's own standing moves between dates.

Within the class it follows a stationary Ornstein-Uhlenbeck process: over Δ weeks it keeps the
correlation ρ = exp(−drift² Δ / 2), so that a short step has the standard deviation drift × √Δ and
the class keeps its spread. On the grid this is a birth-death chain with the same stationary
distribution. That is exact for steps far finer than the grid, reversible, and totally positive
(Karlin and McGregor, 1959), so a better answer at one date never lowers a standing at another.
"""

import numpy as np

from rldm.engine.arrays import Floats
from rldm.engine.models.standings import LEAST_CHANCE, SPACING, STANDING_PRIOR, STANDINGS


def _generator() -> Floats:
    """(standings, standings): (φ g′)′ / φ by finite volumes, where φ is the normal density."""
    density = STANDING_PRIOR.astype(float) / SPACING
    flow = np.sqrt(density[1:] * density[:-1]) / np.diff(STANDINGS)
    rates = (np.diag(flow, 1) + np.diag(flow, -1)) / STANDING_PRIOR[:, None]
    return rates - np.diag(rates.sum(axis=1))


GENERATOR = _generator()
_ROOT = np.sqrt(STANDING_PRIOR, dtype=float)
_RATES, _MODES = np.linalg.eigh(_ROOT[:, None] * GENERATOR / _ROOT)


def decay(drift: Floats, weeks: Floats) -> Floats:
    """(gaps, draws): −log ρ, from (draws,) drifts and (gaps,) weeks."""
    return weeks[:, None] * drift**2 / 2


def transitions(decays: Floats) -> Floats:
    """(..., standings, standings): P(the standing at the other date | that at this one)."""
    weighted = _MODES / _ROOT[:, None] * np.exp(decays[..., None, None] * _RATES)
    return (weighted @ (_MODES.T * _ROOT)).clip(LEAST_CHANCE, 1).astype(np.float32)
