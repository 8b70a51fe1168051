"""The answers given to each question of a quiz, and who gave them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Floats, Ints
from rldm.errors import RldmError
from rldm.memory import remembered
from rldm.model.bank import Item, ItemBank
from rldm.model.course import Course
from rldm.model.marking import Marker
from rldm.model.quiz import Quiz
from rldm.model.responses import MASK, Responses
from rldm.model.scoring import ROUNDING, Corrections, Settled, settled

STRONG = 0.25  # the share of the learners, by their marks on the quiz's other questions
FEWEST_STRONG = 6  # who are at most half of the learners


class Option(NamedTuple):
    """One answer; or one mark, where the file has no answers."""

    answer: str
    version: str  # where learners had different ones
    rows: Ints  # of those who gave it, in the course's roster
    right: bool | None  # for full marks; None while there is no key
    misconception: str


class Misled(NamedTuple):
    """A wrong answer that most of the strong learners gave."""

    option: Option
    strong: int
    among: int
    doubts_key: bool  # they gave it more often than the others did, as they would a right one


@dataclass(frozen=True, eq=False)
class Asked:
    """One question in one quiz. Arrays run over the quiz's learners."""

    sitting: Sitting
    item: Item
    shares: Floats  # of full marks, or NaN
    full: float

    @property
    def has_answers(self) -> bool:
        return self.item.question in self.sitting.quiz.responses.given

    @cached_property
    def choice(self) -> tuple[Ints, list[tuple[str, str]]]:
        """Each learner's position among the distinct answers and versions, or -1; and those."""
        responses, question = self.sitting.quiz.responses, self.item.question
        if (given := responses.given.get(question)) is None:
            marks = (self.shares * self.full).round(2)
            distinct, choice = np.unique(marks, return_inverse=True)
            return np.where(np.isnan(marks), -1, choice), [(f"{each:g}", "") for each in distinct]
        texts = [(each.text, each.version * (len(given.versions) > 1)) for each in given.answers]
        place = {text: at for at, text in enumerate(dict.fromkeys(texts))}
        choice = np.array([*map(place.__getitem__, texts), -1])[given.choice]
        said = responses.answered[:, responses.column[question]] | ~np.isnan(self.shares)
        for who, corrected in self.sitting.quiz.corrections:  # the answer read was not theirs
            said[responses.roster.row[who]] &= corrected != question
        return np.where(said, choice, -1), list(place)

    @cached_property
    def options(self) -> list[Option]:
        """The commonest first."""
        (choice, texts), found = self.choice, []
        order = np.argsort(choice, kind="stable")
        labels = self.item.labels_among([text for text, _ in texts]) if self.has_answers else {}
        for own in np.split(order, np.flatnonzero(np.diff(choice[order])) + 1):
            if (at := choice[own[0]]) >= 0:
                (answer, version), shares = texts[at], self.shares[own]
                right = (
                    None if np.isnan(shares).all() else bool(np.nanmedian(shares) > 1 - ROUNDING)
                )
                label = "" if right or version else labels.get(answer, "")
                found.append(Option(answer, version, self.sitting.rows[own], right, label))
        return sorted(found, key=lambda each: -len(each.rows))

    def share_right(self, rows: Ints) -> float:
        """Among these learners of the course; NaN if none has a mark."""
        own = self.shares[np.isin(self.sitting.rows, rows) & ~np.isnan(self.shares)]
        return float(own.mean()) if len(own) else np.nan

    @cached_property
    def misled(self) -> Misled | None:
        won, answered = self.sitting.totals
        marked = ~np.isnan(self.shares)
        if not self.has_answers or marked.sum() < 2 * FEWEST_STRONG:
            return None
        others = (won - self.shares)[marked] / (answered - 1)[marked].clip(1)
        least = np.sort(others)[-max(FEWEST_STRONG, round(STRONG * len(others)))]
        strong = self.sitting.rows[marked][others >= least]
        for option in self.options[:8]:
            chose = int(np.isin(option.rows, strong).sum())
            if option.right is False and option.answer != MASK and 2 * chose > len(strong):
                is_theirs = chose / len(strong) > len(option.rows) / marked.sum()
                return Misled(option, chose, len(strong), bool(is_theirs))
        return None

    @property
    def doubts_key(self) -> bool:
        return bool(self.misled and self.misled.doubts_key)

    @cached_property
    def _option_of(self) -> dict[int, Option]:
        return {row: each for each in self.options for row in each.rows.tolist()}

    @cached_property
    def _commonest_right(self) -> dict[str, str]:
        """By version."""
        return {each.version: each.answer for each in reversed(self.options) if each.right}

    def answer_of(self, row: int) -> str:
        """Empty where the file has only marks."""
        own = self._option_of.get(row)
        return own.answer if own and self.has_answers and own.answer != MASK else ""

    def key_for(self, row: int) -> str:
        """The commonest right answer in this learner's version; else the key, if there is one."""
        version = own.version if (own := self._option_of.get(row)) else ""
        right = self._commonest_right.get(version, MASK) if self.has_answers else MASK
        if right != MASK or version:
            return "" if right == MASK else right
        return Marker(self.sitting.bank, self.sitting.quiz.responses).key(self.item)


@dataclass(frozen=True, eq=False)
class Sitting:
    """One quiz, marked as far as its keys allow."""

    bank: ItemBank
    quiz: Quiz
    rows: Ints  # its learners', in the course's roster
    marked: Settled

    @cached_property
    def totals(self) -> tuple[Floats, Ints]:
        shares = self.marked.shares
        return np.nansum(shares, axis=1), (~np.isnan(shares)).sum(axis=1)

    @cached_property
    def questions(self) -> dict[str, Asked]:
        columns = zip(
            self.quiz.responses.questions, self.marked.shares.T, self.marked.full, strict=True
        )
        return {
            name: Asked(self, self.bank.questions[name], shares, full)
            for name, shares, full in columns
            if name in self.bank.questions
        }

    def hardest_first(self, rows: Ints) -> list[Asked]:
        """Those whose keys are in doubt lead."""
        return sorted(
            self.questions.values(),
            key=lambda each: (not each.doubts_key, np.nan_to_num(each.share_right(rows), nan=2)),
        )


@remembered
def sittings(course: Course) -> dict[int, Sitting]:
    """Of the quizzes that count, by position."""
    found = {}
    for at, quiz in course.counting.items():
        marked = _settled(quiz.responses, course.bank, dict(quiz.corrections))
        rows = np.array([course.roster.row[id_] for id_ in quiz.responses.roster.ids])
        found[at] = Sitting(course.bank, quiz, rows, marked)
    return found


@remembered
def _settled(responses: Responses, bank: ItemBank, corrections: Corrections) -> Settled:
    return settled(bank, responses, corrections)


def unsettled(course: Course) -> RldmError | None:
    """The first doubt that keeps some question from being marked."""
    return next(filter(None, (own.marked.problem for own in sittings(course).values())), None)
