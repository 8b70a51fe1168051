"""All five methods on the same items and answers (the paper's Tables 6 and 7)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.engine.arrays import EMPTY, Bools, Floats
from rldm.engine.methods import METHODS
from rldm.errors import RldmError, TooLargeError
from rldm.model.assessment import Assessment
from rldm.model.diagnosis import Diagnosis, diagnose_scored
from rldm.model.scoring import score
from rldm.progress import Progress, part_of, silent
from rldm.reports.tables import fit_figures
from rldm.words import listed, say

HELD_OUT = 0.15
ENOUGH_HELD_OUT = 600  # answers; a small class is split several times to reach it
MOST_SPLITS = 4
SUREST = 0.001  # no prediction is taken as surer, or one answer could decide the mean
ALL_OR_NOTHING = " Only full marks are right here, for every method; a pass mark changes that."
COLUMNS = ["method", "loglik", "parameters", "aic", "bic", "heldout_log_loss", "note"]


class Comparison(NamedTuple):
    table: pd.DataFrame
    verdict: str
    diagnoses: dict[str, Diagnosis]

    def profile(self, learner: str) -> pd.DataFrame:
        """One learner's level on each concept under each method."""
        first = next(iter(self.diagnoses.values()))
        if learner not in first.learners:
            raise RldmError(f'The test has no learner "{learner}".')
        row = first.learners.index(learner)
        levels = {
            name: [
                say("level.not_assessed") if level < 0 else each.bank.scale.name(level)
                for level in each.level[row]
            ]
            for name, each in self.diagnoses.items()
        }
        return pd.DataFrame({"concept": first.concepts} | levels)


def compare(assessment: Assessment, progress: Progress = silent) -> Comparison:
    """Items that everyone got right or wrong are left out for all, as the paper's method must.

    Marks in between are wrong for all, so that the likelihoods are of the same answers.
    """
    scored = score(assessment.bank, assessment.marked())
    between = "" if scored.credit is None else ALL_OR_NOTHING
    scored = scored._replace(credit=None)
    answers, ids = scored.answers, np.array(scored.bank.ids)
    varied = (
        (answers == 1).any(axis=0)
        & (answers == 0).any(axis=0)
        & ~np.isin(ids, list(assessment.left_out))
    )
    if not varied.any():
        raise RldmError(
            "No question has both right and wrong answers, so there is nothing to compare."
            + between
        )
    assessment = replace(assessment, left_out=frozenset(ids[~varied].tolist()))
    hidden = _splits(np.asarray(scored.answers != EMPTY) & varied, assessment, scored.bank.ids)
    rows, diagnoses, losses = [], {}, {}
    for at, (name, method) in enumerate(METHODS.items()):
        share = 1 / len(METHODS) / (1 + len(hidden))
        steps = [
            part_of(
                progress, at / len(METHODS) + share * part, at / len(METHODS) + share * (part + 1)
            )
            for part in range(1 + len(hidden))
        ]
        try:
            diagnoses[name] = diagnose_scored(scored, assessment, steps[0], method)
        except TooLargeError:
            rows.append({"method": name, "note": "too large to run"})
            continue
        found = []
        for mask, step in zip(hidden, steps[1:], strict=True):
            seen = scored._replace(answers=np.where(mask, np.int8(EMPTY), answers))
            chance = (
                diagnose_scored(seen, assessment, step, method)
                .predict()[mask]
                .clip(SUREST, 1 - SUREST)
            )
            found.append(-np.log(np.where(answers[mask] == 1, chance, 1 - chance)))
        losses[name] = np.concatenate(found) if found else np.array([np.nan])
        figures = fit_figures(diagnoses[name])
        notes = ["sampled"] * (figures["inference"] == "sampled") + ["not converged"] * (
            not figures["converged"]
        )
        rows.append(figures | {"heldout_log_loss": losses[name].mean(), "note": ", ".join(notes)})
    table = pd.DataFrame(rows, columns=COLUMNS)
    whole = table["parameters"].max() < 2**62
    table = table.astype({"parameters": "Int64" if whole else float})
    return Comparison(table, _verdict(table, losses) + between, diagnoses)


def _splits(usable: Bools, assessment: Assessment, ids: Sequence[str]) -> list[Bools]:
    """Masks of answers to hold out. They do not overlap, and do not depend on the files' order."""
    ranks = (
        np.argsort(np.argsort(names)) for names in (assessment.require_responses().roster.ids, ids)
    )
    luck = np.random.default_rng(assessment.seed).random(usable.shape, dtype=np.float32)[
        np.ix_(*ranks)
    ]
    splits = min(MOST_SPLITS, int(np.ceil(ENOUGH_HELD_OUT / (HELD_OUT * usable.sum()))))
    masks = (usable & (luck // HELD_OUT == split) for split in range(splits))
    return [mask for mask in masks if mask.any() and usable.sum() >= 40]


def _verdict(table: pd.DataFrame, losses: dict[str, Floats]) -> str:
    if table["heldout_log_loss"].isna().all():
        return "There are too few answers to hold some out, so no method can be called best."
    best = min(losses, key=lambda name: losses[name].mean())
    gaps = {name: each - losses[best] for name, each in losses.items() if name != best}
    level = [name for name, gap in gaps.items() if gap.mean() < 2 * gap.std() / np.sqrt(len(gap))]
    margin = f"though {listed(level)} cannot be told from it" if level else "by a clear margin"
    by_bic = table.sort_values("bic")["method"].iloc[0]
    agrees = "agrees" if by_bic == best else f"favours {by_bic}"
    return (
        f"On these answers the {best} method predicts held-out ones best, {margin}; BIC {agrees}."
    )
