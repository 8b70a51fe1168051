"""Progress between tests of one class. Only levels that both tests examined are compared."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from rldm.analysis.teaching.claims import backed
from rldm.analysis.teaching.share import Share
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.engine.levels import Z
from rldm.memory import remembered
from rldm.model.identity import Matching, match_learners
from rldm.model.text import folded

MOVED = 0.9


class CohortChange(NamedTuple):
    level: int  # of those that both tests examined, the nearest to the target
    before: Share
    now: Share
    direction: Literal["up", "down", "unclear"]


@dataclass(frozen=True, eq=False)
class Growth:
    """Two tests of one cohort, compared. Arrays run over the learners and concepts of `now`."""

    before: TeacherView
    now: TeacherView

    @cached_property
    def matching(self) -> Matching:
        return match_learners(self.before.roster, self.now.roster, same_test=False)

    @property
    def rows(self) -> Ints:
        """Each learner's row in the earlier test, or -1."""
        return self.matching.rows

    @cached_property
    def columns(self) -> list[int | None]:
        """Each concept's column in the earlier test."""
        known = {folded(concept): at for at, concept in enumerate(self.before.concepts)}
        return [known.get(folded(concept)) for concept in self.now.concepts]

    @property
    def lone_concepts(self) -> list[str]:
        """Those that only one of the tests has."""
        new = [name for name, at in zip(self.now.concepts, self.columns, strict=True) if at is None]
        return new + [
            name for at, name in enumerate(self.before.concepts) if at not in self.columns
        ]

    def common_levels(self, concept: int) -> list[int]:
        earlier = self.columns[concept]
        return (
            []
            if earlier is None
            else [
                level for level in self.now.tested(concept) if level in self.before.tested(earlier)
            ]
        )

    def _both(self, concept: int) -> Ints:
        """The learners assessed on this concept both times."""
        if (earlier := self.columns[concept]) is None:
            return np.empty(0, dtype=np.intp)
        both = (self.rows >= 0) & self.now.diagnosis.assessed[:, concept]
        return np.flatnonzero(both & self.before.diagnosis.assessed[self.rows, earlier])

    @cached_property
    def moves(self) -> Ints:
        """The highest level surely gained; or minus the lowest surely lost; else 0."""
        old, new = self.before.diagnosis, self.now.diagnosis
        (old_right, old_wrong), (new_right, new_wrong) = backed(old), backed(new)
        moves = np.zeros(new.level.shape, dtype=np.intp)
        for concept, earlier in enumerate(self.columns):
            rows = self._both(concept)
            for level in self.common_levels(concept):
                was, now = (self.rows[rows], earlier, level), (rows, concept, level)
                up = (
                    ((1 - old.reached[was]) * new.reached[now] >= MOVED)
                    & old_wrong[was]
                    & new_right[now]
                )
                down = (
                    (old.reached[was] * (1 - new.reached[now]) >= MOVED)
                    & old_right[was]
                    & new_wrong[now]
                )
                moves[rows[up], concept] = level
                moves[rows[down & (moves[rows, concept] == 0)], concept] = -level
        return moves

    def move(self, learner: int, concept: int) -> int | None:
        """As in `moves`; None unless both tests assessed the learner on the concept."""
        row, earlier = self.rows[learner], self.columns[concept]
        if row < 0 or earlier is None or not self.before.diagnosis.assessed[row, earlier]:
            return None
        assessed = self.now.diagnosis.assessed[learner, concept]
        return int(self.moves[learner, concept]) if assessed else None

    def for_cohort(self, rows: Ints, concept: int) -> CohortChange | None:
        """None where the tests have no level and learner in common."""
        common, rows = self.common_levels(concept), np.intersect1d(rows, self._both(concept))
        if not common or not len(rows):
            return None
        level = min(common, key=lambda each: abs(each - self.now.targets[concept] - 0.1))
        was = Share.of(self.before.diagnosis, self.rows[rows], self.columns[concept] or 0, level)
        now = Share.of(self.now.diagnosis, rows, concept, level)
        if abs(now.value - was.value) <= Z * np.hypot(was.error, now.error):
            return CohortChange(level, was, now, "unclear")
        return CohortChange(level, was, now, "up" if now.value > was.value else "down")

    def table(self) -> pd.DataFrame:
        """A row for each learner and concept that both tests assessed. `change` is 1, -1 or 0."""
        old, new, parts = self.before.diagnosis, self.now.diagnosis, []
        for concept, earlier in enumerate(self.columns):
            rows = self._both(concept)
            columns: dict[str, object] = {
                "learner": np.array(new.learners)[rows],
                "concept": new.concepts[concept],
            }
            for when, each, at in (
                ("before", old, (self.rows[rows], earlier or 0)),
                ("now", new, (rows, concept)),
            ):
                values = each.level[at], *(end[at] for end in each.interval)
                columns |= {
                    f"{part}_{when}": value
                    for part, value in zip(("level", "low", "high"), values, strict=True)
                }
            parts.append(pd.DataFrame(columns | {"change": np.sign(self.moves[rows, concept])}))
        return pd.concat(parts, ignore_index=True)


@remembered
def since(view: TeacherView, earlier: int = -1) -> Growth:
    """From one of the earlier tests; the latest by default."""
    return Growth(view.earlier[earlier], replace(view))  # a copy, so that no cycle outlives `view`
