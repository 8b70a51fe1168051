"""A diagnosis as a teacher sees it: with names, targets, and the teacher's own levels on top."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from rldm.analysis.teaching.claims import SURE, Claims, Kind, Verdict, verdicts
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import LEVELS
from rldm.model.assessment import Assessment, Judgement
from rldm.model.bank import Item
from rldm.model.diagnosis import NOT_ASSESSED, Diagnosis
from rldm.model.responses import Roster
from rldm.model.scale import Scale
from rldm.model.text import digest
from rldm.words import say


def hidden_labels(roster: Roster) -> tuple[str, ...]:
    """Numbers in an order that does not give away the register's."""
    rank = np.argsort(np.argsort([digest(id_) for id_ in roster.ids])) + 1
    width = len(str(len(roster)))
    return tuple(say("report.hidden", number=f"{number:0{width}}") for number in rank)


@dataclass(frozen=True, eq=False)
class TeacherView:
    """Arrays run over (learners, concepts)."""

    assessment: Assessment
    diagnosis: Diagnosis
    hide_names: bool = False
    earlier: tuple["TeacherView", ...] = ()  # oldest first
    worked_out: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(
        cls,
        assessment: Assessment,
        diagnosis_of: Callable[[Assessment], Diagnosis],
        hide_names: bool = False,
    ) -> "TeacherView":
        diagnosis = diagnosis_of(assessment)
        views = (cls(test, diagnosis_of(test), hide_names) for test in assessment.earlier_alike)
        earlier = tuple(view for view in views if view.scale.key == diagnosis.bank.scale.key)
        return cls(assessment, diagnosis, hide_names, earlier)

    @property
    def scale(self) -> Scale:
        return self.diagnosis.bank.scale

    @property
    def concepts(self) -> tuple[str, ...]:
        return self.diagnosis.concepts

    @property
    def roster(self) -> Roster:
        return self.assessment.require_responses().roster

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return hidden_labels(self.roster) if self.hide_names else self.roster.labels

    @cached_property
    def by_name(self) -> Ints:
        """Every learner's row, in order of their label."""
        return np.argsort([label.casefold() for label in self.labels], kind="stable")

    @cached_property
    def cohorts(self) -> dict[str, Ints]:
        """Each class's rows, in order of label."""
        rank = np.argsort(self.by_name)
        found = sorted(self.roster.cohort_rows.items())
        return {
            cohort or say("report.no_class"): rows[np.argsort(rank[rows])] for cohort, rows in found
        }

    @cached_property
    def by_cohort(self) -> Ints:
        """Every learner's row, class by class."""
        return np.concatenate(list(self.cohorts.values()))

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
        bank = self.assessment.bank
        return bank.items[bank.ids.index(fitted.id)].completed_by(bank.questions[fitted.question])

    @cached_property
    def targets(self) -> Ints:
        """(concepts,) the teacher's target if it was tested; else the level nearest mid-scale."""
        middle = len(self.scale.names) // 2
        answers = (self.diagnosis.answered_at > 0).sum(axis=0)
        targets = []
        for at, concept in enumerate(self.concepts):
            tested, wanted = self.tested(at) or [1], self.assessment.targets.get(concept)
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
                min(level, top), "" if self.hide_names else note
            )
            for (learner, concept), (level, note) in self.assessment.judgements.items()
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
        reached = diagnosis.bands.is_floor & (diagnosis.reached >= SURE) | flawless
        model = np.minimum((reached * LEVELS).max(axis=2), diagnosis.floor)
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

    def neediest_first(self, rows: Ints, concept: int | None) -> Ints:
        """By level on one concept, or by targets reached on all. The unassessed come last."""
        if concept is None:
            known = self.known[rows].sum(axis=1)
            standing = self.reached[rows].sum(axis=1) / np.where(known, known, np.nan)
        else:
            at = rows, concept
            standing = np.where(self.known[at], self.level[at] + self.reached[at] / 2, np.nan)
        return rows[np.argsort(standing, kind="stable")]

    def share_reached(self, rows: Ints) -> Floats:
        """(concepts,) the share of these learners at the target; NaN where none is assessed."""
        known = self.known[rows].sum(axis=0)
        return self.reached[rows].sum(axis=0) / np.where(known, known, np.nan)

    def spread(self, rows: Ints, concept: int) -> Floats:
        """(7,) the expected number of these learners in each band, at its floor."""
        judged, known = self.judged[rows, concept], self.known[rows, concept]
        floors = self.diagnosis.bands.floor_of[concept, self.level[rows[judged], concept]]
        model = self.diagnosis.on_floors[rows[known & ~judged], concept].sum(axis=0)
        return model + np.bincount(floors, minlength=len(LEVELS))

    def band_name(self, concept: int, floor: int) -> str:
        """A band in a word or two, claiming no level that was not tested."""
        ceiling = self.diagnosis.bands.ceiling_of[concept, floor]
        if floor == 0 < ceiling < self.scale.top:
            return say("claim.lowest_untested", level=self.scale.name(ceiling + 1))
        return self.scale.name(floor)

    def word(self, learner: int, concept: int) -> str:
        """The level in a word, with a question mark where it is not sure."""
        at = learner, concept
        if not self.known[at]:
            return say("level.not_assessed")
        if self.judged[at]:
            return self.scale.name(self.level[at])
        name = self.band_name(concept, self.level[at])
        if not self.sure[at]:
            return say("claim.unsure", level=name)
        is_hardest = 0 < self.level[at] == self.diagnosis.hardest[at] < len(self.scale.levels)
        return say("claim.no_harder", level=name) if is_hardest else name

    def sentence(self, learner: int, concept: int) -> str:
        if self.judged[learner, concept]:
            return say("claim.judged", level=self.scale.name(self.level[learner, concept]))
        return self.claims.sentence(learner, concept)

    def verdict_word(self, learner: int, concept: int) -> str:
        verdict = Verdict(self.verdict[learner, concept])
        return say(f"verdict.{verdict.name.lower()}" if verdict else "level.not_assessed")

    def target_name(self, concept: int) -> str:
        return (
            say("headline.the_target")
            if self.scale.is_binary
            else self.scale.name(self.targets[concept])
        )

    def comment(self, learner: int) -> str:
        return "" if self.hide_names else self.assessment.comments.get(self.roster.ids[learner], "")
