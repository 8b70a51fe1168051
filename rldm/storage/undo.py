"""A course with the steps that undo its last changes. They are saved with it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from rldm import limits
from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.storage.members import course_from, members_of

MOST_STEPS = 30
ROOM = 0.4  # the share of a file's limit that all but the last step may take


class Step(NamedTuple):
    what: str  # the change, in words that name nobody
    members: Mapping[str, bytes]  # those that it altered or removed, as they were


@dataclass(frozen=True, eq=False)
class Kept:
    course: Course
    steps: tuple[Step, ...] = ()  # the latest first

    @cached_property
    def members(self) -> dict[str, bytes]:
        return members_of(self.course)

    def changed(self, course: Course) -> Kept:
        new = Kept(course if course.focus is None else replace(course, focus=None))
        if new.members == self.members:
            return self
        altered = {name: old for name, old in self.members.items() if new.members.get(name) != old}
        steps = [
            Step(_what_changed(self.course, course, "bank.json" in altered), altered),
            *self.steps[: MOST_STEPS - 1],
        ]
        room = ROOM * 1e6 * limits.in_force().unpacked_megabytes
        while len(steps) > 1 and sum(len(m) for own in steps for m in own.members.values()) > room:
            steps.pop()
        return replace(new, steps=tuple(steps))

    def undone(self) -> Kept:
        if not self.steps:
            raise RldmError("There is nothing to undo.")
        members = self.members | dict(self.steps[0].members)
        try:
            return Kept(course_from(members.__getitem__), self.steps[1:])
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
            raise RldmError(
                "That step is damaged in the saved file, and cannot be undone."
            ) from error


def _what_changed(old: Course, new: Course, in_the_bank: bool) -> str:
    def marks(course: Course) -> set[object]:
        return {(each.responses.digest, str(each.corrections)) for each in course.quizzes}

    def listing(course: Course) -> list[object]:
        return [(each.title, each.date, each.left_out) for each in course.quizzes]

    reasons = {
        "adding a quiz": len(new.quizzes) > len(old.quizzes),
        "removing a quiz": len(new.quizzes) < len(old.quizzes),
        "the change to the learners": len(old.roster) != len(new.roster),
        "the change to the item bank": in_the_bank,
        "the change to the marks": marks(old) != marks(new),
        "the change to a quiz": listing(old) != listing(new),
        "the comment": old.comments != new.comments,
        "your level": old.judgements != new.judgements,
        "the target": old.targets != new.targets,
        "the reports' settings": (old.handouts, old.languages) != (new.handouts, new.languages),
        "the new title": old.title != new.title,
    }
    return next((what for what, applies in reasons.items() if applies), "the last change")
