"""Each item's slip and guess, with a 95% interval."""

import numpy as np
import pandas as pd

from rldm.engine.records import Rates
from rldm.model.diagnosis import Diagnosis


def item_rates(diagnosis: Diagnosis) -> pd.DataFrame:
    """A row for each item: its slip and guess with their intervals, and its share correct.

    Rates fixed by a calibration, and items outside the fit, have no interval.
    """
    unknown = Rates(*np.full((2, len(diagnosis.fit_items)), np.nan))
    low, high = map(diagnosis.by_item, diagnosis.fit.rate_intervals() or (unknown, unknown))
    right, answered = diagnosis.totals
    return pd.DataFrame(
        {
            "item": diagnosis.bank.ids,
            "slip": diagnosis.rates.slip,
            "guess": diagnosis.rates.guess,
            "correct": right / np.where(answered, answered, np.nan),
            "answered": answered,
            "slip_low": high.slip,
            "slip_high": low.slip,
            "guess_low": low.guess,
            "guess_high": high.guess,
        }
    )
