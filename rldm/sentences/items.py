"""What is said of single items: their flags, and the tag check's suggestions."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rldm.analysis.items.flags import HIGH, Flag, find_flags
from rldm.analysis.items.tag_check import Suggestion, suggest_tags
from rldm.model.bank import ItemBank, Tag
from rldm.model.diagnosis import Diagnosis
from rldm.progress import Progress, silent
from rldm.words import say


class WordedFlag(NamedTuple):
    item: str
    flag: str
    evidence: str
    advice: str


@dataclass(frozen=True)
class WordedSuggestion(Suggestion):
    change: str

    @property
    def name(self) -> str:
        return f"{self.item}: {self.change}"


def flags(diagnosis: Diagnosis) -> list[WordedFlag]:
    """Items that behave badly, with the evidence and what to do."""
    return [worded(each) for each in find_flags(diagnosis)]


def worded(flag: Flag) -> WordedFlag:
    name, advice = say(f"fault.{flag.fault}"), say(f"advice.{flag.fault}")
    return WordedFlag(flag.item, name, _evidence(flag), advice)


def _evidence(flag: Flag) -> str:
    if everyone := flag.successes.get("everyone"):
        return say(f"evidence.{flag.fault}", answered=everyone.answered)
    parts = (say(f"evidence.{who}", **each._asdict()) for who, each in flag.successes.items())
    return say("evidence.by_others", parts=say("evidence.joint").join(parts))


def no_fault_sentence(diagnosis: Diagnosis) -> str:
    """Where nothing is flagged. It owns up to the highest slip or guess that the chart shows."""
    rates = np.nan_to_num([diagnosis.rates.slip, diagnosis.rates.guess])
    kind, item = np.unravel_index(rates.argmax(), rates.shape)
    if rates.max() <= HIGH:
        return say("evidence.no_fault")
    key = "evidence.highest_guess" if kind else "evidence.highest_slip"
    return say(key, item=diagnosis.bank.ids[item], rate=rates.max())


def tag_check(diagnosis: Diagnosis, progress: Progress = silent) -> list[WordedSuggestion]:
    """Other tags that would fit clearly better, best first."""
    return [
        WordedSuggestion(**vars(each), change=tag_change(diagnosis.scored.bank, each.tag))
        for each in suggest_tags(diagnosis, progress)
    ]


def tag_change(bank: ItemBank, tag: Tag) -> str:
    (item, concept, level), scale = tag, bank.scale
    now = bank.tags(bank.ids.index(item)).get(concept, 0)
    form = "drop" if not level else "move" if now else "add_binary" if scale.is_binary else "add"
    return say(f"retag.{form}", concept=concept, level=scale.name(level), now=scale.name(now))
