"""A diagnosis as the tables and summary that the command writes and Python returns."""

from typing import Any

import numpy as np
import pandas as pd

from rldm.analysis.fit.accuracy import expected_accuracy
from rldm.analysis.fit.sharpness import has_width, sharpness
from rldm.analysis.items.flags import flags
from rldm.analysis.items.rates import item_rates
from rldm.analysis.teaching.cautions import cautions
from rldm.engine.arrays import EMPTY, Ints
from rldm.engine.bands import LEVELS
from rldm.model.diagnosis import Diagnosis
from rldm.model.responses import Roster
from rldm.model.scoring import Scored


def _whole_or_empty(values: Ints) -> Any:
    flat = values.ravel()
    return pd.arrays.IntegerArray(flat.astype(np.int64), flat < 0)


def levels_table(diagnosis: Diagnosis) -> pd.DataFrame:
    learners, concepts = diagnosis.level.shape
    by_level = diagnosis.bands.spread(diagnosis.on_floors).reshape(-1, len(LEVELS))
    low, high = diagnosis.interval
    columns = {
        "learner": pd.array(diagnosis.learners, dtype="str").repeat(concepts),
        "concept": pd.array(diagnosis.concepts, dtype="str").take(
            np.tile(np.arange(concepts), learners)
        ),
        "level": _whole_or_empty(diagnosis.level),
        "low": _whole_or_empty(low),
        "high": _whole_or_empty(high),
    }
    return pd.DataFrame(columns | {f"p{level}": by_level[:, level] for level in LEVELS})


def items_table(diagnosis: Diagnosis) -> pd.DataFrame:
    table, found = item_rates(diagnosis), flags(diagnosis)
    said = ["; ".join(each.flag for each in found if each.item == item) for item in table["item"]]
    table.insert(5, "flags", said)
    return table


def answers_table(roster: Roster, scored: Scored, graded: bool = False) -> pd.DataFrame:
    """The scored responses in their clean layout; if `graded`, with the marks in between."""
    about = {"learner": roster.ids, "name": roster.names, "class": roster.cohorts}
    given = pd.DataFrame({heading: cells for heading, cells in about.items() if any(cells)})
    if graded:
        return pd.concat([given, pd.DataFrame(scored.shares(), columns=scored.bank.ids)], axis=1)
    answers = {
        item: pd.arrays.IntegerArray(column.copy(), column == EMPTY)
        for item, column in zip(scored.bank.ids, scored.answers.T, strict=True)
    }
    return pd.concat([given, pd.DataFrame(answers)], axis=1)


def fit_figures(diagnosis: Diagnosis) -> dict[str, Any]:
    fit, learners = diagnosis.fit, int(diagnosis.present.sum())
    parameters, steps, converged = fit.estimation
    return {
        "method": diagnosis.method.name,
        "inference": fit.plan.inference,
        "converged": bool(converged),
        "iterations": steps,
        "loglik": fit.loglik,
        "parameters": parameters,
        "aic": 2 * parameters - 2 * fit.loglik,
        "bic": float(np.log(learners)) * parameters - 2 * fit.loglik,
        "learners": learners,
        "items": int(diagnosis.counted.sum()),
    }


def summary(diagnosis: Diagnosis) -> dict[str, Any]:
    accuracy = zip(diagnosis.concepts, expected_accuracy(diagnosis).tolist(), strict=True)
    return fit_figures(diagnosis) | {
        "calibrated": diagnosis.calibrated,
        "step_width": sharpness(diagnosis).width if has_width(diagnosis) else None,
        "expected_accuracy": {concept: each for concept, each in accuracy if not np.isnan(each)},
        "notes": cautions(diagnosis),
    }
