"""A calibration's parameters as plain values, by the names of items and concepts.

docs/files.md describes the members. Whatever is out of range raises ValueError.
"""

from typing import Any

import numpy as np

from rldm.engine.arrays import Floats
from rldm.engine.bands import LEVELS, Bands
from rldm.engine.fitted import Parameters
from rldm.engine.methods import Method
from rldm.engine.models.dina import MARGIN
from rldm.engine.models.ladder import Ladder
from rldm.engine.models.ladder_rates import mean_rates
from rldm.engine.models.needs import Needs
from rldm.engine.models.sharp import at_every_level, sharp_ladder
from rldm.engine.records import Dina, Rates
from rldm.model.bank import ItemBank

MOST_DRAWS = 200
FURTHEST = 1000  # from 0, of any number
type Content = dict[str, Any]


def written(parameters: Parameters, bank: ItemBank) -> Content:
    rates = mean_rates(parameters) if isinstance(parameters, Ladder) else parameters.rates
    items = {
        item: {"levels": bank.tags(row), "slip": rates.slip[row], "guess": rates.guess[row]}
        for row, item in enumerate(bank.ids)
    }
    if isinstance(parameters, Ladder):
        return {"items": items, "draws": _draws(parameters, bank)}
    if parameters.ideal is None or parameters.shares is None:
        return {"items": items}
    classes = ("".join(map(str, row.astype(int))) for row in parameters.ideal)
    return {"items": items, "shares": dict(zip(classes, parameters.shares, strict=True))}


def _draws(ladder: Ladder, bank: ItemBank) -> Content:
    def by_concept(values: Floats, row: int) -> Content:
        own = zip(bank.concepts, ladder.needs.number[row], strict=True)
        return {concept: values[need].tolist() for concept, need in own if need >= 0}

    return {
        "width": ladder.width.tolist(),
        "offset_scale": ladder.offset_scale.tolist(),
        "loading": ladder.loading.tolist(),
        "concepts": {
            concept: {"threshold": mean.tolist(), "threshold_sd": sd.tolist()}
            for concept, mean, sd in zip(
                bank.concepts, ladder.threshold, ladder.threshold_sd, strict=True
            )
        },
        "items": {
            item: {
                "worth": float(ladder.worth[row]),
                "floor": ladder.floor[row].tolist(),
                "ceiling": ladder.ceiling[row].tolist(),
                "position": by_concept(ladder.position, row),
                "position_sd": by_concept(ladder.position_sd, row),
            }
            for row, item in enumerate(bank.ids)
        },
    }


def _numbers(values: Any, shape: tuple[int, ...], low: float = 0, high: float = FURTHEST) -> Floats:
    numbers = np.array(values, dtype=float)
    _require(numbers.shape == shape and bool(((low <= numbers) & (numbers <= high)).all()))
    return numbers


def _require(sound: bool | np.bool_) -> None:
    if not sound:
        raise ValueError("parameters out of range")


def _chances(values: Any, shape: tuple[int, ...]) -> Floats:
    return _numbers(values, shape, high=1).clip(MARGIN / 2, 1 - MARGIN / 2)


def parsed(content: Content, method: Method, bank: ItemBank) -> Parameters:
    _require(method.can_calibrate and bank.tagged.all())
    if method.model == "ladder" and content["format"] > 1:
        return _ladder(content["draws"], bank)
    items = content["items"].values()
    rates = Rates(
        *_chances([[item["guess"], 1 - item["slip"]] for item in items], (len(bank), 2)).T
    )
    if method.model == "ladder":
        return _sharp(content, rates, bank)
    if not method.free_shares:
        return Dina(rates)
    ideal = np.array([[flag == "1" for flag in row] for row in content["shares"]])
    shares = _numbers(list(content["shares"].values()), (len(ideal),))
    _require(ideal.shape[1] == len(bank) and (shares > 0).all())
    return Dina(rates, ideal, shares)


def _sharp(content: Content, rates: Rates, bank: ItemBank) -> Ladder:
    """Format 1 held one threshold for each tested level, and no uncertainty."""
    bands = Bands.cut_by(bank.required, bank.scale.top)
    thresholds = np.zeros((len(bank.concepts), len(LEVELS)))
    for own, concept, is_floor in zip(thresholds, bank.concepts, bands.is_floor, strict=True):
        tested = np.flatnonzero(is_floor)[1:]
        saved = [content["thresholds"][concept][str(level)] for level in tested]
        own[tested] = _numbers(saved, tested.shape, -FURTHEST)
        _require((np.diff(own[tested]) > 0).all())
    _require(0 < content["loading"] < 1)
    return sharp_ladder(bank.required, rates, at_every_level(thresholds, bands), content["loading"])


def _ladder(draws: Content, bank: ItemBank) -> Ladder:
    needs, count = Needs(bank.required), len(draws["width"])
    items = [draws["items"][item] for item in bank.ids]

    def by_need(name: str, low: float) -> Floats:
        cells = zip(needs.item, needs.concept, strict=True)
        values = [items[item][name][bank.concepts[concept]] for item, concept in cells]
        return _numbers(values, (len(needs), count), low)

    def by_level(name: str, low: float) -> Floats:
        values = [draws["concepts"][concept][name] for concept in bank.concepts]
        return _numbers(values, (len(bank.concepts), bank.scale.top, count), low)

    ladder = Ladder(
        needs,
        worth=_numbers([item["worth"] for item in items], (len(bank),), 1, 10),
        position=by_need("position", -FURTHEST),
        position_sd=by_need("position_sd", 0),
        floor=_chances([item["floor"] for item in items], (len(bank), count)),
        ceiling=_chances([item["ceiling"] for item in items], (len(bank), count)),
        threshold=by_level("threshold", -FURTHEST),
        threshold_sd=by_level("threshold_sd", 0),
        width=_numbers(draws["width"], (count,)),
        offset_scale=_numbers(draws["offset_scale"], (count,)),
        loading=_chances(draws["loading"], (count,)),
    )
    _require(0 < count <= (1 if ladder.is_sharp else MOST_DRAWS))
    return ladder
