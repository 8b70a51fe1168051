"""How a fit is computed, which is chosen before anything large is allocated."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rldm.engine.arrays import Ints
from rldm.engine.bands import Bands
from rldm.engine.inference.profile_classes import Block, build_block

# Classes × nodes of the common factor: bounds the memory of the passes over the class graph.
CLASS_NODES = 500_000
# Classes × answer patterns in one E-step, past which sampling is the quicker way.
CELLS_BEFORE_SAMPLING = 40_000_000
# The same, for a method that has no sampler.
CELLS_WITHOUT_SAMPLING = 1_000_000_000
# With this few classes an exact pass costs a learner no more than sampling does.
ALWAYS_EXACT = 2_500


@dataclass(frozen=True, repr=False)
class GridPlan:
    """Inference on a grid of standings, whose cost is the product of these."""

    patterns: int
    needs: int
    draws: int
    inference = "grid"

    def __repr__(self) -> str:
        return f"Plan(grid: {self.patterns:,} patterns, {self.needs:,} needs, {self.draws} draws)"


@dataclass(frozen=True)
class Plan:
    """Inference over classes of profiles. Without blocks, they were past the budget."""

    blocks: Sequence[Block]
    patterns: int
    budget: int

    @property
    def inference(self) -> Literal["exact", "sampled"]:
        return "exact" if self.blocks else "sampled"

    @property
    def classes(self) -> tuple[int, ...]:
        return tuple(len(block) for block in self.blocks)

    @property
    def cost(self) -> int:
        """Likelihoods computed in each exact E-step."""
        return sum(self.classes) * self.patterns

    def __repr__(self) -> str:
        if not self.blocks:
            return f"Plan(sampled: more than {self.budget:,} classes, {self.patterns:,} patterns)"
        return (
            f"Plan(exact: blocks of {list(self.classes)} classes, {self.patterns:,} patterns, "
            f"{self.cost:,} likelihoods a step)"
        )


def linked_concepts(required: Ints) -> list[Ints]:
    """Sets of concepts that share items, directly or through other concepts."""
    uses = (required > 0).astype(float)
    linked = uses.T @ uses + np.eye(required.shape[1]) > 0
    for _ in range(required.shape[1].bit_length()):
        linked = linked @ linked
    leader = linked.argmax(axis=1)
    return [np.flatnonzero(leader == each) for each in sorted(set(leader.tolist()))]


def class_budget(patterns: int, nodes: int, can_sample: bool) -> int:
    """The most classes for which exact inference is chosen."""
    cells = CELLS_BEFORE_SAMPLING if can_sample else CELLS_WITHOUT_SAMPLING
    return min(CLASS_NODES // nodes, max(ALWAYS_EXACT, cells // patterns))


def make_plan(required: Ints, bands: Bands, patterns: int, budget: int, split: bool) -> Plan:
    """Build the classes, in independent blocks if `split`, unless they outgrow `budget`."""
    blocks: list[Block] = []
    for concepts in linked_concepts(required) if split else [np.arange(required.shape[1])]:
        block = build_block(required, bands, concepts, budget - sum(map(len, blocks)))
        if block is None:
            return Plan((), patterns, budget)
        blocks.append(block)
    return Plan(blocks, patterns, budget)
