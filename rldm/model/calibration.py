"""A calibration: all that is needed to score new learners, and nothing about any learner."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from rldm.engine.bands import LEVELS, Bands
from rldm.engine.items import MARGIN
from rldm.engine.methods import Method, method_named
from rldm.engine.steps import Parameters
from rldm.errors import RldmError
from rldm.model.bank import Item, ItemBank
from rldm.model.scale import scale_named
from rldm.words import listed

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Calibration:
    method: Method
    bank: ItemBank  # ids and levels only
    parameters: Parameters
    learners: int  # how many it was learnt from
    dropped: tuple[str, ...] = ()  # items that the method left out

    def parameters_for(self, bank: ItemBank) -> Parameters:
        """The parameters in the order of `bank`, which must be a part of the calibrated one."""
        row = {item: position for position, item in enumerate(self.bank.ids)}
        if missing := [item for item in bank.ids if item not in row]:
            raise RldmError(
                f"The calibration does not cover {listed(missing)}. Leave those questions out, "
                "or diagnose without the calibration."
            )
        rows = [row[item] for item in bank.ids]
        for position, known in enumerate(rows):
            if _tags(bank, position) != _tags(self.bank, known):
                raise RldmError(
                    f"The calibration was made when {bank.ids[position]} needed "
                    f'"{self.bank.needs(known)}", but the bank says "{bank.needs(position)}". '
                    "Use the bank that it was made with, or calibrate again."
                )
        whole = self.parameters
        concepts = [self.bank.concepts.index(concept) for concept in bank.concepts]
        return whole._replace(
            rates=whole.rates[:, rows],
            thresholds=None if whole.thresholds is None else whole.thresholds[concepts],
            ideal=None if whole.ideal is None else whole.ideal[:, rows],
        )

    def to_json(self) -> str:
        rates, thresholds, loading, ideal, shares = self.parameters
        content: dict[str, Any] = {
            "format": FORMAT,
            "method": self.method.name,
            "scale": self.bank.scale.key,
            "learners": self.learners,
            "items": {
                item: {"levels": _tags(self.bank, row), "slip": 1 - master, "guess": guess}
                for row, (item, guess, master) in enumerate(zip(self.bank.ids, *rates, strict=True))
            },
            "dropped": self.dropped,
        }
        if thresholds is not None:
            content["loading"] = loading
            content["thresholds"] = {
                concept: {str(level): own[level] for level in np.unique(asked) if level}
                for concept, asked, own in zip(
                    self.bank.concepts, self.bank.required.T, thresholds, strict=True
                )
            }
        if ideal is not None and shares is not None:
            classes = ("".join(map(str, row.astype(int))) for row in ideal)
            content["shares"] = dict(zip(classes, shares, strict=True))
        return json.dumps(content, indent=1, ensure_ascii=False)

    @classmethod
    def from_json(cls, data: bytes | str, source: str) -> "Calibration":
        try:
            content = json.loads(data)
            if content["format"] <= FORMAT:
                return _parsed(content)
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
            raise RldmError(
                f"{source} is not a calibration, or is damaged. Use a calibration.json that rldm "
                "wrote."
            ) from error
        raise RldmError(f"{source} comes from a newer rldm. Update rldm to use it.")


def _tags(bank: ItemBank, row: int) -> dict[str, int]:
    levels = zip(bank.concepts, bank.required[row].tolist(), strict=True)
    return {concept: level for concept, level in levels if level}


def _parsed(content: dict[str, Any]) -> Calibration:
    method, items = method_named(content["method"]), content["items"].values()
    concepts = tuple(dict.fromkeys(concept for item in items for concept in item["levels"]))
    required = np.array([[item["levels"].get(each, 0) for each in concepts] for item in items])
    scale = scale_named(content["scale"])
    bank = ItemBank(tuple(map(Item, content["items"])), concepts, required, scale)
    rates = np.array([[item["guess"], 1 - item["slip"]] for item in items], dtype=float).T
    sound = method.can_calibrate and ((rates >= 0) & (rates <= 1)).all()
    parameters = Parameters(rates.clip(MARGIN / 2, 1 - MARGIN / 2))
    if method.population == "factor":
        thresholds = np.zeros((len(concepts), len(LEVELS)))
        for own, concept, is_floor in zip(
            thresholds, concepts, Bands.cut_by(required).is_floor, strict=True
        ):
            tested = np.flatnonzero(is_floor)[1:]
            own[tested] = [content["thresholds"][concept][str(level)] for level in tested]
            sound = sound and np.isfinite(own).all() and (np.diff(own[tested]) > 0).all()
        parameters = parameters._replace(thresholds=thresholds, loading=content["loading"])
        sound = sound and 0 < content["loading"] < 1
    if method.population == "free":
        ideal = np.array([[flag == "1" for flag in row] for row in content["shares"]])
        shares = np.array(list(content["shares"].values()), dtype=float)
        parameters = parameters._replace(ideal=ideal, shares=shares)
        sound = sound and ideal.shape[1] == len(bank) and (shares > 0).all()
    if not sound:
        raise ValueError("parameters out of range")
    dropped = tuple(map(str, content["dropped"]))
    return Calibration(method, bank, parameters, int(content["learners"]), dropped)
