"""A course's scored answers. An asking is an item in one quiz."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rldm.engine.arrays import EMPTY, Bools, Floats, Ints
from rldm.model.course import Course
from rldm.model.scoring import Scored, mostly_right, score, shares_of
from rldm.model.timeline import Occasion, is_for_all, timeline
from rldm.words import listed


@dataclass(frozen=True, eq=False)
class Askings:
    """They stand in order of time."""

    item: Ints  # (askings,) a row of the scored bank
    quiz: Ints  # (askings,) a position in the course
    occasion: Ints  # (askings,)
    for_all: Bools  # (askings,) as `is_for_all`
    occasions: list[Occasion]
    answers: Ints  # (learners, askings): 1, 0 or EMPTY
    credit: Floats | None  # as in Scored

    @classmethod
    def at_once(cls, scored: Scored, occasion: Occasion) -> Askings:
        item = np.arange(len(scored.bank))
        quiz = np.full_like(item, occasion.quiz)
        return cls(
            item, quiz, np.zeros_like(item), item >= 0, [occasion], scored.answers, scored.credit
        )

    @cached_property
    def shares(self) -> Floats:
        return shares_of(self.answers) if self.credit is None else self.credit

    @property
    def weeks(self) -> Floats:
        """(occasions,)."""
        return np.array([each.week for each in self.occasions])

    @property
    def repeats(self) -> bool:
        return len(self.item) > self.item.max() + 1

    @property
    def by_most(self) -> Bools:
        """(askings,) those for all, on a date when most of the learners so far were asked.

        What one class gains must not be handed to the classes that did not sit.
        """
        answered = self.answers != EMPTY
        dates = (self.occasion == at for at in range(len(self.occasions)))
        sat = np.array([answered[:, date].any(axis=1) for date in dates])
        is_most = 2 * sat.sum(axis=1) > np.logical_or.accumulate(sat).sum(axis=1)
        return self.for_all & is_most[self.occasion]

    def graded(self, counts_shares: bool) -> Askings:
        """For a method that counts marks in between, or for one that does not."""
        if counts_shares and self.credit is not None:
            return replace(self, answers=mostly_right(self.credit))
        return replace(self, credit=None)

    def only(self, kept: Bools) -> Askings:
        """With the other answers empty."""
        credit = None if self.credit is None else np.where(kept, self.credit, np.float32(np.nan))
        return replace(self, answers=np.where(kept, self.answers, np.int8(EMPTY)), credit=credit)

    def columns(self, kept: Bools) -> Askings:
        credit = None if self.credit is None else self.credit[:, kept]
        parts = self.item[kept], self.quiz[kept], self.occasion[kept], self.for_all[kept]
        return Askings(*parts, self.occasions, self.answers[:, kept], credit)

    @cached_property
    def latest(self) -> Ints:
        """(learners, items): the asking of each learner's last answer; else of the first."""
        latest = np.tile(np.unique(self.item, return_index=True)[1], (len(self.answers), 1))
        for asking, item in enumerate(self.item):
            latest[self.answers[:, asking] != EMPTY, item] = asking
        return latest

    def latest_only(self) -> Askings:
        if not self.repeats:
            return self
        return self.only(self.latest[:, self.item] == np.arange(len(self.item)))

    def into(self, scored: Scored) -> Scored:
        """With each learner's latest answer to each item."""
        rows = np.arange(len(self.answers))[:, None]
        credit = None if self.credit is None else self.credit[rows, self.latest]
        return scored._replace(answers=self.answers[rows, self.latest], credit=credit)


def score_course(course: Course) -> tuple[Scored, Askings]:
    """Each learner's latest answer to each item, and all their answers."""
    bank, quizzes, roster = course.bank_in_use, course.require_quizzes(), course.roster
    course.require_within_limits()
    tagged = bank.tagged_questions
    ready = {at: q for at, q in quizzes.items() if not tagged.isdisjoint(q.responses.questions)}
    parts = {
        at: score(bank, course.marked(quiz), quiz.corrections)
        for at, quiz in (ready or quizzes).items()
    }
    occasions, occasion_of = timeline(ready, roster)
    if len(course.quizzes) == 1:
        return parts[0], Askings.at_once(parts[0], occasions[0])
    ids = [item for part in parts.values() for item in part.bank.ids]
    covered = bank.only(np.isin(bank.ids, ids))
    quiz = np.repeat(list(parts), [len(part.bank) for part in parts.values()])
    answers = np.full((len(roster), len(ids)), EMPTY, dtype=np.int8)
    is_graded = any(part.credit is not None for part in parts.values())
    credit = shares_of(answers) if is_graded else None
    for at, part in parts.items():
        cells = np.ix_([roster.row[id_] for id_ in ready[at].responses.roster.ids], quiz == at)
        answers[cells] = part.answers
        if credit is not None:
            credit[cells] = part.shares()
    row = {item: at for at, item in enumerate(covered.ids)}
    item, occasion = np.array([row[each] for each in ids]), [occasion_of[at] for at in quiz]
    for_all = np.isin(quiz, [at for at, each in ready.items() if is_for_all(each, roster)])
    askings = Askings(item, quiz, np.array(occasion), for_all, occasions, answers, credit)
    remarks = [*dict.fromkeys(remark for part in parts.values() for remark in part.remarks)]
    if waiting := [each.responses.source for at, each in quizzes.items() if at not in ready]:
        remarks.append(f"Left out, as no question has a level yet: {listed(waiting)}.")
    keys = {item: key for part in parts.values() for item, key in part.keys.items()}
    return askings.into(Scored(covered, answers, tuple(remarks), keys, credit)), askings
