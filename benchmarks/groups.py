"""Invented districts: groups' shares and gaps beside the truth, and biased items.

Run as `python -m benchmarks.groups`. Answers follow three-parameter logistic items.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

import rldm
from benchmarks.common import table
from rldm.engine.arrays import Bools, Floats
from rldm.simulation import worlds
from rldm.simulation.courses import DIFFICULTY, Term, draw_course

SEED = 2027
DISTRICTS = 60
FOCAL, BIASED = "focal", "I000"


@dataclass(frozen=True)
class District:
    learners: int = 900
    items: int = 40
    concepts: int = 4
    focal: float = 0.3  # its share of the learners
    gap: float = 0.0  # in standard deviations, on every concept
    one_gap: float = 0.0  # more, on the first concept alone
    spread: float = 1.0  # of the focal group
    skewed: bool = False
    loss: float = 0.0  # the share of the focal group's right answers that the first item loses
    forms: bool = False  # two, which share a third of the items


class Sat(NamedTuple):
    items: pd.DataFrame
    answers: pd.DataFrame
    ability: Floats
    focal: Bools


def sat(district: District, seed: list[int]) -> Sat:
    rng, (learners, items) = np.random.default_rng(seed), (district.learners, district.items)
    taught = draw_course(Term(2, 1, items, district.concepts), seed)
    ability = worlds.correlated_standing(rng, learners, district.concepts, 0.6)
    if district.skewed:
        ability = (np.exp(ability / 2) - 1.13) / 0.6
    focal = np.arange(learners) < district.focal * learners
    ability[focal] = district.spread * ability[focal] - district.gap
    ability[focal, 0] -= district.one_gap
    chance = taught.items.chance(ability, np.arange(items))
    chance[focal, 0] *= 1 - district.loss
    ids = pd.Index([f"I{item:03}" for item in range(items)], name="item")
    answers = pd.DataFrame(rng.random(chance.shape) < chance, columns=ids).astype(float)
    answers = answers.rename(index="L{:05}".format).rename_axis("learner")
    answers.insert(0, "subgroup", np.where(focal, FOCAL, "others"))
    concepts = [f"Concept {concept:02}" for concept in range(district.concepts)]
    return Sat(pd.DataFrame(taught.required, ids, concepts), answers, ability, focal)


def files(district: District, answers: pd.DataFrame) -> list[pd.DataFrame]:
    if not district.forms:
        return [answers]
    ids = answers.columns[1:]
    return [answers[form::2].drop(columns=ids[1 + form :: 3]) for form in (0, 1)]


def shares(name: str, district: District) -> list[str]:
    """Against the true shares of the learners who sat. The plain mean is of their posteriors."""
    held: dict[str, list[bool]] = {"share": [], "gap": []}
    gaps, named = [], []
    for number in range(DISTRICTS):
        items, answers, ability, focal = sat(district, [SEED, number])
        result = rldm.diagnose(items, files(district, answers), group="subgroup")
        view, found = result.view, result.gaps.query("by == 'subgroup'")
        has = ability > DIFFICULTY[view.targets]
        own, others = (
            np.append(has[rows].mean(), has[rows].mean(axis=0)) for rows in (focal, ~focal)
        )
        held["share"] += list(found["low"].le(true := [*own, *others]) & found["high"].ge(true))
        found = found[found["group"] == FOCAL]
        held["gap"] += list(found["gap_low"].le(own - others) & found["gap_high"].ge(own - others))
        is_focal = np.array(view.roster.groups["subgroup"]) == FOCAL
        plain = view.reached[is_focal].mean() - view.reached[~is_focal].mean()
        width = (found["gap_high"] - found["gap_low"]).iloc[0] / 2
        gaps.append([own[0] - others[0], found["gap"].iloc[0], plain, width])
        named.append(found["beyond_noise"].any())
    *points, width = (f"{100 * each:.1f}" for each in np.mean(gaps, axis=0))
    covered = (f"{np.mean(each):.0%}" for each in held.values())
    return [name, *covered, *points, f"±{width}", f"{np.mean(named):.0%}"]


def flags(district: District, seed: list[int]) -> pd.Series[bool]:
    answers = files(district, sat(district, seed).answers)
    found = rldm.fairness(rldm.questions(answers, group="subgroup").course)
    return found[found["group"] == FOCAL].set_index("item")["flagged"]


def fairness(name: str, district: District) -> list[str]:
    seeds = [[SEED, number, 1] for number in range(3 * DISTRICTS)]
    found = pd.DataFrame(flags(district, seed) for seed in seeds)
    unbiased = (sat(replace(district, loss=0), seed) for seed in seeds)
    is_easy = np.array([each.answers[BIASED][each.focal].mean() >= 0.5 for each in unbiased])
    shares = (f"{found[BIASED][own].mean():.0%}" for own in (is_easy, ~is_easy, slice(None)))
    return [name, *shares, f"{found.drop(columns=BIASED).to_numpy().mean():.1%}"]


if __name__ == "__main__":
    apart = District(gap=0.7)
    cases = {
        "no gap": District(),
        "a gap of 0.7": apart,
        "that, on 12 concepts of 3 items": replace(apart, items=36, concepts=12),
        "a gap on one concept alone": District(one_gap=0.7),
        "skewed abilities": replace(apart, skewed=True),
        "a group with 1.4 times the spread": replace(apart, spread=1.4),
        "a class of 25 among 300": replace(apart, learners=300, focal=1 / 12),
        "12 among 100": replace(apart, learners=100, focal=0.12),
        "6,000 learners": replace(apart, learners=6000),
    }
    headings = "share holds", "gap holds", "true gap", "found", "plain mean", "interval", "named"
    table(["district", *headings], (shares(*each) for each in cases.items()))
    biased = District(loss=1 / 3)
    cases = {
        "equal groups": biased,
        "a gap of 0.7": replace(biased, gap=0.7),
        "that, on two forms": replace(biased, gap=0.7, forms=True),
        "that gap, and 300 learners": replace(biased, gap=0.7, learners=300),
    }
    table(
        [
            "district",
            "flagged, if half would be right",
            "if fewer",
            "in all",
            "sound items flagged",
        ],
        (fairness(*each) for each in cases.items()),
    )
