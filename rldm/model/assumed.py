"""Parameters for items that nobody has answered yet: the priors' means, unless given."""

import numpy as np

from rldm.engine.bands import Bands
from rldm.engine.factor import at_every_level, even_thresholds
from rldm.engine.items import USUAL_RATES
from rldm.engine.methods import STANDARD
from rldm.engine.steps import Parameters
from rldm.model.bank import ItemBank
from rldm.model.calibration import Calibration

USUAL_LOADING = 0.7


def assumed(bank: ItemBank, slip: float | None = None, guess: float | None = None) -> Calibration:
    """A class spread evenly over the levels, on typical items. The guess is chance where known."""
    rates = np.tile(USUAL_RATES, len(bank))
    rates[0] = np.where(np.isnan(bank.chance), rates[0], bank.chance) if guess is None else guess
    rates[1] = rates[1] if slip is None else 1 - slip
    thresholds = np.tile(even_thresholds(len(bank.scale.levels)), (len(bank.concepts), 1))
    return Calibration(STANDARD, bank, Parameters(rates, thresholds, USUAL_LOADING), learners=0)


def completed(calibration: Calibration, bank: ItemBank) -> Calibration:
    """A calibration of the whole of `bank`, with what `calibration` lacks assumed."""
    rates, thresholds, loading, *_ = assumed(bank).parameters
    assert thresholds is not None
    covered = np.isin(bank.ids, calibration.bank.ids)
    rates[:, covered] = calibration.parameters_for(bank.only(covered)).rates
    if (known := calibration.parameters).thresholds is not None:
        bands = Bands.cut_by(calibration.bank.required, bank.scale.top)
        for concept, own in zip(
            calibration.bank.concepts, at_every_level(known.thresholds, bands), strict=True
        ):
            if concept in bank.concepts:
                thresholds[bank.concepts.index(concept)] = own
        loading = known.loading
    return Calibration(STANDARD, bank, Parameters(rates, thresholds, loading), calibration.learners)
