"""One test, with all that a teacher did to it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from rldm.errors import RldmError
from rldm.model.bank import ItemBank, Tag
from rldm.model.calibration import Calibration
from rldm.model.identity import match_learners, name_key
from rldm.model.ratings import Ratings
from rldm.model.responses import Responses, Roster
from rldm.model.text import digest


class Judgement(NamedTuple):
    """A level that the teacher set. It stands above the model's."""

    level: int
    note: str = ""


@dataclass(frozen=True, eq=False)
class Course:
    bank: ItemBank
    responses: Responses | None = None
    title: str = ""
    reading: tuple[str, ...] = ()  # how the files were read; it names no learner
    method: str = "standard"
    seed: int = 0
    calibration: Calibration | None = None
    learn_class: bool = False  # with a calibration: keep its items, but learn the class's level
    left_out: frozenset[str] = frozenset()  # items that do not count
    targets: Mapping[str, int] = field(default_factory=dict)  # by concept
    judgements: Mapping[tuple[str, str], Judgement] = field(default_factory=dict)
    comments: Mapping[str, str] = field(default_factory=dict)  # by learner
    ratings: Ratings | None = None
    dismissed: frozenset[Tag] = frozenset()  # suggestions of the tag check
    earlier: tuple["Course", ...] = ()  # the same class's earlier tests, oldest first
    truth: Mapping[tuple[str, str], int] = field(default_factory=dict)  # of a simulated class

    def require_responses(self) -> Responses:
        if self.responses is None:
            raise RldmError("This is an item bank without results. Add results to diagnose it.")
        return self.responses

    def marked(self) -> Responses:
        """The responses, under the calibration's pass mark where they have none of their own."""
        responses, calibration = self.require_responses(), self.calibration
        if calibration is None or responses.scoring.pass_mark is not None:
            return responses
        # Sharp steps know only right and wrong.
        pass_mark = calibration.pass_mark or (1.0 if calibration.is_sharp else None)
        return replace(responses, scoring=replace(responses.scoring, pass_mark=pass_mark))

    @cached_property
    def fit_key(self) -> str:
        """A fingerprint of all that the fit reads, and nothing else."""
        return digest(
            self.bank.digest,
            self.responses and self.responses.digest,
            self.method,
            self.seed,
            self.calibration and (self.calibration.digest, self.learn_class),
            sorted(self.left_out),
        )

    def retitled(self, title: str) -> "Course":
        return replace(self, title=" ".join(title.split()))

    def with_standard_method(self) -> "Course":
        return replace(self, method="standard", calibration=None, learn_class=False)

    def judged(self, learner: str, concept: str, judgement: Judgement | None) -> "Course":
        """With the teacher's level for one learner and concept set, or taken away."""
        judgements = {
            key: each for key, each in self.judgements.items() if key != (learner, concept)
        }
        if judgement is not None:
            judgements[learner, concept] = judgement
        return replace(self, judgements=judgements)

    def commented(self, learner: str, comment: str) -> "Course":
        comments = {**self.comments, learner: comment.strip()}
        return replace(self, comments={who: text for who, text in comments.items() if text})

    def with_responses(self, responses: Responses) -> "Course":
        """With other results. What the teacher wrote stays for those who are surely in them."""
        rows = match_learners(
            self.responses.roster if self.responses else Roster.of([]), responses.roster, False
        ).rows
        return self._about(
            {id_ for id_, row in zip(responses.roster.ids, rows, strict=True) if row >= 0},
            responses,
        )

    def _about(self, learners: Collection[str], responses: Responses) -> "Course":
        return replace(
            self,
            responses=responses,
            judgements={key: each for key, each in self.judgements.items() if key[0] in learners},
            comments={who: text for who, text in self.comments.items() if who in learners},
            truth={key: level for key, level in self.truth.items() if key[0] in learners},
        )

    def _rows(self, rows: Sequence[int]) -> "Course":
        responses = self.require_responses().only(rows)
        return self._about(responses.roster.row, responses)

    def _with_earlier(self, rows_of: Callable[[Roster], Sequence[int]]) -> "Course":
        cut = (test._rows(rows_of(test.require_responses().roster)) for test in self.earlier)
        return replace(
            self, earlier=tuple(test for test in cut if test.require_responses().present.any())
        )

    def only(self, rows: Sequence[int]) -> "Course":
        """With nothing left of any other learner, in earlier tests too."""
        test = self._rows(rows)
        own = test.require_responses().roster
        return test._with_earlier(
            lambda old: [row for row in match_learners(old, own, False).rows if row >= 0]
        )

    def without(self, learner: str) -> "Course":
        """With one learner removed, here and in the earlier tests.

        Earlier tests lose this id, and anyone of this name who is not another learner now.
        """
        roster = self.require_responses().roster
        name = name_key(roster.names[roster.row[learner]])

        def others(old: Roster) -> list[int]:
            return [
                row
                for row, (id_, called) in enumerate(zip(old.ids, old.names, strict=True))
                if id_ != learner and (id_ in roster.row or not name or name_key(called) != name)
            ]

        return self._rows(
            [row for row, id_ in enumerate(roster.ids) if id_ != learner]
        )._with_earlier(others)

    @cached_property
    def earlier_alike(self) -> tuple["Course", ...]:
        """The earlier tests under this one's method, so that a change of method is not progress."""
        return tuple(
            test if test.calibration else replace(test, method=self.method) for test in self.earlier
        )
