"""Who answered, and their raw marks or answers."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from rldm import limits
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.errors import RldmError
from rldm.model.text import bare, digest, folded, repeated
from rldm.words import say

_CODE = re.compile(r"(?<![^\W_])(?:[A-Za-z]?\d\d?[A-Za-z]?\d?|[A-Z])(?![^\W_])")

MASK = "another answer"  # in place of a typed one, in a copy with codes
TICK = np.inf
TRUTH_MARKS = dict.fromkeys(["true", "t", "yes", "y", "wahr"], TICK) | dict.fromkeys(
    ["false", "f", "no", "n"], 0.0
)
"""The mark of a tick: full marks, whatever those turn out to be."""


@dataclass(frozen=True)
class Roster:
    """Learners, in order. A name or a cohort that is not known is empty."""

    ids: tuple[str, ...]
    names: tuple[str, ...]
    cohorts: tuple[str, ...]
    # Each learner's school, gender and so on, by heading. No diagnosis reads them.
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if {*map(len, (self.names, self.cohorts, *self.groups.values()))} != {len(self.ids)}:
            raise RldmError("Every learner needs an id, a name and a class, even if empty.")
        if len(set(self.ids)) < len(self.ids):
            raise RldmError(f'The learner "{repeated(self.ids)[0]}" is there twice.')

    @classmethod
    def of(cls, ids: Sequence[str]) -> Roster:
        return cls(tuple(ids), ("",) * len(ids), ("",) * len(ids))

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def row(self) -> dict[str, int]:
        return {learner: row for row, learner in enumerate(self.ids)}

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """What to call each learner: the name, with the id where two share it."""
        shared = set(repeated(name or id_ for id_, name in zip(self.ids, self.names, strict=True)))
        return tuple(
            f"{name} ({id_})" if name in shared and not id_.startswith(name) else
            id_ if not name or name in shared else name
            for id_, name in zip(self.ids, self.names, strict=True)
        )  # fmt: skip

    @cached_property
    def hidden_labels(self) -> tuple[str, ...]:
        """Numbers in place of names, in an order that does not give away the register's."""
        rank = np.argsort(np.argsort([digest(id_) for id_ in self.ids])) + 1
        width = len(str(len(self)))
        return tuple(say("report.hidden", number=f"{number:0{width}}") for number in rank)

    @cached_property
    def hidden_cohorts(self) -> tuple[str, ...]:
        """Each learner's class, cut to its short codes: it may be a file's name, and so anyone's.

        "Year 7 set B" becomes "7 B". Unless that tells all the classes apart, they are numbered.
        """
        named = sorted(set(self.cohorts) - {""})
        codes = [" ".join(_CODE.findall(cohort)) for cohort in named]
        if "" in codes or len(set(codes)) < len(codes) or not self.row.keys().isdisjoint(codes):
            ranks = np.argsort(np.argsort([digest(cohort) for cohort in named])) + 1
            codes = [say("report.hidden_class", number=rank) for rank in ranks]
        hidden = dict(zip(named, codes, strict=True))
        return tuple(hidden.get(cohort, "") for cohort in self.cohorts)

    @cached_property
    def cohort_rows(self) -> dict[str, Ints]:
        """The rows of each cohort, in order of first appearance."""
        codes, cohorts = pd.factorize(np.array(self.cohorts, dtype=object))
        rows = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
        return dict(zip(cohorts, rows, strict=False))

    def only(self, rows: Sequence[int] | Ints) -> Roster:
        def picked(part: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(part[row] for row in rows)

        groups = {heading: picked(each) for heading, each in self.groups.items()}
        return Roster(picked(self.ids), picked(self.names), picked(self.cohorts), groups)

    def grouped_by(self, *others: Roster) -> Roster:
        """With the groups that these give its learners. A later one that gives any stands."""
        spelling = {bare(heading): heading for heading in self.groups}
        groups = {heading: list(each) for heading, each in self.groups.items()}
        for other in others:
            for heading, each in other.groups.items():
                own = groups.setdefault(
                    spelling.setdefault(bare(heading), heading), [""] * len(self)
                )
                for id_, group in zip(other.ids, each, strict=True):
                    if group and id_ in self.row:
                        own[self.row[id_]] = group
        return replace(self, groups={heading: tuple(each) for heading, each in groups.items()})


def cohort_label(cohort: str) -> str:
    return cohort or say("report.no_class")


@dataclass(frozen=True)
class Scoring:
    """The rule that turns marks into evidence."""

    # As a share of full marks. Without one, marks in between count if the method can use them.
    pass_mark: float | None = None
    blanks: Literal["unanswered", "wrong"] | None = None  # unanswered, unless that is in doubt
    key_from: Literal["file", "bank"] = "file"  # where both have one
    full_marks: float | None = None  # for questions whose full marks nothing else states
    close_answers: Literal["right", "wrong"] | None = None  # those that may or may not be the key
    same_key: bool = False  # every version of the test has it
    remark: Collection[str] = ()  # questions that the bank's key marks, whatever the file says

    def __post_init__(self) -> None:
        names = [self.remark] if isinstance(self.remark, str) else self.remark
        object.__setattr__(self, "remark", tuple(sorted(set(names))))
        if self.close_answers not in (None, "right", "wrong"):
            raise RldmError(f'Close answers are "right" or "wrong", not "{self.close_answers}".')
        if self.pass_mark is not None and not 0 < self.pass_mark <= 1:
            raise RldmError(
                f"The pass mark is a share of full marks, above 0 and at most 1, such as 0.5; "
                f"not {self.pass_mark:g}."
            )
        if self.full_marks is not None and not 0 < self.full_marks < TICK:
            raise RldmError(f"Full marks must be above 0, not {self.full_marks:g}.")
        if self.blanks not in (None, "unanswered", "wrong") or self.key_from not in (
            "file",
            "bank",
        ):
            raise RldmError('Blanks are "unanswered" or "wrong"; keys come from "file" or "bank".')


class Answer(NamedTuple):
    text: str
    version: str = ""  # of the question, where learners were given different ones
    key: str = ""  # the file's own, where that is not the same for everyone
    # "marked": the file gave it a mark, or withheld one. "blank": a sign for none, unless the key.
    kind: Literal["", "marked", "blank"] = ""


@dataclass(frozen=True, eq=False)
class Given:
    """The answers to one question."""

    choice: Ints  # (learners,) a position in `answers`, or -1
    answers: tuple[Answer, ...]  # each distinct one, once
    key: str = ""  # the file's own, for everyone

    @property
    def has_key(self) -> bool:
        """Whether the file gave one."""
        return bool(self.key) or any(each.key for each in self.answers)

    @property
    def needs_key(self) -> bool:
        """Whether the file left any answer unmarked."""
        return any(not each.kind for each in self.answers)

    @property
    def version_names(self) -> list[str]:
        """As the file spells them."""
        return sorted({each.version for each in self.answers} - {""})

    @cached_property
    def versions(self) -> set[str]:
        """Their `folded` names."""
        return {folded(each.version) for each in self.answers} - {""}

    def counts(self) -> Ints:
        """How many learners gave each of the `answers`."""
        return np.bincount(self.choice[self.choice >= 0], minlength=len(self.answers))

    def givers_of(self, text: str) -> int:
        return int(self.counts()[[each.text == text for each in self.answers]].sum())

    def only(self, rows: Ints) -> Given:
        """These learners', with no trace of what the others wrote."""
        kept, choice = np.unique(np.insert(self.choice[rows], 0, -1), return_inverse=True)
        return Given(choice[1:] - 1, tuple(self.answers[at] for at in kept[1:]), self.key)


@dataclass(frozen=True, eq=False)
class Responses:
    roster: Roster
    questions: tuple[str, ...]
    marks: Floats  # (learners, questions), NaN without a mark
    full: Floats  # (questions,) full marks as the file states them, else NaN
    blank: Bools  # (learners, questions): asked, and left blank
    given: Mapping[str, Given] = field(default_factory=dict)
    scoring: Scoring = Scoring()
    source: str = "The results"  # for messages

    def __post_init__(self) -> None:
        shape = len(self.roster), len(self.questions)
        require_size(*shape, self.source)
        if not self.marks.shape == self.blank.shape == shape or self.full.shape != shape[1:]:
            raise RldmError(f"Expected marks of shape {shape}, but got {self.marks.shape}.")
        for array in self.marks, self.full, self.blank:
            array.flags.writeable = False

    @classmethod
    def scored(cls, roster: Roster, questions: Sequence[str], answers: Ints) -> Responses:
        """From a matrix of 1, 0 and EMPTY."""
        return cls.of_shares(roster, questions, np.where(answers < 0, np.nan, answers))

    @classmethod
    def of_shares(cls, roster: Roster, questions: Sequence[str], shares: Floats) -> Responses:
        """From shares of full marks, with NaN for a blank."""
        marks, full = shares.astype(np.float32), np.ones(len(questions))
        return cls(roster, tuple(questions), marks, full, np.isnan(marks))

    @cached_property
    def column(self) -> dict[str, int]:
        return {question: column for column, question in enumerate(self.questions)}

    @cached_property
    def answered(self) -> Bools:
        answered = ~np.isnan(self.marks)
        for question, given in self.given.items():
            to_mark = np.array([*(not each.kind for each in given.answers), False])
            answered[:, self.column[question]] |= to_mark[given.choice]
        return answered

    @property
    def present(self) -> Bools:
        """(learners,) those who answered anything."""
        return np.asarray(self.answered.any(axis=1))

    @cached_property
    def digest(self) -> str:
        about = self.roster.ids, self.roster.names, self.source  # the scorer's notes name them
        given = [
            part
            for question, each in self.given.items()
            for part in (question, each.choice, each.answers, each.key)
        ]
        return digest(
            *about, self.questions, self.marks, self.full, self.blank, self.scoring, *given
        )

    def only(self, rows: Sequence[int] | Ints) -> Responses:
        rows = np.asarray(rows, dtype=np.intp)
        given = {question: each.only(rows) for question, each in self.given.items()}
        marks, blank = self.marks[rows], self.blank[rows]
        return Responses(
            self.roster.only(rows),
            self.questions,
            marks,
            self.full,
            blank,
            given,
            self.scoring,
            self.source,
        )


def require_size(learners: int, questions: int, where: str) -> None:
    limits.require_within(learners, limits.in_force().learners, "learners", where)
    limits.require_within(questions, limits.in_force().items, "questions", where)
    limits.require_within(learners * questions, limits.in_force().answers, "answers", where)
