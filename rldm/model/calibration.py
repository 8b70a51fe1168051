"""A calibration: all that is needed to score new learners, and nothing about any learner."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rldm.engine.fitted import Parameters
from rldm.engine.methods import Method, method_named
from rldm.engine.models.ladder import Ladder
from rldm.engine.models.motion import Motion
from rldm.engine.records import Rates
from rldm.errors import RldmError
from rldm.memory import remembered
from rldm.model.bank import Item, ItemBank
from rldm.model.keys import differ
from rldm.model.parameters_json import FURTHEST, parsed, written
from rldm.model.responses import Scoring
from rldm.model.scale import scale_named
from rldm.model.text import digest
from rldm.words import listed

FORMAT = 2


class Past(NamedTuple):
    """How the course that a calibration was made from moved. Its concepts are the calibration's."""

    occasions: tuple[str, ...]
    motion: Motion


@dataclass(frozen=True, eq=False)
class Calibration:
    method: Method
    bank: ItemBank  # ids and levels only
    parameters: Parameters
    learners: int  # how many it was learnt from
    dropped: tuple[str, ...] = ()  # items that the method left out
    keys: Mapping[str, str] = field(default_factory=dict)  # by item, where one was known
    pass_mark: float | None = None  # that the marks were held to, where the user set one
    past: Past | None = None

    def parameters_for(self, bank: ItemBank) -> Parameters:
        """The parameters in the order of `bank`, which must be a part of the calibrated one."""
        row = {item: position for position, item in enumerate(self.bank.ids)}
        if missing := [item for item in bank.ids if item not in row]:
            raise RldmError(
                f"The calibration does not cover {listed(missing)}. Leave those questions out, "
                "or diagnose without the calibration."
            )
        rows = np.array([row[item] for item in bank.ids], dtype=np.intp)
        for position, known in enumerate(rows.tolist()):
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

    def motion_for(self, concepts: Sequence[str], occasions: Sequence[str]) -> Motion | None:
        """None unless its past covers these occasions. A concept that it lacks has not moved."""
        if self.past is None or not set(occasions) <= set(self.past.occasions):
            return None
        (shift, drift), row = self.past.motion, {c: at for at, c in enumerate(self.bank.concepts)}
        rows = np.pad(shift, ((0, 1), (0, 0), (0, 0)))[[row.get(each, -1) for each in concepts]]
        return Motion(rows[:, list(map(self.past.occasions.index, occasions))], drift)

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

    @remembered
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
        if self.past:
            occasions, (shift, drift) = self.past
            shifts = dict(zip(self.bank.concepts, shift.tolist(), strict=True))
            content["past"] = {"occasions": occasions, "shift": shifts, "drift": drift.tolist()}
        return json.dumps(content | written(self.parameters, self.bank), ensure_ascii=False)

    @classmethod
    def from_json(cls, data: bytes | str, source: str) -> Calibration:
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
    concepts = tuple(sorted({concept for item in items for concept in item["levels"]}))
    required = np.array([[item["levels"].get(each, 0) for each in concepts] for item in items])
    scale = scale_named(content["scale"])
    bank = ItemBank(tuple(map(Item, content["items"])), concepts, required, scale)
    parameters = parsed(content, method, bank)
    return Calibration(
        method,
        bank,
        parameters,
        int(content["learners"]),
        tuple(map(str, content["dropped"])),
        {item: str(key) for item, key in content["keys"].items()},
        Scoring(content["pass_mark"]).pass_mark,
        _past(content["past"], bank, len(parameters)) if "past" in content else None,
    )


def _past(saved: dict[str, Any], bank: ItemBank, draws: int) -> Past:
    occasions = tuple(map(str, saved["occasions"]))
    shift = np.array([saved["shift"][concept] for concept in bank.concepts], dtype=float)
    shift = shift.reshape(len(bank.concepts), len(occasions), draws)
    drift = np.array(saved["drift"], dtype=float).reshape(draws)
    if not all((abs(each) < FURTHEST).all() for each in (shift, drift)):
        raise ValueError("out of range")
    return Past(occasions, Motion(shift, drift))
