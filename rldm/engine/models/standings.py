"""The grids on which standings and the common factor lie."""

import numpy as np
from scipy.special import softmax

# The grid of standings is densest where most learners are.
_EVEN = np.linspace(-1, 1, 32)
STANDINGS = (2.6 * _EVEN + 1.5 * _EVEN**3).astype(np.float32)
SPACING = np.gradient(STANDINGS)
STANDING_PRIOR = softmax(np.log(SPACING) - STANDINGS**2 / 2)
FACTORS = np.linspace(-3.6, 3.6, 16, dtype=np.float32)
FACTOR_PRIOR = softmax(-(FACTORS**2) / 2)
LEAST_CHANCE = 1e-10  # keeps single-precision products clear of subnormal numbers, which are slow
