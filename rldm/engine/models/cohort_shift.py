"""A calibrated ladder, for a class that is unlike the group that calibrated it.

On the calibration's scale the class's standings on concept k have the mean `shift_k` and one
spread. Standardising them moves every position and threshold alike, so the items and the meaning
of the levels stay as calibrated. The coordinates are the shifts, the log spread and the log slope.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import block_diag

from rldm.engine.arrays import Floats
from rldm.engine.models import ladder_prior as priors
from rldm.engine.models.block_diagonal import BlockDiagonal
from rldm.engine.models.ladder import LEAST_WIDTH, MOST_LOADING, Ladder, Scores
from rldm.engine.models.needs import Needs, membership, sum_by
from rldm.engine.models.parameterisation import Calibrated

LOG_SPREAD_SD = 0.25


@dataclass(frozen=True, eq=False)
class CohortShift:
    known: Ladder

    @property
    def needs(self) -> Needs:
        return self.known.needs

    @cached_property
    def start(self) -> Floats:
        share = np.clip(self.known.loading.mean() / MOST_LOADING, 0.1, 0.97)
        return np.append(
            np.zeros(len(self.known.threshold) + 1), np.log(share**2 / (1 - share**2)) / 2
        )

    @cached_property
    def _precision(self) -> Floats:
        shifts = priors.COHORT_SHIFT**2 + priors.CONCEPT_SHIFT**2 * np.eye(
            len(self.known.threshold)
        )
        rest = np.diag([LOG_SPREAD_SD**2, priors.LOG_SLOPE.sd**2])
        return np.linalg.inv(block_diag(shifts, rest))

    def log_density(self, x: Floats) -> tuple[float, Floats]:
        deviation = x.mean(axis=1) - self.start
        gradient = -self._precision @ deviation
        return float(deviation @ gradient / 2), gradient

    def precision(self, x: Floats) -> BlockDiagonal:
        return BlockDiagonal([self._precision])

    def ladder(self, x: Floats) -> Ladder:
        *shift, log_spread, log_slope = x
        known, shifts = Calibrated(self.known).ladder(x), np.array(shift)
        spread = np.exp(log_spread)
        return replace(
            known,
            position=(known.position - shifts[self.needs.concept]) / spread,
            position_sd=known.position_sd / spread,
            threshold=(known.threshold - shifts[:, None]) / spread,
            threshold_sd=known.threshold_sd / spread,
            width=np.maximum(known.width / spread, LEAST_WIDTH),
            offset_scale=known.offset_scale / spread,
            loading=priors.loading_of(log_slope),
        )

    summarised = ladder

    def chain(self, x: Floats, ladder: Ladder, scores: Scores) -> Floats:
        *_, log_spread, _ = x
        by_concept = sum_by(membership(self.needs.concept, len(ladder.threshold)), scores.position)
        by_spread = (ladder.position[..., None] * scores.position).sum(axis=0)
        by_spread += scores.log_width * (ladder.width > LEAST_WIDTH)[:, None]
        by_slope = scores.loading * priors.by_log_slope(ladder.loading)[:, None]
        return np.array([*(-by_concept / np.exp(log_spread)[:, None]), -by_spread, by_slope])
