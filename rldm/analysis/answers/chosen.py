"""The answers given to each question of a quiz, and who gave them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rldm.engine.arrays import Floats, Ints
from rldm.memory import remembered
from rldm.model.bank import Item, ItemBank
from rldm.model.changes.corrections import marks_of
from rldm.model.course import Course
from rldm.model.keys import exact
from rldm.model.marking import Marker
from rldm.model.quiz import Quiz
from rldm.model.responses import Responses
from rldm.model.scoring import ROUNDING, Corrections

STRONG = 0.25  # the share of the learners, by their marks on the quiz's other questions
FEWEST_STRONG = 6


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


@dataclass(frozen=True, eq=False)
class Asked:
    """One question in one quiz. Arrays run over the quiz's learners."""

    sitting: "Sitting"
    item: Item
    shares: Floats  # of full marks, or NaN

    @property
    def has_answers(self) -> bool:
        return self.item.question in self.sitting.quiz.responses.given

    @cached_property
    def choice(self) -> tuple[Ints, list[tuple[str, str]]]:
        """Each learner's position among the distinct answers and versions, or -1; and those."""
        responses, question = self.sitting.quiz.responses, self.item.question
        if (given := responses.given.get(question)) is None:
            marks = (self.shares * self.sitting.full[question]).round(2)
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
        labels = self.item.misconception_of if self.has_answers else {}
        for own in np.split(order, np.flatnonzero(np.diff(choice[order])) + 1):
            if (at := choice[own[0]]) >= 0:
                (answer, version), shares = texts[at], self.shares[own]
                right = (
                    None if np.isnan(shares).all() else bool(np.nanmedian(shares) > 1 - ROUNDING)
                )
                label = "" if right or version else labels.get(exact(answer), "")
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
        if not self.has_answers or STRONG * marked.sum() < FEWEST_STRONG:
            return None
        others = (won - self.shares)[marked] / (answered - 1)[marked].clip(1)
        strong = self.sitting.rows[marked][others >= np.quantile(others, 1 - STRONG)]
        for option in self.options[:8]:
            chose = int(np.isin(option.rows, strong).sum())
            if option.right is False and 2 * chose > len(strong):
                return Misled(option, chose, len(strong))
        return None

    def answer_of(self, row: int) -> str:
        """Empty where the file has only marks."""
        choice, texts = self.choice
        own = choice[self.sitting.rows == row]
        return texts[own[0]][0] if self.has_answers and len(own) and own[0] >= 0 else ""

    def key_for(self, row: int) -> str:
        """The commonest right answer in this learner's version; else the key, if there is one."""
        version = next((each.version for each in self.options if row in each.rows), "")
        right = (each.answer for each in self.options if each.right and each.version == version)
        known = (
            "" if version else Marker(self.sitting.bank, self.sitting.quiz.responses).key(self.item)
        )
        return next(right, known) if self.has_answers else known


@dataclass(frozen=True, eq=False)
class Sitting:
    """One quiz, marked as far as its keys allow."""

    bank: ItemBank
    quiz: Quiz
    rows: Ints  # its learners', in the course's roster
    shares: Floats  # (its learners, its questions)
    full: dict[str, float]

    @cached_property
    def totals(self) -> tuple[Floats, Ints]:
        return np.nansum(self.shares, axis=1), (~np.isnan(self.shares)).sum(axis=1)

    @cached_property
    def questions(self) -> dict[str, Asked]:
        return {
            name: Asked(self, self.bank.questions.get(name, Item(name)), shares)
            for name, shares in zip(self.quiz.responses.questions, self.shares.T, strict=True)
        }

    def hardest_first(self, rows: Ints) -> list[Asked]:
        """Those that the strong learners got wrong lead, as their keys may be."""
        return sorted(
            self.questions.values(),
            key=lambda each: (not each.misled, np.nan_to_num(each.share_right(rows), nan=2)),
        )


@remembered
def sittings(course: Course) -> dict[int, Sitting]:
    """Of the quizzes that count, by position."""
    found = {}
    for at, quiz in course.counting.items():
        shares, full = _marked(quiz.responses, course.bank, dict(quiz.corrections))
        rows = np.array([course.roster.row[id_] for id_ in quiz.responses.roster.ids])
        found[at] = Sitting(course.bank, quiz, rows, shares, full)
    return found


@remembered
def _marked(
    responses: Responses, bank: ItemBank, corrections: Corrections
) -> tuple[Floats, dict[str, float]]:
    shares, full = marks_of(bank, Quiz(responses, corrections=corrections))
    own = shares.to_numpy().clip(0, 1)
    if responses.scoring.blanks == "wrong":
        own[responses.blank & responses.present[:, None] & np.isnan(own)] = 0
    return own, dict(zip(responses.questions, full, strict=True))
