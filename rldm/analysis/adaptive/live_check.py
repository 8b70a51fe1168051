"""An adaptive check of one learner: ask, mark, and stop when sure enough."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from rldm.analysis.adaptive.selection import WORTH_ASKING, ItemSelector
from rldm.analysis.teaching.level_table import levels_table
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.fitted import Fit
from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.model.diagnosing import diagnose
from rldm.model.quiz import Quiz
from rldm.model.responses import Responses, Roster

SURE = 0.85
LENGTH = 90


def sureness(scored: Fit) -> Floats:
    """(learners,) the chance that the likeliest band is the true one on every concept at once."""
    return scored.on_floors().max(axis=2).prod(axis=1)


def best_next(selector: ItemSelector, shares: Floats) -> Ints:
    """(learners,) the most informative unanswered item, or -1 where none would help."""
    told = np.where(selector.free(shares), selector.prospect(shares).information, 0)
    return np.where(told.max(axis=1) > WORTH_ASKING, told.round(6).argmax(axis=1), -1)


@dataclass(frozen=True, eq=False)
class LiveCheck:
    """An adaptive check in progress. `answer` and `undo` return a new one."""

    selector: ItemSelector
    before: Floats  # one row of the selector's shares: what was known when the check began
    sure: float = SURE
    length: int = LENGTH
    asked: tuple[tuple[str, float], ...] = ()

    @classmethod
    def begin(
        cls,
        selector: ItemSelector,
        before: Floats | None = None,
        sure: float = SURE,
        length: int = LENGTH,
    ) -> LiveCheck:
        if not 0 < sure <= 1 or length < 1:
            raise RldmError(
                "A check needs a sureness above 0 and at most 1, and a length of 1 or more."
            )
        return cls(
            selector,
            np.full(len(selector.bank), np.nan, np.float32) if before is None else before,
            sure,
            length,
        )

    @cached_property
    def _shares(self) -> Floats:
        answers = self.before.copy()
        for item, right in self.asked:
            answers[self.selector.bank.ids.index(item) - len(self.selector.bank)] = right
        return answers[None]

    @cached_property
    def _scored(self) -> Fit:
        return self.selector.score(self._shares)

    @property
    def most_questions(self) -> int:
        """Its length, or as many as the bank had left to ask when it began."""
        return min(self.length, int(self.selector.free(self.before[None]).sum()))

    @property
    def sureness(self) -> float:
        return float(sureness(self._scored)[0])

    @cached_property
    def next_item(self) -> str | None:
        """None once the check is sure enough, at its length, or out of useful questions."""
        if len(self.asked) >= self.length or self.sureness >= self.sure:
            return None
        best = best_next(self.selector, self._shares)[0]
        return None if best < 0 else self.selector.bank.ids[best]

    def answer(self, right: float) -> LiveCheck:
        """True or False, or a share of full marks."""
        if not 0 <= right <= 1:
            raise RldmError(f"An answer is True, False or a share of full marks, not {right}.")
        if self.next_item is None:
            raise RldmError("This check is over, so there is no question to answer.")
        share = float(right) if 0 < right < 1 else bool(right)
        return replace(self, asked=(*self.asked, (self.next_item, share)))

    def undo(self) -> LiveCheck:
        return replace(self, asked=self.asked[:-1])

    def responses(self, roster: Roster) -> Responses:
        """What was asked, as the results of the one learner in `roster`."""
        items, answers = zip(*self.asked, strict=True)
        return Responses.of_shares(roster, items, np.array([answers], dtype=np.float32))

    @cached_property
    def view(self) -> TeacherView | None:
        """The diagnosis so far; None before any answer."""
        if np.isnan(self._shares).all():
            return None
        bank = self.selector.bank
        # Answers are already marked here, so each step stands as an item of its own.
        whole = replace(
            bank,
            items=tuple(
                item._replace(question=item.id, step=None, points=None) for item in bank.items
            ),
        )
        course = Course(
            whole, self._quizzes(), calibration=replace(self.selector.calibration, keys={})
        )
        return TeacherView(course, diagnose(course))

    def _quizzes(self) -> tuple[Quiz, ...]:
        """The learner's part in each of the course's quizzes, and then what is known now."""
        ids, past, quizzes = np.array(self.selector.bank.ids), self.selector.past, []
        earlier, now = np.split(self._shares[0], [-len(ids)])

        def own(questions: Ints | Bools, shares: Floats) -> Responses:
            return Responses.of_shares(
                Roster.of(["learner"]), ids[questions].tolist(), shares[None]
            )

        for at in np.unique(past.quiz) if past else ():
            assert past is not None
            first, date, _ = past.occasions[past.occasion[(columns := past.quiz == at)][0]]
            quizzes.append(
                Quiz(own(past.item[columns], earlier[columns]), "", date, follow_up=at != first)
            )
        if (answered := ~np.isnan(now)).any():
            quizzes.append(Quiz(own(answered, now[answered]), follow_up=True))
        return tuple(quizzes)

    @property
    def levels(self) -> pd.DataFrame:
        """As levels.csv, for the concepts asked so far."""
        if self.view is None:
            raise RldmError("Nothing has been answered yet.")
        return levels_table(self.view.diagnosis).drop(columns="learner")
