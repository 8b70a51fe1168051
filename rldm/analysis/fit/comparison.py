"""All five methods on the same items and answers (the paper's Tables 6 and 7)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Literal

import numpy as np
import pandas as pd

from rldm.analysis.fit.likelihood import fit_figures
from rldm.engine.arrays import EMPTY, Bools, Floats
from rldm.engine.methods import METHODS, Method
from rldm.errors import RldmError, TooLargeError
from rldm.model.askings import score_course
from rldm.model.course import Course
from rldm.model.diagnosing import diagnose_scored
from rldm.model.diagnosis import Diagnosis
from rldm.model.scoring import Scored
from rldm.progress import Progress, part_of, silent

HELD_OUT = 0.15
ENOUGH_HELD_OUT = 600  # answers; a small class is split several times to reach it
MOST_SPLITS = 4
SUREST = 0.001  # no prediction is taken as surer, or one answer could decide the mean
COLUMNS = ["method", "loglik", "parameters", "aic", "bic", "heldout_log_loss"]

type Note = Literal["too_large", "sampled", "unconverged"]


@dataclass(frozen=True, eq=False)
class Comparison:
    table: pd.DataFrame
    diagnoses: dict[str, Diagnosis]  # of the methods that could run
    notes: dict[str, list[Note]]  # of every method
    best: str | None  # on held-out answers, if there are enough to hold some out
    tied: list[str]  # within two standard errors of the best
    best_by_bic: str
    ignores_partial_marks: bool


def compare_methods(course: Course, progress: Progress = silent) -> Comparison:
    """Fit every method to the same answers, and score each on held-out ones.

    Items that everyone got right or wrong are left out for all, as the paper's method must.

    Marks in between are wrong for all, so that the likelihoods are of the same answers. So too,
    a course is taken as one test, of each learner's latest answers.
    """
    whole = score_course(course)[0]
    scored, ids = whole._replace(credit=None), np.array(whole.bank.ids)
    varied = (scored.answers == 1).any(axis=0) & (scored.answers == 0).any(axis=0)
    varied &= ~np.isin(ids, list(course.left_out))
    if not varied.any():
        raise RldmError(
            "No question has both right and wrong answers, so there is nothing to compare."
            + " Only full marks are right here; a pass mark changes that."
            * (whole.credit is not None)
        )
    course = replace(course, left_out=frozenset(ids[~varied].tolist()))
    hidden = _splits(np.asarray(scored.answers != EMPTY) & varied, course, scored.bank.ids)
    rows: list[dict[str, object]] = []
    diagnoses, losses = {}, {}
    notes: dict[str, list[Note]] = {}
    ends = np.linspace(0, 1, len(METHODS) * (1 + len(hidden)) + 1)
    stages = (part_of(progress, *span) for span in pairwise(ends))
    for name, method in METHODS.items():
        first, *later = islice(stages, 1 + len(hidden))
        try:
            diagnoses[name] = diagnose_scored(scored, course, first, method)
        except TooLargeError:
            rows.append({"method": name})
            notes[name] = ["too_large"]
            continue
        found = [
            _held_out_losses(scored, course, method, mask, stage)
            for mask, stage in zip(hidden, later, strict=True)
        ]
        losses[name] = np.concatenate(found) if found else np.array([np.nan])
        figures, notes[name] = fit_figures(diagnoses[name]), []
        if figures["inference"] == "sampled":
            notes[name].append("sampled")
        if not figures["converged"]:
            notes[name].append("unconverged")
        rows.append(figures | {"heldout_log_loss": losses[name].mean()})
    table = pd.DataFrame(rows, columns=COLUMNS)
    table = table.astype({"parameters": "Int64" if table["parameters"].max() < 2**62 else float})
    best, tied = _best(losses) if hidden else (None, [])
    by_bic = table.sort_values("bic")["method"].iloc[0]
    return Comparison(table, diagnoses, notes, best, tied, by_bic, whole.credit is not None)


def _held_out_losses(
    scored: Scored, course: Course, method: Method, hidden: Bools, progress: Progress
) -> Floats:
    """The log loss of each `hidden` answer, under a fit to the others."""
    seen = scored._replace(answers=np.where(hidden, np.int8(EMPTY), scored.answers))
    predicted = diagnose_scored(seen, course, progress, method).predict()
    chance = predicted[hidden].clip(SUREST, 1 - SUREST)
    return -np.log(np.where(scored.answers[hidden] == 1, chance, 1 - chance))


def _splits(usable: Bools, course: Course, ids: Sequence[str]) -> list[Bools]:
    """Masks of answers to hold out. They do not overlap, and do not depend on the files' order."""
    ranks = (np.argsort(np.argsort(names)) for names in (course.roster.ids, ids))
    luck = np.random.default_rng(course.seed).random(usable.shape, dtype=np.float32)[np.ix_(*ranks)]
    splits = min(MOST_SPLITS, int(np.ceil(ENOUGH_HELD_OUT / (HELD_OUT * usable.sum()))))
    masks = (usable & (luck // HELD_OUT == split) for split in range(splits))
    return [mask for mask in masks if mask.any() and usable.sum() >= 40]


def _best(losses: dict[str, Floats]) -> tuple[str, list[str]]:
    best = min(losses, key=lambda name: losses[name].mean())
    gaps = {name: each - losses[best] for name, each in losses.items() if name != best}
    return best, [
        name for name, gap in gaps.items() if gap.mean() < 2 * gap.std() / np.sqrt(len(gap))
    ]
