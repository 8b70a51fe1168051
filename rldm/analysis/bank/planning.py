"""What a test can tell before anyone sits it, and which questions would add most."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.engine import levels
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.inference.marginals import over_chunks, own_level
from rldm.engine.models.ladder import Ladder, draw_standing
from rldm.engine.patterns import Patterns
from rldm.errors import RldmError
from rldm.model.assumed import assumed
from rldm.model.bank import Item, ItemBank

LEARNERS = 3000


class Outlook(NamedTuple):
    concepts: pd.DataFrame  # concept, items, bands, band_accuracy, accuracy
    additions: pd.DataFrame  # concept, level, gain, accuracy


def _bands(asked: Ints, top: int) -> list[tuple[int, int]]:
    """The lowest and highest level of each of a concept's bands."""
    floors = sorted({0, *asked.tolist()})
    return list(zip(floors, [*(floor - 1 for floor in floors[1:]), top], strict=True))


class _Concept(NamedTuple):
    """The simulated learners on one concept."""

    cuts: Floats  # (levels from 1, standings) the chance of being past each threshold
    tested: Bools  # (levels from 1,)
    posterior: Floats  # (standings, learners); it sums to the chance of the answers supposed
    likelihood: Floats  # the same shape, from the concept's own items
    hardest: Ints  # (learners,) the level of the hardest right answer
    flawless: Bools  # (learners,)

    def accuracy(self, whole_band: bool = False) -> float:
        """The chance that the reported level is the true one."""
        (level,) = own_level(self.cuts[None, None], self.likelihood[None, None], self.tested[None])
        level = np.where(self.flawless, self.hardest, np.minimum(level, self.hardest))
        reached = np.pad(self.cuts, ((1, 1), (0, 0)), constant_values=((1, 0), (0, 0)))
        ends = np.append(np.flatnonzero(self.tested) + 1, len(reached) - 1)
        above = ends[np.searchsorted(ends, level, side="right")] if whole_band else level + 1
        chances, learners = reached @ self.posterior, np.arange(len(level))
        return float((chances[level, learners] - chances[above, learners]).mean())

    def after(self, level: int, curve: Floats, right: Bools | bool) -> _Concept:
        """With one more answer, to a question whose chance at each standing is `curve`."""
        chance = np.where(right, curve[:, None], 1 - curve[:, None])
        return _Concept(
            self.cuts,
            self.tested | (np.arange(len(self.tested)) == level - 1),
            self.posterior * chance,
            self.likelihood * chance,
            np.maximum(self.hardest, level * np.asarray(right)),
            self.flawless & right,
        )


def _typical(bank: ItemBank, width: float) -> Ladder:
    ladder = assumed(bank, width=width).parameters
    assert isinstance(ladder, Ladder)
    return ladder


def _simulated(rng: np.random.Generator, ladder: Ladder, highest: int) -> list[_Concept]:
    required = ladder.needs.required
    chance = ladder.chance(draw_standing(rng, ladder.loading, required.shape[1], LEARNERS))[:, 0]
    right = rng.random(chance.shape) < chance
    parts = over_chunks(
        lambda beliefs: np.array([beliefs.posterior[:, 0], beliefs.likelihood[:, 0]]),
        ladder,
        Patterns(right, ~right, np.ones(LEARNERS)),
    )
    posterior, likelihood = np.concatenate(parts, axis=-1)
    hardest = levels.highest(levels.answers_at(right.T, required))
    return [
        _Concept(
            ladder.reached[at, 0, :highest],
            np.isin(np.arange(1, highest + 1), asked),
            posterior[at],
            likelihood[at],
            hardest[:, at],
            right[asked > 0].all(axis=0),
        )
        for at, asked in enumerate(required.T)
    ]


def forecast(
    bank: ItemBank, highest: int | None, additions: int, seed: int, width: float
) -> Outlook:
    """How often a test would report the right level, and which items would raise that most.

    By simulation, on typical items with steps of this `width` and a class spread evenly.

    `accuracy` is the chance that the reported level is the true one. Levels above `highest`, which
    is at least the bank's own highest, count as that level. `band_accuracy` asks only for the band.
    """
    if not 0 <= width <= 5:
        raise RldmError(f"The width of the steps lies from 0 to 5, not {width}.")
    bank, rng = bank.only(bank.tagged), np.random.default_rng(seed)
    highest = min(max(highest or 0, int(bank.required.max())), len(bank.scale.levels))
    concepts = _simulated(rng, _typical(bank, width), highest)
    table = pd.DataFrame(
        {
            "concept": bank.concepts,
            "items": np.count_nonzero(bank.required, axis=0),
            "bands": [_bands(asked, len(bank.scale.levels)) for asked in bank.required.T],
            "band_accuracy": [each.accuracy(whole_band=True) for each in concepts],
            "accuracy": [each.accuracy() for each in concepts],
        }
    )
    asked = np.arange(1, highest + 1)[:, None]
    spare = ItemBank(tuple(Item(str(level)) for level in asked), ("any",), asked, bank.scale)
    added = _additions(rng, concepts, _typical(spare, width).chances.right[:, 0], additions)
    rows = [(bank.concepts[at], *rest) for at, *rest in added]
    return Outlook(table, pd.DataFrame(rows, columns=["concept", "level", "gain", "accuracy"]))


def _additions(
    rng: np.random.Generator, concepts: list[_Concept], curves: Floats, count: int
) -> list[tuple[int, int, float, float]]:
    """Greedily, the question on one concept that raises that concept's accuracy most."""

    def gains_on(concept: _Concept) -> Floats:
        after = [
            sum(concept.after(level, curve, right).accuracy() for right in (True, False))
            for level, curve in enumerate(curves, start=1)
        ]
        return np.array(after) - concept.accuracy()

    gains = np.array([gains_on(each) for each in concepts])
    accuracy, added = [each.accuracy() for each in concepts], []
    for _ in range(count):
        at, below = divmod(int(gains.argmax()), len(curves))
        accuracy[at] += gains[at, below]
        added.append((at, below + 1, gains[at, below], accuracy[at]))
        right = rng.random(LEARNERS) < curves[below] @ concepts[at].posterior
        after = concepts[at].after(below + 1, curves[below], right)
        concepts[at] = after._replace(posterior=after.posterior / after.posterior.sum(axis=0))
        gains[at] = gains_on(concepts[at])
    return added
