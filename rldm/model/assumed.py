"""Parameters for items that nobody has answered yet: those of a typical item with their tags."""

from dataclasses import replace

import numpy as np

from rldm.engine.arrays import Bools, Ints
from rldm.engine.methods import STANDARD
from rldm.engine.models import ladder_prior as priors
from rldm.engine.models.ladder import OFFSET_SPREAD, Ladder, typical_ladder
from rldm.engine.records import Rates
from rldm.model.bank import ItemBank
from rldm.model.calibration import Calibration

USUAL_WIDTH = 0.6  # real tests run from 0.1 to 1.2
USUAL_RATIO = float(np.exp(priors.LOG_RATIO.mean))
USUAL_LOADING = 0.8


def usual_ladder(
    required: Ints, levels: int, top: int, rates: Rates, width: float = USUAL_WIDTH
) -> Ladder:
    """For a class spread evenly over a scale of this many `levels`."""
    thresholds = np.pad(priors.even_thresholds(levels), (0, top - levels), constant_values=9)
    every = np.tile(thresholds, (required.shape[1], 1))
    return typical_ladder(required, rates, every, USUAL_LOADING, width, USUAL_RATIO * width)


def usual_rates(bank: ItemBank, slip: float | None = None, guess: float | None = None) -> Rates:
    """Floors and ceilings. The floor is chance where that is known."""
    floor = np.where(np.isnan(bank.chance), priors.FLOOR.centre, bank.chance)
    floor[:] = floor if guess is None else guess
    slips = (1 - floor) * priors.SLIP.centre if slip is None else np.full(len(bank), slip)
    return Rates(floor, 1 - slips)


def assumed(
    bank: ItemBank,
    slip: float | None = None,
    guess: float | None = None,
    width: float = USUAL_WIDTH,
) -> Calibration:
    scale, rates = bank.scale, usual_rates(bank, slip, guess)
    ladder = usual_ladder(bank.required, len(scale.levels), scale.top, rates, width)
    return Calibration(STANDARD, bank, ladder, learners=0)


def completed(calibration: Calibration, bank: ItemBank) -> Calibration:
    """A calibration of the whole of `bank`, with what `calibration` lacks assumed.

    Another method's slips and guesses become the floors and ceilings of sharp steps.
    """
    covered, rates = np.isin(bank.ids, calibration.bank.ids), usual_rates(bank)
    known, scale = calibration.parameters_for(bank.only(covered)), bank.scale
    if isinstance(known, Ladder):
        usual = usual_ladder(bank.required, len(scale.levels), scale.top, rates)
        ladder = _beside(calibration, known, usual, bank, covered)
    else:
        rates.guess[covered], rates.master[covered] = known.rates
        ladder = usual_ladder(bank.required, len(scale.levels), scale.top, rates, width=0)
    if (past := calibration.past) and (
        moved := calibration.motion_for(bank.concepts, past.occasions)
    ):
        past = past._replace(motion=moved)
    return replace(
        calibration, method=STANDARD, bank=bank, parameters=ladder, dropped=(), past=past
    )


def _beside(
    calibration: Calibration, known: Ladder, usual: Ladder, bank: ItemBank, covered: Bools
) -> Ladder:
    """The `covered` items as `known`, and the `usual` others on the calibration's thresholds."""
    whole, needs = calibration.parameters, usual.needs
    assert isinstance(whole, Ladder)
    ladder = usual.draws(np.zeros(len(whole), dtype=np.intp))
    for theirs, concept in enumerate(calibration.bank.concepts):
        if concept in bank.concepts:
            own = bank.concepts.index(concept)
            ladder.threshold[own] = whole.threshold[theirs]
            ladder.threshold_sd[own] = whole.threshold_sd[theirs]
    tags = needs.concept, needs.level - 1
    position = ladder.threshold[tags]
    position_sd = np.hypot(ladder.threshold_sd[tags], OFFSET_SPREAD * whole.offset_scale)
    used = np.flatnonzero(bank.required[covered].any(axis=0))
    placed = needs.number[np.flatnonzero(covered)[known.needs.item], used[known.needs.concept]]
    position[placed], position_sd[placed] = known.position, known.position_sd
    ladder.floor[covered], ladder.ceiling[covered] = known.floor, known.ceiling
    worth = np.ones(len(bank))
    worth[covered] = known.worth
    return replace(
        ladder,
        worth=worth,
        position=position,
        position_sd=position_sd,
        width=whole.width,
        offset_scale=whole.offset_scale,
        loading=whole.loading,
    )
