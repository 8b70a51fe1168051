"""What a test can tell before anyone sits it, and which questions would add most."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rldm.analysis.separability import gate
from rldm.engine import levels, simulate
from rldm.engine.arrays import EMPTY, Floats, Ints
from rldm.engine.bands import LEVELS, Bands
from rldm.engine.fit import Problem, fit
from rldm.engine.items import USUAL_RATES
from rldm.model.assumed import assumed
from rldm.model.bank import ItemBank
from rldm.words import listed

LEARNERS = 3000
EXACT_CLASSES = 1500  # past which sampling answers sooner


class Outlook(NamedTuple):
    concepts: pd.DataFrame  # concept, items, bands, band_accuracy, accuracy
    additions: pd.DataFrame  # concept, level, gain, accuracy


def coverage(bank: ItemBank) -> pd.DataFrame:
    """Concepts by levels: the number of items."""
    counts = {
        name: (bank.required == level).sum(axis=0)
        for level, name in enumerate(bank.scale.names)
        if level
    }
    return pd.concat([pd.DataFrame({"Concept": bank.concepts}), pd.DataFrame(counts)], axis=1)


def gates(bank: ItemBank) -> pd.DataFrame:
    """Concepts by neighbouring pairs of levels: the identifiability gate."""
    names = bank.scale.names
    columns = {
        f"{names[lower]} / {names[lower + 1]}": [gate(asked, lower)[0] for asked in bank.required.T]
        for lower in range(len(bank.scale.levels))
    }
    return pd.DataFrame({"Concept": bank.concepts} | columns)


def entangled(bank: ItemBank) -> list[str]:
    """A sentence for each concept that is never tested alone."""
    uses, found = bank.required > 0, []
    for at, concept in enumerate(bank.concepts):
        own = uses[uses[:, at]]
        if len(own) and own.sum(axis=1).min() > 1:
            always = [
                other
                for other, each in zip(bank.concepts, own.min(axis=0), strict=True)
                if each and other != concept
            ]
            others = listed(always) or "other concepts"
            found.append(
                f"{concept} is only ever tested together with {others}, so a wrong answer cannot "
                "say which was missing."
            )
    return found


def _bands_in_words(bank: ItemBank, asked: Ints) -> str:
    floors, top = sorted({0, *asked.tolist()}), len(bank.scale.levels)
    runs = zip(floors, [*(floor - 1 for floor in floors[1:]), top], strict=True)
    return " | ".join(" to ".join(dict.fromkeys(map(bank.scale.name, run))) for run in runs)


def _accuracy(by_level: Floats, floors: Ints, hardest: Ints, whole_band: bool = False) -> float:
    """The chance that the reported level is true, from (learners, levels) joint probabilities."""
    by_band = np.add.reduceat(by_level, floors, axis=1)
    band = np.minimum(by_band.argmax(axis=1), np.searchsorted(floors, hardest))
    learners = np.arange(len(band))
    return float(
        (by_band[learners, band] if whole_band else by_level[learners, floors[band]]).mean()
    )


def outlook(
    bank: ItemBank, highest: int | None = None, additions: int = 5, seed: int = 0
) -> Outlook:
    """By simulation, on typical items whose slip and guess are known and a class spread evenly.

    `accuracy` is the chance that the reported level is the true one. Levels above `highest`, which
    is at least the bank's own highest, count as that level. `band_accuracy` asks only for the band.
    """
    bank = bank.only(bank.tagged)
    highest, concepts = max(highest or 0, int(bank.required.max())), len(bank.concepts)
    rng, truth = np.random.default_rng(seed), assumed(bank).parameters
    assert truth.thresholds is not None and truth.loading is not None
    guess, master = truth.rates
    world = simulate.draw_world(
        rng, bank.required, LEARNERS, truth.thresholds, truth.loading**2, 1 - master, guess
    )
    # Unanswered items at the untested levels make the engine tell those levels apart too.
    untested = np.argwhere(~Bands.cut_by(bank.required).is_floor[:, : highest + 1])
    extra = np.eye(concepts, dtype=np.int8)[untested[:, 0]] * untested[:, 1:].astype(np.int8)
    answers = np.pad(world.answers, ((0, 0), (0, len(extra))), constant_values=EMPTY)
    known = truth._replace(rates=np.hstack([truth.rates, np.tile(USUAL_RATES, len(extra))]))
    problem = Problem(np.vstack([bank.required, extra]), answers, top=bank.scale.top)
    by_level = fit(problem, known=known, seed=seed, budget=EXACT_CLASSES).on_floors()[
        :, :, : highest + 1
    ]
    hardest = levels.highest(levels.answers_at(world.answers == 1, bank.required))
    floors = [np.union1d(asked, [0]) for asked in bank.required.T]
    now = [(by_level[:, at], floors[at], hardest[:, at]) for at in range(concepts)]
    table = pd.DataFrame(
        {
            "concept": bank.concepts,
            "items": np.count_nonzero(bank.required, axis=0),
            "bands": [_bands_in_words(bank, asked) for asked in bank.required.T],
            "band_accuracy": [_accuracy(*each, whole_band=True) for each in now],
            "accuracy": [_accuracy(*each) for each in now],
        }
    )
    added = _additions(rng, now, world.levels, additions)
    rows = [(bank.concepts[at], *rest) for at, *rest in added]
    return Outlook(table, pd.DataFrame(rows, columns=["concept", "level", "gain", "accuracy"]))


def _additions(
    rng: np.random.Generator,
    concepts: list[tuple[Floats, Ints, Ints]],
    true_levels: Ints,
    count: int,
) -> list[tuple[int, int, float, float]]:
    """Greedily, the question on one concept that raises that concept's accuracy most."""
    asked = LEVELS[: concepts[0][0].shape[1]]
    chance = USUAL_RATES[(asked >= asked[:, None]).astype(int), 0]  # (its level, the learner's)

    def gain(at: int, level: int) -> float:
        by_level, floors, hardest = concepts[at]
        after = np.union1d(floors, [level])
        right = _accuracy(by_level * chance[level], after, np.maximum(hardest, level))
        return (
            right
            + _accuracy(by_level * (1 - chance[level]), after, hardest)
            - _accuracy(*concepts[at])
        )

    gains = {
        (at, level): gain(at, level) for at in range(len(concepts)) for level in asked[1:].tolist()
    }
    accuracy, added = [_accuracy(*each) for each in concepts], []
    for _ in range(count):
        at, level = max(gains, key=gains.__getitem__)
        accuracy[at] += gains[at, level]
        added.append((at, level, gains[at, level], accuracy[at]))
        by_level, floors, hardest = concepts[at]
        right = rng.random(len(hardest)) < chance[level, true_levels[:, at].clip(max=asked[-1])]
        by_level = by_level * np.where(right[:, None], chance[level], 1 - chance[level])
        by_level /= by_level.sum(axis=1, keepdims=True)
        concepts[at] = by_level, np.union1d(floors, [level]), np.maximum(hardest, level * right)
        gains |= {(at, each): gain(at, each) for each in asked[1:].tolist()}
    return added
