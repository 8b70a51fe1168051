"""What has changed since one date, for the class and for each learner."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.analysis.answers.scripts import scripts_of
from rldm.analysis.change.asked_twice import AskedTwice, CohortChange
from rldm.analysis.change.lines import Lines, lines_of
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Ints
from rldm.memory import remembered


class Run(NamedTuple):
    """A learner's marks on a concept in some quizzes."""

    marks: float
    out_of: float
    last: int  # the occasion


@dataclass(frozen=True, eq=False)
class Growth:
    """From the occasion `since` to the last. Arrays run over (learners, concepts)."""

    view: TeacherView
    lines: Lines
    since: int

    @cached_property
    def asked_twice(self) -> AskedTwice:
        return AskedTwice(self.view.diagnosis, self.since)

    def for_cohort(self, rows: Ints, concept: int) -> CohortChange | None:
        return self.asked_twice.change(rows, [concept])

    @cached_property
    def moves(self) -> Ints:
        """The way of each learner's latest move since then: 1, -1, or 0 without one."""
        signs = np.zeros(self.view.diagnosis.level.shape, dtype=np.intp)
        for latest in self.lines.rounds[:1]:
            signs[latest.learner, latest.concept] = latest.sign * (latest.split > self.since)
        return signs

    @cached_property
    def named(self) -> Ints:
        """`moves`, but none where the teacher has set the level."""
        return self.moves * ~self.view.judged

    def runs(self, learner: int, concept: int) -> tuple[Run, Run]:
        """The marks before and after the learner's latest move."""
        moves, scripts = self.lines.rounds[0], scripts_of(self.view.diagnosis)
        at = np.argmax((moves.learner == learner) & (moves.concept == concept))
        counts = scripts.answered[learner] & scripts.uses[:, concept] & scripts.for_all

        def run(start: int, end: int) -> Run:
            among = counts & (scripts.occasion >= start) & (scripts.occasion < end)
            marks, full = scripts.shares[learner, among], scripts.full[among]
            return Run(round(marks @ full, 2), full.sum(), scripts.occasion[among].max())

        return run(moves.start[at], moves.split[at]), run(moves.split[at], moves.end[at])

    def table(self) -> pd.DataFrame:
        """For those who had answered on a concept by then, and have since. `change` is a sign."""
        diagnosis, last = self.view.diagnosis, len(self.view.occasions) - 1
        before, now = self.lines.on(self.since), self.lines.on(last)
        compared = (before.level >= 0) & (diagnosis.last_answered >= min(self.since + 1, last))
        cells = compared.T.nonzero()[::-1]
        columns = {"learner": np.array(diagnosis.learners)[cells[0]]}
        columns["concept"] = np.array(diagnosis.concepts)[cells[1]]
        for when, standing in ("before", before), ("now", now):
            for part in "level", "low", "high":
                columns[f"{part}_{when}"] = getattr(standing, part)[cells]
        return pd.DataFrame(columns | {"change": self.moves[cells]})


@remembered
def since(view: TeacherView, occasion: int = 0) -> Growth:
    return Growth(replace(view), lines_of(view), occasion)  # a copy, so no cycle outlives `view`
