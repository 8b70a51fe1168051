"""Whether a concept's own score says more about that concept than the total does (Haberman, 2008).

Each is judged by the share of the variance in the concept's true score that it explains, its PRMSE.
For the concept's own score that is its reliability, Cronbach's alpha. Both follow from the mean
variances and covariances of the questions, which learners who sat different forms also give.
"""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from rldm.analysis.focus.recent import latest_marks
from rldm.engine.arrays import Bools, Floats
from rldm.memory import remembered
from rldm.model.diagnosis import Diagnosis

RESAMPLES = 200
MOST_LEARNERS = 5000
FEWEST_LEARNERS = 10
CERTAIN = 0.9  # the share of the resamples that must agree
MOST_ADDED = 100  # questions


class AddedValue(NamedTuple):
    concept: str
    finding: Literal["more", "no_more", "unclear", "too_few"]
    questions: float  # that a learner answered on it, on average
    own: float = np.nan  # the PRMSE of its own score
    total: float = np.nan  # and that of the total
    more_questions: float = np.nan  # that would put its own ahead; NaN past `MOST_ADDED`


def _moments(deviation: Floats, answered: Bools, asked: Bools) -> Floats:
    """(2, 5, learners): the sums and counts behind the means that `_explained` takes."""
    sums, squares, counts = (
        np.array([each[:, asked].sum(axis=1), each[:, ~asked].sum(axis=1)])
        for each in (deviation, deviation**2, answered)
    )
    return np.array(
        [
            [*squares, *(sums**2 - squares), sums.prod(axis=0)],
            [*counts, *(counts * (counts - 1)), counts.prod(axis=0)],
        ]
    )


def _explained(means: Floats, length: Floats | float, rest: float) -> tuple[Floats, Floats]:
    """The two PRMSEs, with this `length` of questions on the concept and the `rest` on others."""
    variance, rest_variance, within, rest_within, across = means
    true = length**2 * within.clip(1e-9)
    observed = length * (variance - within) + true
    shared = length * rest * across
    total = observed + rest * rest_variance + rest * (rest - 1) * rest_within + 2 * shared
    by_total = (true + shared) ** 2 / (true * total.clip(1e-9))
    return (true / observed.clip(1e-9)).clip(0, 1), by_total.clip(0, 1)


def _of_concept(concept: str, moments: Floats) -> AddedValue:
    moments = moments[..., moments[1, 0] > 0]
    learners = moments.shape[2]
    length, rest = moments[1, :2].sum(axis=1) / max(learners, 1)
    if np.count_nonzero(moments[1, 2] * moments[1, 4]) < FEWEST_LEARNERS:
        return AddedValue(concept, "too_few", length)
    drawn = np.random.default_rng(0).poisson(1.0, (learners, RESAMPLES))
    sums, counts = moments @ np.column_stack([np.ones(learners), drawn])
    means = sums / counts.clip(1)
    own, total = _explained(means, length, rest)
    ahead = np.mean(own[1:] > total[1:])
    longer, whole = _explained(means[:, 0], length + np.arange(MOST_ADDED + 1), rest)
    needed = float(np.argmax(longer > whole)) if (longer > whole).any() else np.nan
    figures = length, own[0], total[0], needed
    if 1 - CERTAIN < ahead < CERTAIN:
        return AddedValue(concept, "unclear", *figures)
    return AddedValue(concept, "more" if ahead >= CERTAIN else "no_more", *figures)


@remembered
def measure_added_value(diagnosis: Diagnosis) -> pd.DataFrame:
    """A row for each concept, from each learner's latest marks on each question."""
    marks = latest_marks(diagnosis).only(diagnosis.sample(MOST_LEARNERS), slice(None))
    deviation = np.nan_to_num(marks.shares - marks.success()) * marks.full
    answered = ~np.isnan(marks.shares)
    rows = (
        _of_concept(concept, _moments(deviation, answered, asked))
        for concept, asked in zip(diagnosis.concepts, marks.uses.T, strict=True)
    )
    return pd.DataFrame(rows)
