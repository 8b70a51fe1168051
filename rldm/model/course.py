"""A course: one roster, one bank and dated quizzes. One test is a course of one quiz."""

import datetime
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rldm import limits
from rldm.errors import RldmError
from rldm.model.bank import ItemBank, Tag
from rldm.model.calibration import Calibration
from rldm.model.handouts import Handouts
from rldm.model.quiz import Judgement, Quiz, relabelled
from rldm.model.ratings import Ratings
from rldm.model.responses import Responses, Roster
from rldm.model.text import bare, digest

MOST_AWAITING = 0.2  # of the questions with a concept, that may be left out for want of a level


@dataclass(frozen=True, eq=False)
class Course:
    bank: ItemBank
    quizzes: tuple[Quiz, ...] = ()  # oldest first
    title: str = ""
    method: str = "standard"
    seed: int = 0
    calibration: Calibration | None = None
    learn_class: bool = False  # with a calibration: keep its items, but learn the class's level
    left_out: frozenset[str] = frozenset()  # items that do not count
    targets: Mapping[str, int] = field(default_factory=dict)  # by concept
    ratings: Ratings | None = None
    dismissed: frozenset[Tag] = frozenset()  # suggestions of the tag check
    truth: Mapping[tuple[str, str], int] = field(default_factory=dict)  # of a simulated class
    # By learner: the ids and `name_key`s under which files have given them, as the user ruled.
    known_as: Mapping[str, tuple[tuple[str, str], ...]] = field(default_factory=dict)
    schools: Mapping[str, str] = field(default_factory=dict)  # by class, to tell a namesake apart
    handouts: Handouts = field(default_factory=Handouts)
    languages: Mapping[str, str] = field(default_factory=dict)  # of their reports, by learner
    habits: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # choices, by layout
    focus: range | None = None  # the quizzes that a page or a report speaks of. It is not saved

    def __post_init__(self) -> None:
        if len(self.quizzes) > 1:
            most = limits.in_force().quizzes
            limits.require_within(len(self.quizzes), most, "quizzes", "The course")

    @classmethod
    def of_test(cls, bank: ItemBank, responses: Responses, **settings: Any) -> Course:
        return cls(bank, (Quiz(responses, settings.get("title", "")),), **settings)

    @cached_property
    def roster(self) -> Roster:
        """Everyone in any quiz, with their commonest name and their latest class."""
        rosters = [quiz.responses.roster for quiz in self.quizzes]
        if len(rosters) == 1:
            return rosters[0]
        cohorts: dict[str, str] = {}
        for roster in rosters:
            for id_, cohort in zip(roster.ids, roster.cohorts, strict=True):
                cohorts[id_] = cohort or cohorts.get(id_, "")
        names = dict.fromkeys(cohorts, "")
        given = Counter(each for own in rosters for each in zip(own.ids, own.names, strict=True))
        names |= {id_: name for (id_, name), _ in given.most_common()[::-1] if name}
        everyone = Roster(tuple(names), tuple(names.values()), tuple(cohorts.values()))
        return everyone.grouped_by(*rosters)

    @cached_property
    def asked(self) -> frozenset[str]:
        """The questions of any quiz."""
        return frozenset(each for quiz in self.quizzes for each in quiz.responses.questions)

    @property
    def untagged(self) -> list[int]:
        """The positions of the quizzes with a question still to tag."""
        tagged = self.bank.tagged_questions
        return [
            at for at, own in enumerate(self.quizzes) if not tagged >= {*own.responses.questions}
        ]

    @cached_property
    def bank_in_use(self) -> ItemBank:
        """As a diagnosis reads it: with concepts alone, while many questions await their levels.

        A few in the latest quiz, which is still being tagged, are left out instead.
        """
        bank, quizzes = self.bank, self.counting.values()
        if self.calibration and not self.calibration.bank.scale.is_binary:
            return bank
        uses = bank.concepts_by_question
        asked = [{name for name in quiz.responses.questions if uses.get(name)} for quiz in quizzes]
        every = set[str]().union(*asked)
        are_many = len(every - bank.tagged_questions) > MOST_AWAITING * len(every)
        loses_a_quiz = any(
            names and names.isdisjoint(bank.tagged_questions) for names in asked[:-1]
        )
        return bank.concepts_alone() if are_many or loses_a_quiz else bank

    @property
    def _in_focus(self) -> range:
        return self.focus or range(len(self.quizzes))

    @property
    def counting(self) -> dict[int, Quiz]:
        """The quizzes that a diagnosis reads, by position."""
        return {at: self.quizzes[at] for at in self._in_focus if not self.quizzes[at].left_out}

    def require_quizzes(self) -> dict[int, Quiz]:
        if not self.quizzes:
            raise RldmError("This is an item bank without results. Add results to diagnose it.")
        if not self.counting:
            raise RldmError("Every quiz is left out. Let one count again.")
        return self.counting

    def require_within_limits(self) -> None:
        """Of the quizzes that count."""
        quizzes, most = self.counting.values(), limits.in_force()
        asked = [each for quiz in quizzes for each in quiz.responses.questions]
        limits.require_within(len(self.roster), most.learners, "learners", "The course")
        limits.require_within(len(self.roster) * len(asked), most.answers, "answers", "The course")
        self.bank.only(
            np.isin([item.question for item in self.bank.items], asked)
        ).require_within_limits("The course")

    def as_of(self, date: datetime.date) -> Course:
        dates = [(at, quiz.date) for at, quiz in enumerate(self.quizzes) if quiz.date]
        if not (by_then := [at for at, own in dates if own <= date]):
            raise RldmError(f"The course has no quiz dated {date} or earlier.")
        return replace(self, focus=range(by_then[-1] + 1))

    def narrowed(self, quiz: int) -> Course:
        return replace(self, focus=range(quiz, quiz + 1))

    def marked(self, quiz: Quiz) -> Responses:
        """Its responses, under the calibration's pass mark where they have none of their own."""
        responses, calibration = quiz.responses, self.calibration
        if calibration is None or responses.scoring.pass_mark is not None:
            return responses
        # Sharp steps know only right and wrong.
        pass_mark = calibration.pass_mark or (1.0 if calibration.is_sharp else None)
        return replace(responses, scoring=replace(responses.scoring, pass_mark=pass_mark))

    @cached_property
    def fit_key(self) -> str:
        """A fingerprint of all that the fit reads, and nothing else."""
        return digest(
            self.bank_in_use.digest,
            [(at, quiz.fit_key) for at, quiz in self.counting.items()],
            len(self.quizzes) > 1 and self.roster.ids,
            self.method,
            self.seed,
            self.calibration and (self.calibration.digest, self.learn_class),
            sorted(self.left_out),
        )

    @cached_property
    def judgements(self) -> dict[tuple[str, str], Judgement]:
        """Those that stand, by learner and concept."""
        so_far = self.quizzes[: self._in_focus.stop]
        latest = {cell: each for quiz in so_far for cell, each in quiz.judgements.items()}
        return {cell: each for cell, each in latest.items() if each is not None}

    @cached_property
    def comments(self) -> dict[str, str]:
        so_far = self.quizzes[: self._in_focus.stop]
        latest = {who: text for quiz in so_far for who, text in quiz.comments.items()}
        return {who: text for who, text in latest.items() if text}

    def retitled(self, title: str) -> Course:
        return replace(self, title=" ".join(title.split()))

    def with_standard_method(self) -> Course:
        return replace(self, method="standard", calibration=None, learn_class=False)

    def judged(self, learner: str, concept: str, judgement: Judgement | None) -> Course:
        """With the teacher's level for one learner and concept set, or taken away."""
        cell = learner, concept
        return self.noted({cell: judgement}, {}) if judgement else self._withdrawn(cell)

    def commented(self, learner: str, comment: str) -> Course:
        return (
            self.noted({}, {learner: text})
            if (text := comment.strip())
            else self._withdrawn(learner)
        )

    def _withdrawn(self, about: object) -> Course:
        """What the teacher takes back does not show on an earlier date either."""
        so_far = (
            replace(
                quiz,
                judgements={cell: own for cell, own in quiz.judgements.items() if cell != about},
                comments={who: text for who, text in quiz.comments.items() if who != about},
            )
            for quiz in self.quizzes[: self._in_focus.stop]
        )
        return replace(self, quizzes=(*so_far, *self.quizzes[self._in_focus.stop :]))

    def noted(
        self, judgements: Mapping[tuple[str, str], Judgement | None], comments: Mapping[str, str]
    ) -> Course:
        """With these levels and comments, from the last quiz in focus on."""
        quiz = self.quizzes[at := self._in_focus.stop - 1]
        judged = {cell: new for cell, new in judgements.items() if new != self.judgements.get(cell)}
        said = {who: text for who, text in comments.items() if text != self.comments.get(who, "")}
        return self.with_quiz(
            at,
            replace(
                quiz, judgements={**quiz.judgements, **judged}, comments={**quiz.comments, **said}
            ),
        )

    def with_rosters(self, change: Callable[[Roster], Roster]) -> Course:
        """With each quiz's learners described otherwise."""
        quizzes = (
            replace(quiz, responses=replace(quiz.responses, roster=change(quiz.responses.roster)))
            for quiz in self.quizzes
        )
        return replace(self, quizzes=tuple(quizzes))

    def with_groups(self, kept: Collection[str]) -> Course:
        """With only the groups under these headings."""
        wanted = set(map(bare, kept))

        def only(roster: Roster) -> Roster:
            groups = {name: own for name, own in roster.groups.items() if bare(name) in wanted}
            return replace(roster, groups=groups)

        return self.with_rosters(only) if self.roster.groups else self

    def with_quiz(self, at: int, quiz: Quiz) -> Course:
        return replace(self, quizzes=(*self.quizzes[:at], quiz, *self.quizzes[at + 1 :]))

    def with_quizzes(self, quizzes: Sequence[Quiz]) -> Course:
        """With other quizzes, or in another order. Levels, comments and groups stay."""
        old, new = replace(self, focus=None), replace(self, quizzes=tuple(quizzes), focus=None)
        if quizzes:
            new = new.noted(
                {**dict.fromkeys(new.judgements), **old.judgements},
                dict.fromkeys(new.comments, "") | old.comments,
            )
        if (
            old.roster.groups
            and (whole := new.roster.grouped_by(old.roster, new.roster)) != new.roster
        ):
            new = new.with_rosters(lambda own: own.grouped_by(whole))
        return new.with_learners({id_: id_ for id_ in new.roster.ids})

    def with_learners(self, ids: Mapping[str, str]) -> Course:
        """With each learner under their new id, and nothing left of those who have none."""
        quizzes = [quiz.with_learners(ids) for quiz in self.quizzes]
        whole = replace(
            self,
            quizzes=tuple(quizzes),
            truth=relabelled(self.truth, ids),
            languages={ids[who]: code for who, code in self.languages.items() if who in ids},
            known_as={ids[who]: each for who, each in self.known_as.items() if who in ids},
        )
        sat = [quiz for quiz in quizzes if len(quiz.responses.roster)]
        return whole if len(sat) == len(quizzes) else whole.with_quizzes(sat)
