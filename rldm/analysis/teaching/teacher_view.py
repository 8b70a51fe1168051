"""A diagnosis as a teacher sees it: with names, targets, and the teacher's own levels on top."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rldm.analysis.answers.scripts import scripts_of
from rldm.analysis.teaching.claims import Claims, Kind
from rldm.analysis.teaching.course_view import Named
from rldm.analysis.teaching.verdicts import Verdict, verdicts
from rldm.engine import levels
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import LEVELS
from rldm.model.bank import Item
from rldm.model.course import Course
from rldm.model.diagnosis import NOT_ASSESSED, Diagnosis
from rldm.model.quiz import Judgement
from rldm.model.scale import Scale, as_spoken
from rldm.model.timeline import STALE, Occasion


@dataclass(frozen=True, eq=False)
class TeacherView(Named):
    """A course with its diagnosis. Arrays run over (learners, concepts)."""

    course: Course
    diagnosis: Diagnosis
    hide_names: bool = False

    @property
    def occasions(self) -> list[Occasion]:
        return self.diagnosis.askings.occasions

    @property
    def scale(self) -> Scale:
        return as_spoken(self.diagnosis.bank.scale)

    @property
    def concepts(self) -> tuple[str, ...]:
        return self.diagnosis.concepts

    @cached_property
    def claims(self) -> Claims:
        return Claims.of(self.diagnosis)

    @cached_property
    def _tested(self) -> list[list[int]]:
        return [np.flatnonzero(floors)[1:].tolist() for floors in self.diagnosis.bands.is_floor]

    def tested(self, concept: int) -> list[int]:
        return self._tested[concept]

    def item(self, position: int) -> Item:
        """With its wording as it stands now, which may be newer than the fit."""
        fitted = self.diagnosis.bank.items[position]
        bank = self.course.bank
        return bank.items[bank.ids.index(fitted.id)].completed_by(bank.questions[fitted.question])

    @cached_property
    def targets(self) -> Ints:
        """(concepts,) the teacher's target if it was tested; else the level nearest mid-scale."""
        middle = len(self.scale.names) // 2
        answers = (self.diagnosis.answered_at > 0).sum(axis=0)
        targets = []
        for at, concept in enumerate(self.concepts):
            tested, wanted = self.tested(at) or [1], self.course.targets.get(concept)
            # A level that only a few were asked, as on a follow-up sheet, is no target for all.
            common = [level for level in tested if 5 * answers[at, level] >= answers[at].max()]
            targets.append(
                wanted if wanted in tested else min(common, key=lambda level: abs(level - middle))
            )
        return np.array(targets)

    @cached_property
    def judgements(self) -> dict[tuple[int, int], Judgement]:
        top = len(self.scale.levels)
        return {
            (self.roster.row[learner], self.concepts.index(concept)): Judgement(
                min(level, top), "" if self.hide_names else note, date
            )
            for (learner, concept), (level, note, date) in self.course.judgements.items()
            if learner in self.roster.row and concept in self.concepts
        }

    @cached_property
    def judged(self) -> Bools:
        judged = np.zeros(self.diagnosis.assessed.shape, dtype=bool)
        for at in self.judgements:
            judged[at] = True
        return judged

    @cached_property
    def level(self) -> Ints:
        level = self.diagnosis.floor.copy()
        for at, judgement in self.judgements.items():
            level[at] = judgement.level
        return level

    @cached_property
    def known(self) -> Bools:
        return self.level != NOT_ASSESSED

    @cached_property
    def sure(self) -> Bools:
        return self.judged | (self.claims.kind == Kind.SURE)

    @cached_property
    def secure(self) -> Ints:
        """The highest level surely reached, or with no miss up to it. Teaching starts here."""
        diagnosis = self.diagnosis
        missed = np.logical_or.accumulate(diagnosis.won_at < diagnosis.answered_at, axis=2)
        flawless = ~missed & (diagnosis.right_at > 0)
        flawless_to = np.minimum(levels.highest(flawless), diagnosis.floor)
        model = np.where(self.known, np.maximum(flawless_to, self.claims.at_least), NOT_ASSESSED)
        return np.where(self.judged, self.level, model)

    @cached_property
    def verdict(self) -> Ints:
        judged = np.where(self.level >= self.targets, Verdict.REACHED, Verdict.NOT_YET)
        return np.where(self.judged, judged, verdicts(self.diagnosis, self.targets))

    @cached_property
    def reached(self) -> Floats:
        """The probability of having reached the target; 0 where nothing is known."""
        model = self.diagnosis.reached[:, np.arange(len(self.concepts)), self.targets]
        return np.where(self.judged, self.level >= self.targets, model) * self.known

    @cached_property
    def marks(self) -> tuple[Floats, Floats]:
        """Those on the scripts, and the full marks of the questions that were answered."""
        return scripts_of(self.diagnosis).totals()

    @cached_property
    def stale(self) -> Bools:
        """Where the last answer is weeks old, and the teacher has set no level."""
        weeks = self.diagnosis.askings.weeks
        return (weeks[-1] - weeks[self.diagnosis.last_answered] >= STALE) & ~self.judged

    def neediest_first(self, rows: Ints, concept: int | None) -> Ints:
        """By level on one concept, or by targets reached on all. The unassessed come last."""
        if concept is None:
            known = self.known[rows].sum(axis=1)
            standing = self.reached[rows].sum(axis=1) / np.where(known, known, np.nan)
        else:
            at = rows, concept
            standing = np.where(self.known[at], self.secure[at] + self.reached[at] / 2, np.nan)
        return rows[np.argsort(standing, kind="stable")]

    def share_reached(self, rows: Ints) -> Floats:
        """(concepts,) their share at the targets; NaN if none is assessed."""
        known = self.known[rows].sum(axis=0)
        return self.reached[rows].sum(axis=0) / np.where(known, known, np.nan)

    def spread(self, rows: Ints, concept: int) -> Floats:
        """(7,) the expected number of these learners in each band, at its floor."""
        judged, known = self.judged[rows, concept], self.known[rows, concept]
        floors = self.diagnosis.bands.floor_of[concept, self.level[rows[judged], concept]]
        model = self.diagnosis.on_floors[rows[known & ~judged], concept].sum(axis=0)
        return model + np.bincount(floors, minlength=len(LEVELS))
