"""What is said of a bank: what it can tell, and whether its tags hold."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rldm.analysis.bank.coverage import companions
from rldm.analysis.bank.planning import Outlook, forecast
from rldm.analysis.bank.validity import TIMSS, Crosswalk, Validity, measure_validity
from rldm.model.assumed import USUAL_WIDTH
from rldm.model.bank import ItemBank
from rldm.words import listed, say


@dataclass(frozen=True, eq=False)
class WordedValidity(Validity):
    verdict: str


def entangled(bank: ItemBank) -> list[str]:
    """A sentence for each concept that is never tested alone."""
    return [
        say("bank.entangled", concept=concept, others=listed(others) or say("bank.other_concepts"))
        for concept, others in companions(bank).items()
    ]


def outlook(
    bank: ItemBank,
    highest: int | None = None,
    additions: int = 5,
    seed: int = 0,
    width: float = USUAL_WIDTH,
) -> Outlook:
    """How often a test would give the right level, and what to add. `forecast` has the method."""

    def in_words(bands: list[tuple[int, int]]) -> str:
        ends = (dict.fromkeys(map(bank.scale.name, band)) for band in bands)
        return " | ".join(map(say("bank.to").join, ends))

    found = forecast(bank, highest, additions, seed, width)
    bands = list(map(in_words, found.concepts["bands"]))
    return found._replace(concepts=found.concepts.assign(bands=bands))


def validity(
    bank: ItemBank, crosswalk: Crosswalk = TIMSS, correct: Mapping[str, float] | None = None
) -> WordedValidity:
    """The tags against an outside classification. `correct` is each item's share, if known."""
    found = measure_validity(bank, crosswalk, correct)
    tests = found.tests.assign(test=[say(f"validity.{each}") for each in found.tests["test"]])
    verdict = say(f"validity.{found.finding}") + say("validity.placed", share=found.agreeing)
    return WordedValidity(**vars(replace(found, tests=tests)), verdict=verdict)
