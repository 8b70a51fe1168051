"""Seeded classrooms of many kinds, some of which break the model."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, ndtri

from rldm.engine.arrays import EMPTY
from rldm.simulation import worlds
from rldm.simulation.worlds import World


@dataclass(frozen=True)
class Setting:
    """The defaults are the base setting; each other one changes a thing or two."""

    learners: int = 28
    items: int = 24
    concepts: int = 4
    levels: tuple[int, ...] = (1, 2, 3, 4, 5)
    mixed: float = 0.5
    correlation: float = 0.6
    mean: float = 3.0
    concept_spread: float = 0.5  # of the concepts' mean levels
    spread: float = 1.6  # of learners' levels
    noise: tuple[float, float] = (0.1, 0.3)
    empty: float = 0.0
    lumpy: bool = False  # each concept's shares of the levels are drawn anew, and are not normal
    wrong_tags: float = 0.0
    continuous: bool = False

    @property
    def model_holds(self) -> bool:
        return not (self.wrong_tags or self.continuous)


SETTINGS = {
    "base": Setting(),
    "10 questions, 2 concepts": Setting(items=10, concepts=2),
    "12 questions, 3 concepts": Setting(items=12, concepts=3),
    "40 questions": Setting(items=40),
    "unrelated concepts": Setting(correlation=0.0),
    "closely related concepts": Setting(correlation=0.85),
    "strong class": Setting(mean=4.3, spread=1.3),
    "weak class": Setting(mean=1.5, spread=1.3),
    "concepts of unlike difficulty": Setting(concept_spread=1.2),
    "lumpy shares of levels": Setting(lumpy=True),
    "clean items": Setting(noise=(0.03, 0.15)),
    "noisy items": Setting(noise=(0.2, 0.35)),
    "uneven items": Setting(noise=(0.02, 0.42)),
    "single-concept bank": Setting(mixed=0.0),
    "a fifth of answers empty": Setting(empty=0.2),
    "a tenth of tags off by one": Setting(wrong_tags=0.1),
    "continuous ability": Setting(continuous=True),
    "12 learners": Setting(learners=12),
    "300 learners": Setting(learners=300),
}


def draw(setting: Setting, seed: int | list[int]) -> World:
    rng = np.random.default_rng(seed)
    items, concepts = setting.items, setting.concepts
    required = worlds.draw_bank(rng, items, concepts, setting.levels, setting.mixed)
    means = rng.normal(setting.mean, setting.concept_spread, concepts)
    thresholds = worlds.normal_thresholds(means, setting.spread)
    if setting.lumpy:
        shares = rng.dirichlet(np.full(7, 1.5), concepts)
        thresholds[:, 1:] = ndtri(shares.cumsum(axis=1)[:, :-1])
    slip, guess = rng.uniform(*setting.noise, (2, items))
    world = worlds.draw_world(
        rng, required, setting.learners, thresholds, setting.correlation, slip, guess
    )
    answers = world.answers
    if setting.continuous:
        margin = world.standing[:, None, :] - thresholds[np.arange(concepts), required]
        able = np.where(required > 0, expit(3 * margin), 1).prod(axis=2)
        answers = (rng.random(able.shape) < guess + (1 - slip - guess) * able).astype(np.int8)
    answers = np.where(rng.random(answers.shape) < setting.empty, EMPTY, answers).astype(np.int8)
    wrong = (required > 0) & (rng.random(required.shape) < setting.wrong_tags)
    shifted = np.clip(required + rng.choice([-1, 1], required.shape), 1, 6)
    return world._replace(required=np.where(wrong, shifted, required), answers=answers)


def six_level_test(learners: int, items: int, concepts: int, seed: int) -> World:
    """A test of any size on all six levels, for timing."""
    sized = replace(Setting(), learners=learners, items=items, concepts=concepts)
    return draw(replace(sized, levels=(1, 2, 3, 4, 5, 6)), [seed, learners, items, concepts])
