"""A calibration: all that is needed to score new learners, and nothing about any learner."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from rldm.engine.fitted import Parameters
from rldm.engine.methods import Method, method_named
from rldm.engine.models.ladder import Ladder
from rldm.engine.records import Rates
from rldm.errors import RldmError
from rldm.model.bank import Item, ItemBank
from rldm.model.keys import differ
from rldm.model.parameters_json import parsed, written
from rldm.model.responses import Scoring
from rldm.model.scale import scale_named
from rldm.model.text import digest
from rldm.words import listed

FORMAT = 2


@dataclass(frozen=True, eq=False)
class Calibration:
    method: Method
    bank: ItemBank  # ids and levels only
    parameters: Parameters
    learners: int  # how many it was learnt from
    dropped: tuple[str, ...] = ()  # items that the method left out
    keys: Mapping[str, str] = field(default_factory=dict)  # by item, where one was known
    pass_mark: float | None = None  # that the marks were held to, where the user set one

    def parameters_for(self, bank: ItemBank) -> Parameters:
        """The parameters in the order of `bank`, which must be a part of the calibrated one."""
        row = {item: position for position, item in enumerate(self.bank.ids)}
        if missing := [item for item in bank.ids if item not in row]:
            raise RldmError(
                f"The calibration does not cover {listed(missing)}. Leave those questions out, "
                "or diagnose without the calibration."
            )
        rows = np.array([row[item] for item in bank.ids], dtype=np.intp)
        for position, known in enumerate(rows):
            if bank.tags(position) != self.bank.tags(known):
                raise RldmError(
                    f"The calibration was made when {bank.ids[position]} needed "
                    f'"{self.bank.needs(known)}", but the bank says "{bank.needs(position)}". '
                    "Use the bank that it was made with, or calibrate again."
                )
        whole = self.parameters
        if isinstance(whole, Ladder):
            concepts = [self.bank.concepts.index(concept) for concept in bank.concepts]
            return whole.part(rows, np.array(concepts, dtype=np.intp))
        return whole._replace(
            rates=Rates(*(each[rows] for each in whole.rates)),
            ideal=None if whole.ideal is None else whole.ideal[:, rows],
        )

    def require_keys(self, keys: Mapping[str, str]) -> None:
        """Refuse `keys` that differ from those that the items were calibrated under."""
        for item, key in keys.items():
            if differ(key, then := self.keys.get(item, "")):
                raise RldmError(
                    f'The calibration was made when the key of {item} was "{then}", but it is now '
                    f'"{key}". Calibrate again, leave that question out, or diagnose without the '
                    "calibration."
                )

    def require_pass_mark(self, pass_mark: float | None) -> None:
        """Refuse a pass mark other than the calibration's, which changes every difficulty."""
        graded = isinstance(self.parameters, Ladder) and (self.parameters.worth > 1).any()
        if pass_mark != self.pass_mark and (graded or self.pass_mark):
            then = f"a pass mark of {self.pass_mark:.0%}" if self.pass_mark else "no pass mark"
            raise RldmError(
                f"The calibration was made with {then}, so it does not hold under this one. Take "
                "the pass mark off, or diagnose without the calibration."
            )

    @property
    def is_sharp(self) -> bool:
        return isinstance(self.parameters, Ladder) and self.parameters.is_sharp

    @cached_property
    def digest(self) -> str:
        return digest(self.to_json())

    def to_json(self) -> str:
        content: dict[str, Any] = {
            "format": FORMAT,
            "method": self.method.name,
            "scale": self.bank.scale.key,
            "learners": self.learners,
            "pass_mark": self.pass_mark,
            "keys": dict(self.keys),
            "dropped": self.dropped,
        }
        return json.dumps(content | written(self.parameters, self.bank), ensure_ascii=False)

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


def _parsed(content: dict[str, Any]) -> Calibration:
    if content["format"] == 1:  # which did not say how the answers were marked
        content |= {"keys": {}, "pass_mark": None}
    method, items = method_named(content["method"]), content["items"].values()
    concepts = tuple(dict.fromkeys(concept for item in items for concept in item["levels"]))
    required = np.array([[item["levels"].get(each, 0) for each in concepts] for item in items])
    scale = scale_named(content["scale"])
    bank = ItemBank(tuple(map(Item, content["items"])), concepts, required, scale)
    return Calibration(
        method,
        bank,
        parsed(content, method, bank),
        int(content["learners"]),
        tuple(map(str, content["dropped"])),
        {item: str(key) for item, key in content["keys"].items()},
        Scoring(content["pass_mark"]).pass_mark,
    )
