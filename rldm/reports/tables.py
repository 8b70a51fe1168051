"""A diagnosis as the tables and summary that the command writes and Python returns."""

from typing import Any

import numpy as np
import pandas as pd

from rldm.analysis.change.growth import Growth
from rldm.analysis.fit.accuracy import expected_accuracy
from rldm.analysis.fit.likelihood import fit_figures
from rldm.analysis.fit.sharpness import has_width, sharpness
from rldm.analysis.items.rates import item_rates
from rldm.engine.arrays import EMPTY
from rldm.memory import remembered
from rldm.model.diagnosis import Diagnosis
from rldm.model.responses import Roster
from rldm.model.scoring import Scored
from rldm.sentences.cohort import cautions
from rldm.sentences.items import flags
from rldm.words import say


@remembered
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


def progress_table(growth: Growth) -> pd.DataFrame:
    table, words = growth.table(), [say(f"change.{each}") for each in ("unclear", "up", "down")]
    return table.assign(change=np.array(words)[table["change"]])


def summary(diagnosis: Diagnosis) -> dict[str, Any]:
    accuracy = zip(diagnosis.concepts, expected_accuracy(diagnosis).tolist(), strict=True)
    return fit_figures(diagnosis) | {
        "calibrated": diagnosis.calibrated,
        "step_width": sharpness(diagnosis).width if has_width(diagnosis) else None,
        "expected_accuracy": {concept: each for concept, each in accuracy if not np.isnan(each)},
        "notes": cautions(diagnosis),
    }
