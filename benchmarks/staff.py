"""The tools of assessment staff: the tag check, the flags, the planner and rater agreement."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

import rldm
from benchmarks.classrooms import Setting, draw
from benchmarks.common import duration, frames, real_sets, table, timed
from benchmarks.real import Test, classes
from benchmarks.unlike import three_pl
from rldm.analysis.items.flags import Fault, find_flags
from rldm.engine.arrays import Ints
from rldm.engine.models.ladder import Ladder, draw_standing
from rldm.model.assumed import assumed
from rldm.model.bank import Item, ItemBank
from rldm.model.ratings import Ratings
from rldm.sentences.bank import outlook
from rldm.sentences.items import tag_check
from rldm.sentences.raters import agreement
from rldm.simulation import worlds

SEED = 20270
PLANTED = 3


def spoilt(rng: np.random.Generator, needs: Ints) -> Ints:
    """One item's tags with a level up or down, or a concept more or less."""
    while True:
        wrong, concept = needs.copy(), rng.integers(len(needs))
        if not needs[concept]:
            wrong[concept] = rng.integers(1, 6) * (rng.random() < 0.25)
        else:
            wrong[concept] = rng.choice(
                [needs[concept] - 1, needs[concept] + 1, 0], p=[0.4, 0.4, 0.2]
            )
        if wrong.any() and (wrong != needs).any():
            return wrong


def tags(tests: int = 40) -> list[list[str]]:
    found: dict[str, list[bool]] = {
        "wrong, and visible": [],
        "wrong, but not visible": [],
        "right": [],
    }
    for number in range(tests):
        world, rng = (
            draw(Setting(learners=1000, items=30), [SEED, number]),
            np.random.default_rng([SEED, number, 1]),
        )
        tagged, planted = world.required.copy(), rng.choice(30, PLANTED, replace=False)
        for row in planted:
            tagged[row] = spoilt(rng, tagged[row])
        result = rldm.diagnose(*frames(world._replace(required=tagged)))
        questioned = {each.item for each in tag_check(result.diagnosis)}
        changed = (
            worlds.meets_needs(world.levels, tagged)
            != worlds.meets_needs(world.levels, world.required)
        ).mean(axis=0)
        for item, name in enumerate(result.diagnosis.bank.ids):
            concept = int(np.argmax(tagged[item] != world.required[item]))
            shared = tagged[item, concept] in np.delete(tagged[:, concept], item)
            kind = (
                "right"
                if item not in planted
                else "wrong, and visible"
                if shared and changed[item] >= 0.1
                else "wrong, but not visible"
            )
            found[kind].append(name in questioned)
    return [[kind, f"{len(each):,}", f"{np.mean(each):.1%}"] for kind, each in found.items()]


def two_off(name: str, setting: Setting, tests: int = 40) -> list[str]:
    """Where the tag check sends tags that are two levels from the true ones."""
    sent, sound = [], []
    for number in range(tests):
        world, rng = draw(setting, [SEED, number, 2]), np.random.default_rng([SEED, number, 3])
        tagged, planted = world.required.copy(), dict[int, int]()
        for row in rng.permutation(len(tagged)).tolist():
            concept = int(rng.choice(np.flatnonzero(tagged[row])))
            wrong = np.intersect1d(tagged[row, concept] + np.array([-2, 2]), setting.levels)
            if len(wrong) and len(planted) < PLANTED:
                tagged[row, concept], planted[row] = rng.choice(wrong), concept
        diagnosis = rldm.diagnose(*frames(world._replace(required=tagged))).diagnosis
        found = {diagnosis.bank.ids.index(each.item): each for each in tag_check(diagnosis)}
        sound += [row in found for row in range(len(tagged)) if row not in planted]
        for row, concept in planted.items():
            now, true = int(tagged[row, concept]), int(world.required[row, concept])
            is_about_it = row in found and found[row].concept == diagnosis.concepts[concept]
            level = found[row].level if is_about_it else now
            way = (level - now) * (true - now)
            sent.append([way > 0, level == true, way < 0])
    return [name, *(f"{each:.1%}" for each in (*np.mean(sent, axis=0), np.mean(sound)))]


def keys(name: str, tests: Iterable[Test]) -> list[str]:
    """Each class is diagnosed as it is, and with one item's marks reversed."""
    cautioned, flagged, caught = [], [], []
    for number, (items, answers) in enumerate(tests):
        sound = find_flags(rldm.diagnose(items, answers).diagnosis)
        cautioned.append(any(each.fault is Fault.WRONG_KEY for each in sound))
        flagged.append(len({each.item for each in sound}) / len(items))
        wrong = items.index[7 * number % len(items)]
        found = find_flags(
            rldm.diagnose(items, answers.assign(**{wrong: 1 - answers[wrong]})).diagnosis
        )
        caught.append(any(each.item == wrong and each.fault.doubts_key for each in found))
    return [name, *(f"{np.mean(each):.1%}" for each in (cautioned, caught, flagged))]


def key_cases() -> dict[str, Iterable[Test]]:
    rngs = (np.random.default_rng([SEED, number]) for number in range(200))
    return {
        "the paper's model": (frames(draw(Setting(), [SEED, number])) for number in range(200)),
        "the 3PL world": (three_pl(rng, 0.7, (1, 2, 3, 4))[:2] for rng in rngs),
    } | {name: classes(test, 28, 40, SEED) for name, test in real_sets().items()}


def bank_of(required: Ints) -> ItemBank:
    concepts = tuple(f"C{at}" for at in range(required.shape[1]))
    return ItemBank(tuple(Item(f"Q{at}") for at in range(len(required))), concepts, required)


def simulated_accuracy(
    required: Ints, highest: int, seed: int, calibrated: bool = True
) -> np.ndarray:
    """Each concept's share of right levels among fresh learners, as the planner defines it."""
    bank, rng = bank_of(required), np.random.default_rng([SEED, seed, 2])
    calibration = assumed(bank)
    truth = calibration.parameters
    assert isinstance(truth, Ladder)
    standing = draw_standing(rng, truth.loading, required.shape[1], 5000)
    chance = truth.chance(standing)[:, 0].T
    answers = pd.DataFrame((rng.random(chance.shape) < chance).astype(int), columns=list(bank.ids))
    found = rldm.diagnose(bank, answers, calibration=calibration if calibrated else None).diagnosis
    true = (standing[:, 0, :, None] > truth.threshold[:, None, :highest, 0]).sum(axis=2).T
    return (found.level == true).mean(axis=0)


def planner(banks: int = 12) -> list[list[str]]:
    gaps, gains = [], []
    for number in range(banks):
        rng = np.random.default_rng([SEED, number])
        required = worlds.draw_bank(rng, 20, 4, (1, 2, 3, 4, 5))
        bank, plan = bank_of(required), outlook(bank_of(required), highest=5)
        now = simulated_accuracy(required, 5, number)
        fitted = simulated_accuracy(required, 5, number, calibrated=False)
        gaps += [np.abs(plan.concepts["accuracy"] - each) for each in (now, fitted)]
        chosen = (
            [bank.concepts.index(name) for name in plan.additions["concept"]],
            plan.additions["level"].to_numpy(),
        )
        at_random = rng.integers(4, size=5), rng.integers(1, 6, 5)
        added = (
            np.eye(4, dtype=np.int8)[where] * np.array(level, np.int8)[:, None]
            for where, level in (chosen, at_random)
        )
        gains.append(
            [
                (simulated_accuracy(np.vstack([required, each]), 5, number) - now).mean()
                for each in added
            ]
        )
    rows = [
        [
            f"planned against simulated accuracy, {how}",
            f"{100 * np.mean(gaps[at::2]):.1f} on average, {100 * np.max(gaps[at::2]):.1f} at most",
        ]
        for at, how in enumerate(("items known", "items fitted"))
    ]
    return rows + [
        [f"gain from five {how} questions", f"{100 * gain:.1f}"]
        for how, gain in zip(("chosen", "random"), np.mean(gains, axis=0), strict=True)
    ]


def times() -> list[list[str]]:
    world = draw(replace(Setting(), learners=1000, items=40, concepts=5), SEED)
    tagged, rng = world.required.copy(), np.random.default_rng(SEED)
    for item in range(PLANTED):
        tagged[item] = spoilt(rng, tagged[item])
    diagnosis = rldm.diagnose(*frames(world._replace(required=tagged))).diagnosis
    ratings = Ratings(
        tuple((str(at), "A") for at in range(500)), ("A", "B", "C"), rng.integers(1, 7, (500, 3))
    )
    jobs = {
        "tag check, 1,000 × 40 × 5": lambda: len(tag_check(diagnosis)),
        "planner, 40 items on 5 concepts": lambda: len(outlook(diagnosis.bank)),
        "agreement, 500 cells and 3 raters": lambda: len(agreement(replace(ratings))),
    }
    return [[name, duration(timed(job)[0])] for name, job in jobs.items()]


if __name__ == "__main__":
    table(["tags, 1,000 learners and 30 items", "count", "questioned"], tags())
    banks = {
        "30 items, half on two concepts": Setting(learners=1000, items=30),
        "24 items on one concept each": Setting(1000, 24, levels=(1, 2, 3, 4), mixed=0),
        "48 items on one concept each": Setting(1000, 48, levels=(1, 2, 3, 4), mixed=0),
    }
    headings = ["sent the right way", "to the true level", "the wrong way", "right tags questioned"]
    table(["tags two levels off", *headings], (two_off(*each) for each in banks.items()))
    headings = ["wrong-key caution, test as it is", "a reversed key found", "items with any flag"]
    table(["classes of 28", *headings], (keys(*each) for each in key_cases().items()))
    table(["planner", "points"], planner())
    table(["work", "time"], times())
