"""What every method's fit offers, whichever way it was computed."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

from rldm.engine.arrays import Floats, Ints
from rldm.engine.bands import Bands
from rldm.engine.models.ladder import Ladder
from rldm.engine.patterns import Patterns
from rldm.engine.plan import GridPlan, Plan
from rldm.engine.records import Dina, Rates

type Parameters = Ladder | Dina


class Estimation(NamedTuple):
    """How the parameters were found. The default is that of a calibration, which fits nothing."""

    parameters: int = 0
    steps: int = 0
    converged: bool = True


@dataclass(frozen=True, eq=False)
class Fit(ABC):
    bands: Bands
    plan: Plan | GridPlan
    parameters: Parameters
    estimation: Estimation
    patterns: Patterns
    pattern_of: Ints  # (learners,)
    pattern_loglik: Floats  # (patterns,)
    posterior: Floats  # (patterns, bands)

    @property
    def loglik(self) -> float:
        return float(self.pattern_loglik[self.pattern_of].sum())

    def on_floors(self) -> Floats:
        """(learners, concepts, 7): each band's probability, at its floor."""
        return self.bands.on_floors(self.posterior[self.pattern_of])

    @abstractmethod
    def levels(self) -> Ints:
        """(learners, concepts) by the method's rule."""

    @abstractmethod
    def rates(self) -> Rates: ...

    @abstractmethod
    def rate_intervals(self) -> tuple[Rates, Rates] | None:
        """The low and high ends of 95% intervals; None for rates that were not estimated."""

    @abstractmethod
    def typical_rates(self) -> Rates:
        """(items, examples): what other sound items with the same tags might have."""

    @abstractmethod
    def predict(self) -> Floats:
        """(learners, items): the chance of a right answer, given all the learner's answers."""

    @abstractmethod
    def held_out_mastery(self, learners: Ints) -> Floats:
        """(learners, items): the chance of meeting an item's needs, by the other answers alone."""

    @abstractmethod
    def share_variance(self, learners: Ints, band: int) -> float:
        """The posterior variance of the share of these learners in this band or a higher one."""
