"""What a diagnosis says of "has reached level t", for every tested level of every concept."""

import numpy as np
import pandas as pd

from rldm.analysis.teaching.verdicts import Verdict, verdicts
from rldm.engine.arrays import Bools
from rldm.model.diagnosis import Diagnosis

ONE_SIDED = 0.9
type Calls = pd.DataFrame
"""By learner, concept and level: the `claim` at 90% and the grid's `verdict`, as 1, -1 or 0."""


def calls(diagnosis: Diagnosis) -> Calls:
    tested = diagnosis.bands.is_floor & (np.arange(7) > 0)
    learner, concept, level = cells = np.nonzero(diagnosis.assessed[:, :, None] & tested)
    verdict = np.stack(
        [verdicts(diagnosis, np.full(len(tested), target)) for target in range(7)], axis=2
    )[cells]
    chance = diagnosis.reached[cells]
    return pd.DataFrame(
        {
            "claim": 1 * (chance >= ONE_SIDED) - (chance <= 1 - ONE_SIDED),
            "verdict": 1 * (verdict == Verdict.REACHED) - (verdict == Verdict.NOT_YET),
        },
        pd.MultiIndex.from_arrays(
            [np.array(diagnosis.learners)[learner], np.array(diagnosis.concepts)[concept], level]
        ),
    )


def share(part: Bools, whole: Bools) -> str:
    return f"{part.sum() / whole.sum():.1%}" if whole.any() else "none made"
