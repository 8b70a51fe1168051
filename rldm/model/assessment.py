"""One test, with all that a teacher did to it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from rldm.errors import RldmError
from rldm.model.bank import ItemBank
from rldm.model.calibration import Calibration
from rldm.model.ratings import Ratings
from rldm.model.responses import Responses
from rldm.model.text import digest


class Judgement(NamedTuple):
    """A level that the teacher set. It stands above the model's."""

    level: int
    note: str = ""


@dataclass(frozen=True, eq=False)
class Assessment:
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
    dismissed: frozenset[str] = frozenset()  # suggestions of the tag check
    earlier: tuple["Assessment", ...] = ()  # the same class's earlier tests, oldest first
    truth: Mapping[tuple[str, str], int] = field(default_factory=dict)  # of a simulated class

    def require_responses(self) -> Responses:
        if self.responses is None:
            raise RldmError("This is an item bank without results. Add results to diagnose it.")
        return self.responses

    @cached_property
    def fit_key(self) -> str:
        """A fingerprint of all that the fit reads, and nothing else."""
        return digest(
            self.bank.digest,
            self.responses and self.responses.digest,
            self.method,
            self.seed,
            self.calibration and (self.calibration.to_json(), self.learn_class),
            sorted(self.left_out),
        )

    def retitled(self, title: str) -> "Assessment":
        return replace(self, title=" ".join(title.split()))

    def with_standard_method(self) -> "Assessment":
        return replace(self, method="standard", calibration=None, learn_class=False)

    def after(self, earlier: "Assessment") -> "Assessment":
        """With one more earlier test, as the latest of them."""
        return replace(self, earlier=(*self.earlier, replace(earlier, earlier=(), ratings=None)))

    def judged(self, learner: str, concept: str, judgement: Judgement | None) -> "Assessment":
        """With the teacher's level for one learner and concept set, or taken away."""
        judgements = {
            key: each for key, each in self.judgements.items() if key != (learner, concept)
        }
        if judgement is not None:
            judgements[learner, concept] = judgement
        return replace(self, judgements=judgements)

    def commented(self, learner: str, comment: str) -> "Assessment":
        comments = {**self.comments, learner: comment.strip()}
        return replace(self, comments={who: text for who, text in comments.items() if text})

    def with_responses(self, responses: Responses) -> "Assessment":
        """With other results. What the teacher wrote stays for the learners who are in them."""
        present = responses.roster.row
        return replace(
            self,
            responses=responses,
            judgements={key: each for key, each in self.judgements.items() if key[0] in present},
            comments={who: text for who, text in self.comments.items() if who in present},
            truth={key: level for key, level in self.truth.items() if key[0] in present},
        )

    def only(self, learners: Collection[str]) -> "Assessment":
        """With nothing left of anyone else, in earlier tests too."""
        if self.responses is None:
            return self
        rows = [row for row, id_ in enumerate(self.responses.roster.ids) if id_ in learners]
        earlier = (test.only(learners) for test in self.earlier)
        kept = tuple(test for test in earlier if test.require_responses().answered.any())
        return replace(self.with_responses(self.responses.only(rows)), earlier=kept)

    def without(self, learner: str) -> "Assessment":
        rosters = (test.require_responses().roster for test in (self, *self.earlier))
        return self.only({id_ for roster in rosters for id_ in roster.ids} - {learner})
