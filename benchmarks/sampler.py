"""The fast inference of `standard` beside a slow sampler of the same model, on classes of 28."""

import numpy as np

from benchmarks.classrooms import Setting, draw
from benchmarks.common import real_sets, table
from benchmarks.real import classes
from rldm.engine import levels
from rldm.engine.arrays import EMPTY, Ints
from rldm.engine.fit import fit
from rldm.engine.records import Problem
from tests.slow_sampler import Sampler

SEED = 20277


def gap_from_sampler(required: Ints, answers: Ints, sweeps: int = 900) -> float:
    """The mean difference in the probability of having reached each tested level."""
    found, slow = fit(Problem(required, answers)), Sampler(required, answers).reached(sweeps)
    fast, tested = levels.reached(found.on_floors())[:, :, 1:], found.bands.is_floor[:, 1:]
    gaps = [
        fast[:, concept, own] + np.sort(-slow[:, concept, own], axis=1)
        for concept, own in enumerate(tested)
    ]
    return float(np.abs(np.hstack(gaps)).mean())


if __name__ == "__main__":
    cases: dict[str, tuple[Ints, Ints]] = {}
    for name, test in real_sets().items():
        items, answers = next(classes(test, 28, 1, SEED))
        cases[name] = items.to_numpy(), answers[items.index].fillna(EMPTY).to_numpy(np.int8)
    for name, setting in ("base", Setting()), ("single-concept", Setting(mixed=0)):
        world = draw(setting, SEED)
        cases[f"the paper's model, {name}"] = world.required, world.answers
    table(
        ["class", "mean gap"],
        ([name, f"{gap_from_sampler(*case):.3f}"] for name, case in cases.items()),
    )
