"""Progress between tests of one class. Only levels that both tests examined are compared."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.analysis.teaching.claims import backed
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.engine.levels import Z
from rldm.errors import RldmError
from rldm.model.diagnosis import Diagnosis
from rldm.model.identity import Matching, match_learners
from rldm.model.text import folded
from rldm.words import listed, say

MOVED = 0.9


class Share(NamedTuple):
    """The share of a class that has reached a level, with its 95% interval."""

    value: float
    low: float
    high: float


class CohortChange(NamedTuple):
    concept: str
    level: int | None  # None where the tests have no level in common
    before: Share | None
    now: Share | None
    sentence: str


def share_of(diagnosis: Diagnosis, rows: Ints, concept: int, level: int) -> tuple[Share, float]:
    """With its posterior standard deviation."""
    value = float(diagnosis.reached[rows, concept, level].mean())
    error = float(np.sqrt(diagnosis.share_variance(rows, concept, level)))
    return Share(value, max(0, value - Z * error), min(1, value + Z * error)), error


@dataclass(frozen=True, eq=False)
class Growth:
    """Arrays run over the learners and concepts of `now`."""

    before: TeacherView
    now: TeacherView

    def __post_init__(self) -> None:
        if self.before.scale.key != self.now.scale.key:
            raise RldmError(
                f"One test uses {self.before.scale.title} and the other {self.now.scale.title}, so "
                "their levels cannot be compared."
            )

    @cached_property
    def _matching(self) -> Matching:
        return match_learners(self.before.roster, self.now.roster, same_test=False)

    @property
    def rows(self) -> Ints:
        """Each learner's row in the earlier test, or -1."""
        return self._matching.rows

    @cached_property
    def columns(self) -> list[int | None]:
        """Each concept's column in the earlier test."""
        known = {folded(concept): at for at, concept in enumerate(self.before.concepts)}
        return [known.get(folded(concept)) for concept in self.now.concepts]

    def doubts(self) -> list[str]:
        """Matches that were not made, for a person to look at."""
        lone = [
            name for name, at in zip(self.now.concepts, self.columns, strict=True) if at is None
        ]
        lone += [name for at, name in enumerate(self.before.concepts) if at not in self.columns]
        learners = [] if self.now.hide_names else self._matching.doubts
        return learners + [say("growth.lone_concepts", concepts=listed(lone))] * bool(lone)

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

    def sentence(self, learner: int, concept: int) -> str:
        """Empty where there is nothing to compare."""
        row, earlier, move = self.rows[learner], self.columns[concept], self.moves[learner, concept]
        if (
            row < 0
            or earlier is None
            or not (
                self.before.diagnosis.assessed[row, earlier]
                and self.now.diagnosis.assessed[learner, concept]
            )
        ):
            return ""
        key = "growth.up" if move > 0 else "growth.down" if move else "growth.unclear"
        return say(
            key + "_binary" * bool(move and self.now.scale.is_binary),
            level=self.now.scale.name(abs(move)),
        )

    def for_cohort(self, rows: Ints, concept: int) -> CohortChange:
        name, common = self.now.concepts[concept], self.common_levels(concept)
        rows = np.intersect1d(rows, self._both(concept))
        if not common or not len(rows):
            return CohortChange(name, None, None, None, say("growth.nothing_common", concept=name))
        level = min(common, key=lambda each: abs(each - self.now.targets[concept] - 0.1))
        earlier = self.columns[concept] or 0
        was, was_error = share_of(self.before.diagnosis, self.rows[rows], earlier, level)
        now, now_error = share_of(self.now.diagnosis, rows, concept, level)
        clear = abs(now.value - was.value) > Z * np.hypot(was_error, now_error)
        ending = (
            "class_unclear" if not clear else "class_up" if now.value > was.value else "class_down"
        )
        target = (
            say("headline.the_target") if self.now.scale.is_binary else self.now.scale.name(level)
        )
        shares = {
            part: say("growth.share", **each._asdict())
            for part, each in (("before", was), ("now", now))
        }
        sentence = say(
            "growth.class", concept=name, level=target, **shares, ending=say(f"growth.{ending}")
        )
        return CohortChange(name, level, was, now, sentence)

    def table(self) -> pd.DataFrame:
        """A row for each learner and concept that both tests assessed."""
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
            words = np.array(["too few questions to tell", "moved up", "moved down"])
            parts.append(
                pd.DataFrame(columns | {"change": words[np.sign(self.moves[rows, concept])]})
            )
        return pd.concat(parts, ignore_index=True)


def since_last(view: TeacherView) -> Growth:
    """From the latest earlier test. It is worked out once for a view, and goes when that does."""
    if "since last" not in view.worked_out:
        view.worked_out["since last"] = Growth(view.earlier[-1], replace(view))
    return view.worked_out["since last"]
