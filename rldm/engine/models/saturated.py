"""The item model of `pg-dina`, on the same E-step as the others.

An item on m concepts is split into 2^m cases, one for each pattern of met needs. Every class meets
exactly one case of an item, and that case's master rate is the class's success rate. The cases it
does not meet have a fixed rate of one half, which only adds a constant to the log-likelihood.
"""

from dataclasses import dataclass, replace

import numpy as np

from rldm.engine.arrays import Floats, Ints
from rldm.engine.bands import LEVELS, Bands
from rldm.engine.inference.profile_classes import Block
from rldm.engine.models.dina import MaximumLikelihood
from rldm.engine.patterns import Patterns
from rldm.engine.records import Posterior, Rates, Tally, Update

MOST_CASES = 4_000


def count_cases(required: Ints) -> int:
    return sum(2 ** int(concepts) for concepts in np.count_nonzero(required, axis=1))


def one_need_a_band(bands: Bands) -> Ints:
    """Required levels under which every profile of bands is a class of its own."""
    concept, floor = bands.concept[bands.floor > 0], bands.floor[bands.floor > 0]
    return np.eye(len(bands.is_floor), dtype=np.int8)[concept] * floor[:, None]


@dataclass(frozen=True)
class Saturated:
    item: Ints  # (cases,) each case's item; an item's cases run from no need met to all
    share_met: Floats  # (cases,)

    @classmethod
    def of(cls, required: Ints, bands: Bands, profiles: Block) -> tuple[Saturated, Block]:
        """The model, and the block of cases, from the block that `one_need_a_band` gives."""
        reached = np.ones((len(profiles), len(bands.is_floor), len(LEVELS)), dtype=bool)
        above = bands.floor > 0
        reached[:, bands.concept[above], bands.floor[above]] = profiles.meets[:, profiles.need_of]
        meets, item, share_met = [], [], []
        for position, levels in enumerate(required):
            used = np.flatnonzero(levels)
            case = reached[:, used, levels[used]] @ (1 << np.arange(len(used)))
            cases = range(2 ** len(used))
            meets.append(case[:, None] == cases)
            item += [position] * len(cases)
            share_met += [each.bit_count() / len(used) for each in cases]
        each_case = np.arange(len(item))
        block = replace(profiles, items=each_case, need_of=each_case, meets=np.hstack(meets))
        return cls(np.array(item), np.array(share_met)), block

    def split(self, patterns: Patterns) -> Patterns:
        return Patterns(patterns.right[self.item], patterns.wrong[self.item], patterns.weight)

    def joined(
        self, rates: Rates, posterior: Posterior, patterns: Patterns
    ) -> tuple[Rates, Posterior, Floats]:
        """Back from cases to items: rates with no and all needs met, posterior, predictions."""
        first, last = self.share_met == 0, self.share_met == 1
        unmet_cases = np.bincount(self.item) - 1
        constant = np.log(0.5) * (unmet_cases @ (patterns.right | patterns.wrong))
        predicted = np.add.reduceat(posterior.mastery * rates.master, np.flatnonzero(first), axis=1)
        by_item = posterior._replace(
            loglik=posterior.loglik - constant, mastery=posterior.mastery[:, last]
        )
        return Rates(rates.master[first], rates.master[last]), by_item, predicted

    def coordinates(self, rates: Rates) -> Floats:
        guess, master = (each[self.item] for each in rates)
        cases = Rates(np.empty(0), guess + self.share_met**2 * (master - guess))
        return MaximumLikelihood().coordinates(cases)

    def rates(self, coordinates: Floats) -> Rates:
        return MaximumLikelihood().rates(self._with_halves(coordinates))

    def m_step(self, coordinates: Floats, masters: Tally, totals: Tally) -> Update:
        both = MaximumLikelihood().m_step(self._with_halves(coordinates), masters, totals)
        return Update(both.gradient[len(self.item) :], both.step[len(self.item) :])

    def _with_halves(self, coordinates: Floats) -> Floats:
        return np.concatenate([np.full(len(self.item), np.pi / 4), coordinates])
