"""Does a domain's concepts' sharing one standing predict held-out answers better?

Run as `python -m benchmarks.domains`.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import rldm
from benchmarks.common import DATA, table
from benchmarks.courses import judged
from rldm.analysis.teaching.by_domain import by_domain
from rldm.engine.arrays import Floats
from rldm.simulation import worlds
from rldm.simulation.courses import Term, draw_course

SEED = 2027
SPLITS = 5
HELD_OUT = 0.15
DOMAINS, CONCEPTS, ITEMS, LEARNERS = 5, 25, 75, 300


def with_domains(items: pd.DataFrame, domains: list[str]) -> pd.DataFrame:
    return pd.concat(
        [pd.DataFrame([domains], pd.Index(["domain"], name="item"), items.columns), items]
    )


def invented(within: float, seed: int) -> tuple[pd.DataFrame, pd.DataFrame, Floats]:
    """A bank, answers, and the domains' standings. `within` is their concepts' correlation."""
    rng, taught = (
        np.random.default_rng([SEED, seed]),
        draw_course(Term(2, 1, ITEMS, CONCEPTS), seed),
    )
    standing = worlds.correlated_standing(rng, LEARNERS, DOMAINS, 0.6)
    domain = np.arange(CONCEPTS) // (CONCEPTS // DOMAINS)
    ability = within**0.5 * standing[:, domain] + rng.normal(
        0, (1 - within) ** 0.5, (LEARNERS, CONCEPTS)
    )
    chance = taught.items.chance(ability, np.arange(ITEMS))
    ids = pd.Index([f"I{item:02}" for item in range(ITEMS)], name="item")
    items = pd.DataFrame(taught.required, ids, [f"C{concept:02}" for concept in range(CONCEPTS)])
    answers = pd.DataFrame(rng.random(chance.shape) < chance, columns=ids).astype(float)
    true = ability.reshape(LEARNERS, DOMAINS, -1).mean(axis=2)
    return (
        with_domains(items, [f"D{each}" for each in domain]),
        answers.rename_axis("learner"),
        true,
    )


def losses(items: pd.DataFrame, answers: pd.DataFrame, seed: int) -> list[float]:
    hidden = (
        np.random.default_rng([SEED, seed]).random(answers.shape) < HELD_OUT
    ) & answers.notna()
    view = rldm.diagnose(items, answers.mask(hidden)).view
    right = answers[list(view.diagnosis.bank.ids)].where(hidden).to_numpy()
    chances = (each.diagnosis.predict() for each in (view, by_domain(view)))
    return [-np.nanmean(right * np.log(p) + (1 - right) * np.log(1 - p)) for p in chances]


def rows() -> Iterator[list[str]]:
    items, answers = (
        pd.read_csv(DATA / f"timss07_lee/{name}.csv", index_col=0)
        for name in ("items", "responses")
    )
    items = with_domains(items, [f"Domain {concept[0]}" for concept in items.columns])
    loss = np.mean([losses(items, answers, split) for split in range(SPLITS)], axis=0)
    yield ["`timss07_lee`", *(f"{each:.3f}" for each in loss), "", ""]
    for within in 1, 0.7:
        every = [invented(within, seed) for seed in range(SPLITS)]
        loss = np.mean([losses(*own[:2], 0) for own in every], axis=0)
        claims = pd.DataFrame(
            judged(by_domain(rldm.diagnose(items, answers).view).diagnosis, true)
            for items, answers, true in every
        ).mean()
        shares = (f"{claims[name]:.1%}" for name in ("verdicts", "wrong"))
        yield [
            f"invented, {within:.0%} alike within a domain",
            *(f"{each:.3f}" for each in loss),
            *shares,
        ]


if __name__ == "__main__":
    table(
        ["data", "log loss by concept", "by domain", "domains with a verdict", "of them wrong"],
        rows(),
    )
