"""What is said of raters: how well they agree, and where they differ."""

from typing import Any

import pandas as pd

from rldm.analysis.bank.adjudication import differences
from rldm.analysis.bank.agreement import judge_agreement, measure_agreement
from rldm.model.ratings import Ratings
from rldm.words import say


def agreement(ratings: Ratings, seed: int = 0) -> dict[str, Any]:
    """The content of agreement.json. A figure that is not defined is None."""
    figures = measure_agreement(ratings, seed)
    finding = judge_agreement(figures["alpha"], figures["alpha_low"])
    return figures | {"verdict": say(f"agreement.{finding}")}


def disagreements(ratings: Ratings) -> pd.DataFrame:
    """The record of decisions, widest disagreement first."""
    names = [say("bank.not_needed"), *ratings.scale.names[1:]]
    table = differences(ratings)
    said = [
        "; ".join(f"{rater}: {names[level]}" for rater, level in given.items())
        for given in table["ratings"]
    ]
    return table.assign(ratings=said)
