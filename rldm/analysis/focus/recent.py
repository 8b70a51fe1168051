"""The marks by which a class is judged today: each learner's latest on each recent question."""

from typing import NamedTuple

import numpy as np

from rldm.analysis.answers.scripts import scripts_of
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.ladder_fit import LadderFit
from rldm.memory import remembered
from rldm.model.diagnosis import Diagnosis

RECENT = 6.0  # weeks before a concept was last asked
IMAGINED = 1000  # learners, who stand for those of a calibration


class Marks(NamedTuple):
    """A column is a question at a learner's first, second or later try. Follow-ups are left out."""

    shares: Floats  # (learners, columns) of full marks, or NaN
    full: Floats  # (columns,)
    question: Ints  # as in `Scripts`
    levels: Ints  # (columns, concepts)
    occasion: Ints  # the last on which it was answered

    @property
    def uses(self) -> Bools:
        return self.levels > 0

    def only(self, rows: Ints | slice, columns: Bools | slice) -> Marks:
        about = self.question[columns], self.levels[columns], self.occasion[columns]
        return Marks(self.shares[rows][:, columns], self.full[columns], *about)

    def success(self) -> Floats:
        """(columns,) the mean share of full marks."""
        return np.nansum(self.shares, axis=0) / self.answers().clip(1)

    def answers(self) -> Ints:
        return np.asarray((~np.isnan(self.shares)).sum(axis=0))


@remembered
def latest_marks(diagnosis: Diagnosis) -> Marks:
    scripts = scripts_of(diagnosis)
    columns, sources = [], []
    for question in dict.fromkeys(scripts.question[scripts.for_all].tolist()):
        asked = np.flatnonzero((scripts.question == question) & scripts.for_all)
        answered = scripts.answered[:, asked]
        tries, last = answered.sum(axis=1), asked[-1 - answered[:, ::-1].argmax(axis=1)]
        latest = scripts.shares[np.arange(len(last)), last]
        for number in np.flatnonzero(np.bincount(tries)[1:]) + 1:
            columns.append(np.where(tries == number, latest, np.nan))
            sources.append(last[tries == number].max())
    shares = np.array(columns, np.float32).reshape(len(sources), len(diagnosis.learners)).T
    about = scripts.question[sources], scripts.levels[sources], scripts.occasion[sources]
    return Marks(shares, scripts.full[sources], *about)


@remembered
def recent_marks(diagnosis: Diagnosis) -> Marks:
    """Without the questions that lie weeks behind the latest on their concepts."""
    every = latest_marks(diagnosis)
    week = diagnosis.askings.weeks[every.occasion, None] * every.uses
    is_recent = every.uses & (week >= week.max(axis=0, initial=0) - RECENT)
    return every.only(slice(None), is_recent.any(axis=1))


@remembered
def calibration_marks(diagnosis: Diagnosis) -> Floats | None:
    """Shares, on the columns of `recent_marks`, of learners drawn from the course's calibration.

    A question that it lacks, or that has steps, has none. None without one that knows its learners.
    """
    fit, calibration = diagnosis.fit, diagnosis.course.calibration
    if not (isinstance(fit, LadderFit) and fit.calibrated and calibration and calibration.learners):
        return None
    recent, ladder, rng = recent_marks(diagnosis), fit.calibrated, np.random.default_rng(0)
    column = np.argmax(diagnosis.fit_items == recent.question[:, None], axis=1)
    if calibration.past and (schedule := diagnosis.problem.schedule):  # it knows each date
        is_question = schedule.item == column[:, None]
        is_then = is_question & (schedule.occasion == recent.occasion[:, None])
        ladder, column = fit.as_asked, np.argmax(1 * is_question + is_then, axis=1)
    chance = ladder.chance(ladder.standings(rng, -(-IMAGINED // len(ladder))))[column]
    worth = ladder.worth[column].round().astype(int)
    shares = rng.binomial(worth, chance.reshape(len(column), -1).T.clip(0, 1)) / worth
    items = [diagnosis.bank.items[row] for row in recent.question]
    is_known = [item.step is None and item.id in calibration.bank.ids for item in items]
    return np.where(is_known, shares, np.nan).astype(np.float32)
