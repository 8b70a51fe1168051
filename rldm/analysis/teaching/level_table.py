"""Every learner's level and verdict on every concept, as levels.csv and verdicts.csv have them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import LEVELS
from rldm.model.diagnosis import Diagnosis


class Standing(NamedTuple):
    """(learners, concepts) arrays, as a diagnosis has them."""

    level: Ints
    low: Ints
    high: Ints
    on_floors: Floats  # (learners, concepts, 7)

    @classmethod
    def of(cls, diagnosis: Diagnosis) -> Standing:
        return cls(diagnosis.level, *diagnosis.interval, diagnosis.on_floors)

    def where(self, cells: Bools, other: Standing) -> Standing:
        """With the `other` standing in these cells."""
        level, low, high = np.where(cells, other[:3], self[:3])
        on_floors = np.where(cells[..., None], other.on_floors, self.on_floors)
        return Standing(level, low, high, on_floors)


def _whole_or_empty(values: Ints) -> Any:
    flat = values.ravel()
    return pd.arrays.IntegerArray(flat.astype(np.int64), flat < 0)


def _cells(diagnosis: Diagnosis) -> dict[str, Any]:
    """The columns that name each learner and concept."""
    learners, concepts = diagnosis.level.shape
    return {
        "learner": pd.array(diagnosis.learners, dtype="str").repeat(concepts),
        "concept": pd.array(diagnosis.concepts, dtype="str").take(
            np.tile(np.arange(concepts), learners)
        ),
    }


def levels_table(diagnosis: Diagnosis, standing: Standing | None = None) -> pd.DataFrame:
    """Of today; or of the `standing` on an earlier date."""
    level, low, high, on_floors = standing or Standing.of(diagnosis)
    by_level = diagnosis.bands.spread(on_floors).reshape(-1, len(LEVELS))
    ends = {"level": level, "low": low, "high": high}
    columns = _cells(diagnosis) | {name: _whole_or_empty(each) for name, each in ends.items()}
    return pd.DataFrame(columns | {f"p{level}": by_level[:, level] for level in LEVELS})


def verdicts_table(view: TeacherView) -> pd.DataFrame:
    """The grid's verdicts, which follow any level that the teacher set."""
    words = pd.array([None, "reached", "not yet", "check again"], dtype="str")
    marks, out_of = (np.where(view.marks[1] > 0, each, np.nan).ravel() for each in view.marks)
    columns = _cells(view.diagnosis) | {
        "target": np.tile(view.targets, len(view.verdict)),
        "verdict": words.take(view.verdict.ravel()),
    }
    return pd.DataFrame(columns | {"marks": marks, "out_of": out_of})
