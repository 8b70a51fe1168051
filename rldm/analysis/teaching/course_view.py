"""A course's learners as a page or a report names and orders them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rldm.engine.arrays import Ints
from rldm.model.course import Course
from rldm.model.responses import Roster, cohort_label
from rldm.model.text import bare, digest
from rldm.readers.headings import TEACHERS


def _numbered(kind: str, names: tuple[str, ...]) -> tuple[str, ...]:
    order = sorted(set(names) - {""}, key=digest)
    numbers = {name: f"{kind} {number}" for number, name in enumerate(order, 1)}
    return tuple(numbers.get(name, "") for name in names)


class Named:
    course: Course
    hide_names: bool

    @cached_property
    def roster(self) -> Roster:
        roster = self.course.roster
        if not self.hide_names:
            return roster
        groups = {
            by: _numbered(by, own) if bare(by) in TEACHERS else own
            for by, own in roster.groups.items()
        }
        return replace(roster, cohorts=roster.hidden_cohorts, groups=groups)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return self.roster.hidden_labels if self.hide_names else self.roster.labels

    @cached_property
    def by_name(self) -> Ints:
        """Every learner's row, in order of their label."""
        return np.argsort([label.casefold() for label in self.labels], kind="stable")

    @cached_property
    def cohorts(self) -> dict[str, Ints]:
        """Each class's rows, in order of label."""
        rank = np.argsort(self.by_name)
        found = sorted(self.roster.cohort_rows.items())
        return {cohort_label(cohort): rows[np.argsort(rank[rows])] for cohort, rows in found}

    @cached_property
    def cohort_of(self) -> Ints:
        """(learners,) each one's class, as a position among `cohorts`."""
        position = np.empty(len(self.labels), dtype=np.intp)
        for at, rows in enumerate(self.cohorts.values()):
            position[rows] = at
        return position

    @cached_property
    def by_cohort(self) -> Ints:
        """Every learner's row, class by class."""
        return np.concatenate(list(self.cohorts.values()))

    def comment(self, learner: int) -> str:
        return "" if self.hide_names else self.course.comments.get(self.roster.ids[learner], "")


@dataclass(frozen=True, eq=False)
class CourseView(Named):
    """For what needs no diagnosis."""

    course: Course
    hide_names: bool = False
