"""Change over a course, claimed only where the answers show it.

New questions may simply be easier, so only those asked twice can show that a class has moved. One
learner's move needs either that, or a trend in how they do beside the others.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rldm.analysis.teaching.claims import SURE, backed_by
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine import levels
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import LEVELS
from rldm.memory import remembered
from rldm.model.diagnosis import Diagnosis
from rldm.model.history import history

FALSE_ALARM = 0.03  # for a class, over all its concepts
OWN_TREND = 1.645  # standard deviations
TO_ASK_AGAIN = 3


class CohortChange(NamedTuple):
    """On the questions that the same learners answered twice."""

    questions: int
    learners: int
    before: float  # the share right
    now: float
    direction: Literal["up", "down", "unclear"]


@dataclass(frozen=True, eq=False)
class Growth:
    """From the occasion `since` to the last. Arrays run over (learners, concepts)."""

    view: TeacherView
    since: int

    @property
    def before(self) -> Diagnosis:
        return history(self.view.diagnosis)[self.since]

    @cached_property
    def compared(self) -> Bools:
        """Those who had answered on the concept by then, and have since."""
        later = self.view.diagnosis.last_answered >= min(
            self.since + 1, len(self.view.occasions) - 1
        )
        return self.before.assessed & later

    @cached_property
    def _twice(self) -> tuple[Floats, Floats]:
        """(learners, items): the first and the last share of marks, if given on two dates."""
        diagnosis = self.view.diagnosis
        askings = diagnosis.askings.graded(diagnosis.credit is not None)
        first, last = np.full((2, *diagnosis.answers.shape), np.nan, dtype=np.float32)
        began = np.full(first.shape, len(askings.occasions), dtype=np.int16)
        repeated = np.bincount(askings.item)[askings.item] > 1
        for asking in np.flatnonzero(repeated & self._in_span):
            item, occasion = askings.item[asking], askings.occasion[asking]
            own = askings.shares[:, asking]
            is_first = ~np.isnan(own) & (began[:, item] > occasion)
            is_later = ~np.isnan(own) & (began[:, item] < occasion)
            first[is_first, item], began[is_first, item] = own[is_first], occasion
            last[is_later, item] = own[is_later]
        return np.where(np.isnan(last), np.nan, first), last

    def for_cohort(self, rows: Ints, concept: int) -> CohortChange | None:
        """None where these learners answered no question twice.

        With d as each learner's gain in marks, z = Σd / √Σd² is the sign-flip test of no change.
        """
        uses = self.view.diagnosis.required > 0
        twice = ~np.isnan(self._twice[1][rows]).all(axis=0)
        if not (items := np.flatnonzero(twice & uses[:, concept])).size:
            return None
        first, last = (each[np.ix_(rows, items)] for each in self._twice)
        gains = np.nansum(last - first, axis=1)
        z = gains.sum() / max(np.linalg.norm(gains), 1e-9)
        learners = int((~np.isnan(last)).any(axis=1).sum())
        before, after = float(np.nanmean(first)), float(np.nanmean(last))
        change = CohortChange(len(items), learners, before, after, "unclear")
        if abs(z) <= ndtri(1 - FALSE_ALARM / 2 / uses[twice].any(axis=0).sum()):
            return change
        return change._replace(direction="up" if z > 0 else "down")

    def to_ask_again(self, concept: int) -> list[int]:
        """Early questions that about half got right, which leave most room to show a change."""
        diagnosis = self.view.diagnosis
        askings, (right, answered) = diagnosis.askings, diagnosis.totals
        whole = np.array([item.step is None for item in diagnosis.bank.items]) & (answered > 0)
        usable = (whole & (diagnosis.required[:, concept] > 0))[askings.item]
        usable &= self._in_span
        lateness = askings.occasion / len(askings.occasions)
        cost = lateness + abs(right / answered.clip(1) - 0.5)[askings.item]
        order = np.argsort(cost, kind="stable")
        return [*dict.fromkeys(askings.item[order[usable[order]]].tolist())][:TO_ASK_AGAIN]

    @cached_property
    def _in_span(self) -> Bools:
        """(askings,) those from `since` on. Who sits a follow-up is no sample of the class."""
        askings = self.view.diagnosis.askings
        return (askings.occasion >= self.since) & askings.for_all

    @cached_property
    def _trend(self) -> Floats:
        """The score test Σ r (t − t̄) / √Σ v (t − t̄)², over each learner's answers on a concept.

        Here r is a mark less its asking's mean, v that asking's variance, and t its week.
        """
        diagnosis = self.view.diagnosis
        askings = diagnosis.askings
        used = self._in_span
        shares, uses = askings.shares[:, used], diagnosis.asked[used] > 0
        answered, week = ~np.isnan(shares), askings.weeks[askings.occasion[used], None]
        count = answered.sum(axis=0).clip(1)
        residual = np.nan_to_num(shares - np.nansum(shares, axis=0) / count)
        variance = answered * (residual**2).sum(axis=0) / count
        middle = answered @ (uses * week) / (answered @ uses.astype(float)).clip(1)
        slope = residual @ (uses * week) - middle * (residual @ uses)
        plain, linear, square = (variance @ (uses * week**power) for power in range(3))
        return slope / np.sqrt((square - 2 * middle * linear + middle**2 * plain).clip(1e-6))

    def _backed(self, among: Bools) -> tuple[Bools, Bools]:
        askings, asked = self.view.diagnosis.evidence, self.view.diagnosis.asked
        answers = self.view.diagnosis.askings.graded(askings.credit is not None).answers
        return backed_by(*(levels.answers_at((answers == x) & among, asked) for x in (1, 0)))

    @cached_property
    def moves(self) -> Ints:
        """The highest level surely gained; or minus the lowest surely lost; else 0.

        The rise in the probability of having a level is a lower bound on that of having gained it.
        """
        old, new = self.before, self.view.diagnosis
        late = 2 * new.askings.occasion > self.since + len(new.askings.occasions) - 1
        (was_right, was_wrong), (is_right, is_wrong) = self._backed(~late), self._backed(late)
        cohort = (self.for_cohort(self.view.by_name, at) for at in range(len(new.concepts)))
        direction = np.array([each.direction if each else "" for each in cohort])
        rise = (new.reached - old.reached) * (old.bands.is_floor & new.bands.is_floor)
        had, has = (each.level[..., None] >= LEVELS for each in (old, new))
        up = (rise >= SURE) & was_wrong & is_right & has & ~had
        down = (rise <= -SURE) & was_right & is_wrong & had & ~has
        gained = levels.highest(up) * ((direction == "up") | (self._trend > OWN_TREND))
        lost = down.argmax(axis=2) * ((direction == "down") | (self._trend < -OWN_TREND))
        return np.where(gained > 0, gained, -lost) * self.compared

    @cached_property
    def named(self) -> Ints:
        """`moves`, but none where the teacher has set the level."""
        return self.moves * ~self.view.judged

    def table(self) -> pd.DataFrame:
        """A row for each learner and concept that can be compared. `change` is 1, -1 or 0."""
        new, cells = self.view.diagnosis, self.compared.T.nonzero()[::-1]
        columns = {"learner": np.array(new.learners)[cells[0]]}
        columns["concept"] = np.array(new.concepts)[cells[1]]
        for when, each in ("before", self.before), ("now", new):
            parts = zip(("level", "low", "high"), (each.level, *each.interval), strict=True)
            columns |= {f"{part}_{when}": values[cells] for part, values in parts}
        return pd.DataFrame(columns | {"change": np.sign(self.moves[cells])})


@remembered
def since(view: TeacherView, occasion: int = 0) -> Growth:
    return Growth(replace(view), occasion)  # a copy, so that no cycle outlives `view`
