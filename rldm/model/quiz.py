"""One quiz of a course, with what the teacher wrote while it was the latest."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rldm.model.responses import Responses
from rldm.model.scoring import Corrections
from rldm.model.text import digest


class Judgement(NamedTuple):
    """A level that the teacher set. It stands above the model's until they change it."""

    level: int
    note: str = ""
    date: datetime.date | None = None


@dataclass(frozen=True, eq=False)
class Quiz:
    responses: Responses  # under the course's ids for learners and questions
    title: str = ""
    date: datetime.date | None = None
    reading: tuple[str, ...] = ()  # how the files were read; it names no learner
    headings: Mapping[str, str] = field(default_factory=dict)  # the files', to their questions
    follow_up: bool = False  # only some sat it, each with their own questions
    left_out: bool = False
    corrections: Corrections = field(default_factory=dict)
    # By learner and concept, and by learner. None and "" take back what an earlier quiz holds.
    judgements: Mapping[tuple[str, str], Judgement | None] = field(default_factory=dict)
    comments: Mapping[str, str] = field(default_factory=dict)

    @property
    def fit_key(self) -> str:
        return digest(self.responses.digest, self.date, self.follow_up, self.corrections)

    def with_learners(self, ids: Mapping[str, str]) -> Quiz:
        """With each learner under their new id, and nothing left of those who have none."""
        responses = self.responses
        if len(rows := [row for id_, row in responses.roster.row.items() if id_ in ids]) < len(
            responses.roster
        ):
            responses = responses.only(rows)
        if (new := tuple(map(ids.__getitem__, responses.roster.ids))) != responses.roster.ids:
            responses = replace(responses, roster=replace(responses.roster, ids=new))
        return replace(
            self,
            responses=responses,
            corrections=relabelled(self.corrections, ids),
            judgements=relabelled(self.judgements, ids),
            comments={ids[who]: text for who, text in self.comments.items() if who in ids},
        )

    def with_questions(self, renamed: Mapping[str, str]) -> Quiz:
        def name(question: str) -> str:
            return renamed.get(question, question)

        if renamed.keys().isdisjoint((old := self.responses).questions):
            return self
        responses = replace(
            old,
            questions=tuple(map(name, old.questions)),
            given={name(question): each for question, each in old.given.items()},
            scoring=replace(old.scoring, remark=list(map(name, old.scoring.remark))),
        )
        return replace(
            self,
            responses=responses,
            headings={heading: name(each) for heading, each in self.headings.items()},
            corrections={(who, name(each)): mark for (who, each), mark in self.corrections.items()},
        )

    def with_concepts(self, renamed: Mapping[str, str]) -> Quiz:
        judgements = {
            (who, renamed.get(concept, concept)): each
            for (who, concept), each in self.judgements.items()
        }
        return replace(self, judgements=judgements)


def relabelled[Value](
    cells: Mapping[tuple[str, str], Value], ids: Mapping[str, str]
) -> dict[tuple[str, str], Value]:
    """Values by learner and something else, for the learners in `ids` and under their new ones."""
    return {(ids[who], what): value for (who, what), value in cells.items() if who in ids}
