"""Who to check again: open verdicts, old ones, and answers that fit no profile."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.analysis.teaching.verdicts import Verdict
from rldm.engine import cores
from rldm.engine.arrays import Ints
from rldm.memory import remembered
from rldm.model.diagnosis import Diagnosis

LEANING = 0.6
JUDGED_AT_ONCE = 1000  # learners, so that a district stops once its list is full
MISFIT = -2.0  # standard deviations less likely than the model's own learners


class Misfit(NamedTuple):
    learner: int
    hard: list[str]  # the items that they got right
    easy: list[str]  # and the easier ones that they got wrong


def open_cases(view: TeacherView, rows: Ints, concept: int) -> dict[str, Ints]:
    """The learners whose verdict on the target is open, as "leans_yes", "even" and "leans_no"."""
    rows = rows[view.verdict[rows, concept] == Verdict.CHECK]
    reached = view.reached[rows, concept]
    # Beyond the usual thresholds, a verdict is open because the learner's answers disagree.
    leans = np.select(
        [abs(reached - 0.5) >= 0.3, reached >= LEANING, reached <= 1 - LEANING], [1, 0, 2], 1
    )
    found = {
        leaning: rows[leans == at] for at, leaning in enumerate(("leans_yes", "even", "leans_no"))
    }
    return {leaning: learners for leaning, learners in found.items() if len(learners)}


def stale_concepts(view: TeacherView, rows: Ints) -> dict[int, int]:
    """Those that most of these learners have not been asked for weeks, with the last occasion."""
    stale, last = view.stale[rows], view.diagnosis.last_answered[rows]
    mostly = 2 * stale.sum(axis=0) > view.known[rows].sum(axis=0)
    return {int(at): int(last[stale[:, at], at].max()) for at in np.flatnonzero(mostly)}


def misfit_rows(diagnosis: Diagnosis, rows: Ints) -> Ints:
    """Those whose answers hold far more slips and guesses than any profile explains.

    This is the person-fit index l_z = Σ (y − p) logit p / √Σ p (1 − p) logit² p, where each item
    enters with its guess and with 1 − slip, weighted by the posterior of meeting its needs.
    """
    items = diagnosis.fit_items
    shares, before = diagnosis.shares[rows][:, items], diagnosis.fit.held_out_mastery(rows)
    marks, answered = np.nan_to_num(shares), ~np.isnan(shares)
    rates = [each[items].clip(0.02, 0.98) for each in diagnosis.rates]
    joint = [
        prior * rate**marks * (1 - rate) ** (1 - marks)
        for prior, rate in zip((1 - before, before), rates, strict=True)
    ]
    surprise, variance = np.zeros(len(rows)), np.full(len(rows), 1e-9)
    for rate, own in zip(rates, joint, strict=True):
        odds, weight = np.log(rate / (1 - rate)), answered * own / sum(joint)
        surprise += (weight * (marks - rate)) @ odds
        variance += weight @ (rate * (1 - rate) * odds**2)
    return rows[surprise / np.sqrt(variance) < MISFIT]


@remembered
def misfits(view: TeacherView, rows: Ints, most: int = 50) -> list[Misfit]:
    """Learners who got hard questions right and easier ones on the same concepts wrong."""
    diagnosis = view.diagnosis
    required, ids = diagnosis.required, np.array(diagnosis.bank.ids)
    within = np.ones((len(ids), len(ids)), dtype=bool)
    for levels in required.T:
        within &= levels[:, None] <= levels
    easier = within & ~within.T & diagnosis.counted[:, None]
    found = []
    runs = (misfit_rows(diagnosis, rows[run]) for run in cores.spans(len(rows), JUDGED_AT_ONCE))
    for row in map(int, chain.from_iterable(runs)):
        upsets = easier & (diagnosis.answers[row] == 0)[:, None] & (diagnosis.answers[row] == 1)
        hard, easy = ids[upsets.any(axis=0)].tolist(), ids[upsets.any(axis=1)].tolist()
        if len(hard) > 1 and len(easy) > 1:
            found.append(Misfit(row, hard, easy))
        if len(found) == most:
            break
    return found
