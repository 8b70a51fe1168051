"""What a reader should know before leaning on a diagnosis."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from rldm.analysis.items.flags import Fault, find_flags
from rldm.memory import remembered
from rldm.model.diagnosis import Diagnosis

FEW_LEARNERS = 5
ENOUGH_FOR_LIKELIHOOD = 200
BETTER_THAN_CHANCE = 1.645  # standard deviations


class Caution(NamedTuple):
    kind: Literal[
        "few", "few_for_method", "chance", "wrong_key", "unconverged", "sampled_paper", "dropped"
    ]
    names: Sequence[str] = ()  # of the concepts or the items concerned


def chance_concepts(diagnosis: Diagnosis) -> list[str]:
    """Concepts whose questions all have options, and whose right answers guessing explains."""
    chance, (right, answered) = diagnosis.bank.chance, diagnosis.totals
    found = []
    for concept, levels in zip(diagnosis.concepts, diagnosis.required.T, strict=True):
        # A class may beat chance on the easy questions alone, so those are tried apart too.
        excesses = []
        for uses in levels > 0, (levels > 0) & (levels == levels[levels > 0].min(initial=9)):
            expected = answered[uses] * chance[uses]
            spread = np.sqrt(expected @ (1 - chance[uses]))
            excesses.append((right[uses].sum() - expected.sum()) / max(spread, 1e-9))
        if (
            levels.any()
            and excesses[0] < BETTER_THAN_CHANCE
            and excesses[1] < 2 * BETTER_THAN_CHANCE
        ):
            found.append(concept)
    return found


@remembered
def find_cautions(diagnosis: Diagnosis) -> list[Caution]:
    method, learners, found = diagnosis.method, int(diagnosis.present.sum()), []
    if not diagnosis.calibrated and method.model == "ladder" and learners < FEW_LEARNERS:
        found.append(Caution("few"))
    if not diagnosis.calibrated and method.model != "ladder" and learners < ENOUGH_FOR_LIKELIHOOD:
        found.append(Caution("few_for_method"))
    if learners >= FEW_LEARNERS and (concepts := chance_concepts(diagnosis)):
        found.append(Caution("chance", concepts))
    if doubted := [each.item for each in find_flags(diagnosis) if each.fault is Fault.WRONG_KEY]:
        found.append(Caution("wrong_key", doubted))
    if not diagnosis.fit.estimation.converged:
        found.append(Caution("unconverged"))
    if method.joint_map and diagnosis.fit.plan.inference == "sampled":
        found.append(Caution("sampled_paper"))
    right, answered = diagnosis.totals
    constant = ~diagnosis.counted & (answered > 0) & ((right == 0) | (right == answered))
    if method.drops_constant_items and constant.any():
        found.append(Caution("dropped", np.array(diagnosis.bank.ids)[constant].tolist()))
    return found
