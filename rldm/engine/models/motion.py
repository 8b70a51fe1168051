"""A ladder over several dates. docs/method.md gives the reasons.

A standing on a concept is the class's mean at that date plus the learner's own part, which follows
`drift.py`. Standardising it at each node moves that node's positions and thresholds alike.

    the class's mean   a random walk shared by the concepts, plus one of the concept's own
    a quiz's ease      normal, added to the positions of the items that it was the first to ask
    the drift          log-normal

Only an item that is asked on two dates can tell the first from the second.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import csr_array

from rldm.engine.arrays import Bools, Floats
from rldm.engine.models.block_diagonal import BlockDiagonal
from rldm.engine.models.ladder import Ladder, Scores
from rldm.engine.models.ladder_prior import Normal
from rldm.engine.models.needs import Needs, membership, sum_by
from rldm.engine.models.parameterisation import Parameterisation
from rldm.engine.models.schedule import Schedule

# Standard deviations; those of the walks are for one week.
SHARED_WALK = 0.2
OWN_WALK = 0.1
QUIZ_EASE = 0.2
LOG_DRIFT = Normal(np.log(0.15), 0.7)


class Motion(NamedTuple):
    """Draws of how the class and its learners moved."""

    shift: Floats  # (concepts, occasions, draws) the class's mean, less that when last asked
    drift: Floats  # (draws,)

    def blur(self, idle: Floats) -> Floats:
        """(..., draws): the sd of a standing's change over (...) weeks without a question."""
        return np.sqrt(idle[..., None] * (self.drift**2 + OWN_WALK**2))


def unfolded(ladder: Ladder, motion: Motion, schedule: Schedule) -> Ladder:
    """The items' `ladder`, as one of the askings and the nodes."""
    needs, item, (concept, _) = schedule.needs, schedule.item, schedule.nodes
    shift = motion.shift[schedule.nodes]
    return replace(
        ladder,
        needs=needs,
        worth=ladder.worth[item],
        position=ladder.position[schedule.need] - shift[needs.concept],
        position_sd=ladder.position_sd[schedule.need],
        floor=ladder.floor[item],
        ceiling=ladder.ceiling[item],
        threshold=ladder.threshold[concept] - shift[:, None],
        threshold_sd=ladder.threshold_sd[concept],
        drift=motion.drift,
    )


class _Coordinates(NamedTuple):
    base: Floats
    gain: Floats  # of the class since its concept's first node, at each later one
    ease: Floats
    log_drift: Floats


@dataclass(frozen=True, eq=False)
class Moving:
    """The coordinates of `base`, which describes each concept when first asked, and of a motion."""

    base: Parameterisation
    schedule: Schedule
    learns_items: bool

    @property
    def needs(self) -> Needs:
        return self.schedule.needs

    @cached_property
    def _later(self) -> Bools:
        """(nodes,) those with a gain of their own. A follow-up does not move the class."""
        leads = self.schedule.leader == np.arange(len(self.schedule.leader))
        return leads & (np.diff(self.schedule.nodes[0], prepend=-1) == 0)

    @cached_property
    def _ease(self) -> Floats:
        """(the items' needs, quizzes): each quiz's part in each position, less the mean part."""
        first = self.schedule.first_occasion[self.schedule.base.item]
        own = first[:, None] == np.unique(first) if self.learns_items else np.empty((len(first), 0))
        return own - own.mean(axis=0)

    @cached_property
    def _by_node(self) -> csr_array:
        return membership(self.schedule.leader[self.needs.concept], len(self._later))

    def _split(self, x: Floats) -> _Coordinates:
        sizes = len(self.base.start), int(self._later.sum()), self._ease.shape[1]
        return _Coordinates(*np.split(x, np.cumsum(sizes)))

    @cached_property
    def start(self) -> Floats:
        rest = np.zeros(self._later.sum() + self._ease.shape[1])
        return np.concatenate([self.base.start, rest, [LOG_DRIFT.mean]])

    @cached_property
    def _precision(self) -> Floats:
        """Of all but the base.

        A gain is the sum of its concept's steps from node to node. Two concepts' steps to one date
        share the walk since the date before, and no more: so one that was left for weeks does not
        take on the others' gains when a single question asks it again.
        """
        schedule = self.schedule
        concept, occasion = (each[self._later] for each in schedule.nodes)
        forerunner = schedule.nodes[1][schedule.leader[np.flatnonzero(self._later) - 1]]
        last_gap = np.diff(schedule.weeks)[occasion - 1]
        steps = SHARED_WALK**2 * last_gap * (occasion[:, None] == occasion)
        weeks = schedule.weeks[occasion] - schedule.weeks[forerunner]
        np.fill_diagonal(steps, (SHARED_WALK**2 + OWN_WALK**2) * weeks)
        sums = (concept[:, None] == concept) & (occasion[:, None] >= occasion)
        gains = sums @ steps @ sums.T
        rest = np.append(np.full(self._ease.shape[1], QUIZ_EASE), LOG_DRIFT.sd)
        return block_diag(np.linalg.inv(gains), np.diag(rest**-2))

    def log_density(self, x: Floats) -> tuple[float, Floats]:
        size = len(self.base.start)
        log_density, gradient = self.base.log_density(x[:size])
        deviation = x[size:].mean(axis=1) - self.start[size:]
        own = -self._precision @ deviation
        return log_density + float(deviation @ own / 2), np.append(gradient, own)

    def precision(self, x: Floats) -> BlockDiagonal:
        return BlockDiagonal([*self.base.precision(self._split(x).base).blocks, self._precision])

    def as_of_last(self, x: Floats, summarised: bool) -> tuple[Ladder, Motion]:
        """The items' ladder, for the class as it stood when each concept was last asked."""
        at = self._split(x)
        ladder = (self.base.summarised if summarised else self.base.ladder)(at.base)
        gain = np.zeros((len(self._later), x.shape[1]))
        gain[self._later] = at.gain
        gain = gain[self.schedule.leader[self.schedule.node_at]]
        whole = gain[:, -1]
        moved = replace(
            ladder,
            position=ladder.position - self._ease @ at.ease - whole[ladder.needs.concept],
            threshold=ladder.threshold - whole[:, None],
        )
        return moved, Motion(gain - whole[:, None], np.exp(at.log_drift[0]))

    def ladder(self, x: Floats) -> Ladder:
        return unfolded(*self.as_of_last(x, summarised=False), self.schedule)

    def summarised(self, x: Floats) -> Ladder:
        return unfolded(*self.as_of_last(x, summarised=True), self.schedule)

    def chain(self, x: Floats, ladder: Ladder, scores: Scores) -> Floats:
        schedule, base = self.schedule, self._split(x).base
        folded = scores._replace(
            position=sum_by(schedule.by_need, scores.position),
            floor=sum_by(schedule.by_item, scores.floor),
            ceiling=sum_by(schedule.by_item, scores.ceiling),
        )
        return np.concatenate(
            [
                self.base.chain(base, self.base.ladder(base), folded),
                -sum_by(self._by_node, scores.position)[self._later],
                -np.tensordot(self._ease.T.astype(np.float32), folded.position, 1),
                scores.log_drift[None],
            ],
            dtype=np.float32,
        )
