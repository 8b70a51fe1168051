"""Each group's share at the targets, and its gap from everyone else, with 95% intervals."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from rldm.analysis.change.asked_twice import AskedTwice
from rldm.analysis.groups.groupings import EVERYONE, Grouping, groupings
from rldm.analysis.groups.many_tests import benjamini_hochberg
from rldm.analysis.groups.suppression import FEWEST, shown
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.course_fit import CourseFit
from rldm.engine.inference.regression import Target, regress, targets_of
from rldm.engine.ladder_fit import LadderFit
from rldm.engine.levels import Z
from rldm.model.diagnosis import Diagnosis
from rldm.model.rediagnosing import under_standard
from rldm.progress import Progress, silent

FALSE_GAPS = 0.05
TOGETHER = "The other groups together"
EDGE = 1e-4  # keeps a share's probit finite


class Part(NamedTuple):
    """What a share is of: one concept, or the mean of several."""

    name: str  # empty for all the concepts
    concepts: list[int]
    is_concept: bool = False


class Interval(NamedTuple):
    value: Floats
    low: Floats
    high: Floats


class Shares(NamedTuple):
    """Arrays run over (groups, parts), with NaN where a figure is suppressed."""

    grouping: Grouping
    reached: Interval
    gap: Interval
    beyond_noise: Bools  # judged on the whole and its main parts alone


@dataclass(frozen=True, eq=False)
class GroupFigures:
    """From the answers alone, under the standard method. Absent learners are in no group."""

    view: TeacherView
    diagnosis: Diagnosis

    @classmethod
    def of(cls, view: TeacherView, progress: Progress = silent) -> GroupFigures:
        diagnosis = under_standard(view.diagnosis, progress)
        return cls(TeacherView(view.course, diagnosis, view.hide_names), diagnosis)

    @cached_property
    def rows(self) -> Ints:
        return np.flatnonzero(self.diagnosis.present)

    @cached_property
    def groupings(self) -> dict[str, Grouping]:
        return {each.by: each for each in groupings(self.view.roster, self.rows)}

    def _assessed(self, occasion: int) -> Bools:
        """(learners, concepts) by that date."""
        return (
            self.diagnosis.answered_on[: occasion + 1 or None].sum(axis=0)[self.rows][
                :, self._concepts
            ]
            > 0
        )

    @cached_property
    def _suppressions(self) -> dict[bytes, dict[str, Bools]]:
        return {}

    def _visible(self, by: str, assessed: Bools) -> Bools:
        """(groups,) where only these learners' answers bear on the figures."""
        if (key := assessed.tobytes()) not in self._suppressions:
            among = [own._replace(group=own.group[assessed]) for own in self.groupings.values()]
            self._suppressions[key] = dict(zip(self.groupings, shown(among), strict=True))
        return self._suppressions[key][by]

    @cached_property
    def _concepts(self) -> list[int]:
        """Those that took part in the fit."""
        return sorted(self.diagnosis.fit_concepts.tolist())

    @cached_property
    def parts(self) -> list[Part]:
        """The whole, then any domains, and then the concepts."""
        names = [self.view.concepts[at] for at in self._concepts]
        bank = self.view.course.bank
        domains = bank.domains_of(names) if bank.has_domains(names) else {}
        return [
            Part("", list(range(len(names)))),
            *(Part(name, own) for name, own in domains.items()),
            *(Part(name, [at], True) for at, name in enumerate(names)),
        ]

    @cached_property
    def main_parts(self) -> list[int]:
        """The positions of the domains, or else of the concepts."""
        domains = [at for at, part in enumerate(self.parts) if part.name and not part.is_concept]
        return domains or list(range(1, len(self.parts)))

    def questions_on(self, part: int) -> int:
        concepts = [self._concepts[at] for at in self.parts[part].concepts]
        return int(self.diagnosis.required[:, concepts].any(axis=1).sum())

    @cached_property
    def _known(self) -> dict[tuple[str, int | None], Shares]:
        return {}

    @cached_property
    def _latest(self) -> list[Target]:
        return self._targets([-1])[0]

    def _targets(self, occasions: list[int]) -> list[list[Target]]:
        fit, levels = self.diagnosis.fit, self.view.targets[self._concepts]
        assert isinstance(fit, LadderFit)
        nodes: Ints = np.argsort(self.diagnosis.fit_concepts)[None]
        if isinstance(fit, CourseFit):
            nodes = fit.schedule.node_at.T[occasions][:, nodes[0]]
        found = targets_of(fit.as_asked, fit.patterns, nodes.ravel(), np.tile(levels, len(nodes)))
        return [found[at : at + len(levels)] for at in range(0, len(found), len(levels))]

    def shares(self, by: str) -> Shares:
        """As of the last date."""
        if (by, -1) not in self._known:
            self._known[by, -1] = self._shares(by, self._latest, -1)
        return self._known[by, -1]

    def pooled(self, by: str) -> Shares:
        """With the suppressed groups as one, whose figure the others give away in any case."""
        hidden = np.asarray(np.isnan(self.shares(by).reached.value).all(axis=1))
        if hidden.all() or not hidden.any():
            return self.shares(by)
        if (by, None) not in self._known:
            self._known[by, None] = self._shares(by, self._latest, -1, hidden)
        return self._known[by, None]

    def over_time(self, by: str, occasions: list[int], part: int) -> Interval:
        """(occasions, groups) shares. They are today's, unless the group surely moved that way."""
        if lacking := [at for at in occasions if (by, at) not in self._known]:
            for at, targets in zip(lacking, self._targets(lacking), strict=True):
                self._known[by, at] = self._shares(by, targets, at)
        dated = np.array([self._known[by, at].reached for at in occasions])[..., part]
        twice, grouping = AskedTwice(self.diagnosis), self.groupings[by]
        concepts = [self._concepts[at] for at in self.parts[part].concepts]
        answered = self.diagnosis.answered_on[:, :, concepts].any(axis=2)
        for group, line in enumerate(dated.transpose(2, 0, 1)):
            rows = self.rows[grouping.group == group]
            change, sat = twice.change(rows, concepts), answered[:, rows].any(axis=1).cumsum()
            sign = change.sign if change else 0
            for at in reversed(range(len(occasions) - 1)):
                step = line[at + 1, 0] - line[at, 0]
                is_shown = sign * step > 0 and sat[occasions[at + 1]] > sat[occasions[at]]
                if not (is_shown or np.isnan(step)):
                    line[at] = line[at + 1]
        return Interval(*dated.swapaxes(0, 1))

    def _shares(
        self, by: str, targets: list[Target], occasion: int, pool: Bools | None = None
    ) -> Shares:
        grouping, pattern_of = self.groupings[by], self.diagnosis.fit.pattern_of[self.rows]
        assessed = self._assessed(occasion).T
        visible = np.column_stack([self._visible(by, own) for own in assessed])
        if pool is not None:
            grouping = grouping.pooled(pool, TOGETHER)
            is_known = visible[~pool].all(axis=0) & (_by_group(grouping, assessed.T)[-1] >= FEWEST)
            visible = np.vstack([visible[~pool], is_known])
        weights = np.array([np.isin(range(len(targets)), own.concepts) for own in self.parts]).T
        weights &= np.array([self._visible(EVERYONE, own) for own in assessed])
        is_shown = (~visible @ weights == 0) & weights.any(axis=0)
        reached, gap, p = _estimated(
            grouping, targets, pattern_of, weights / weights.sum(axis=0).clip(1)
        )
        # The others must be enough, and must mostly be in groups that answered on the concept.
        answered = _by_group(grouping, assessed.T)
        unasked = grouping.sizes[:, None] * (
            2 * answered < np.minimum(grouping.sizes, 2 * FEWEST)[:, None]
        )
        others = (len(self.rows) - grouping.sizes)[:, None]
        lacking = (answered.sum(axis=0) - answered < FEWEST) | (
            5 * (unasked.sum(axis=0) - unasked) > others
        )
        has_rest = is_shown & (lacking @ weights == 0)
        judged = has_rest & np.isin(range(len(self.parts)), [0, *self.main_parts])
        beyond = np.zeros_like(judged)
        beyond[judged] = benjamini_hochberg(p[judged]) <= FALSE_GAPS
        return Shares(
            grouping,
            Interval(*np.where(is_shown, reached, np.nan)),
            Interval(*np.where(has_rest, gap, np.nan)),
            beyond,
        )


def _by_group(grouping: Grouping, values: Floats | Bools) -> Floats:
    """(groups, columns) sums of (learners, columns) values."""
    return np.array([np.bincount(grouping.group, column) for column in values.T], float).T


def _on_probits(share: Floats, variance: Floats, quantile: Floats | float) -> Interval:
    probit = ndtri(share.clip(EDGE, 1 - EDGE))
    reach = quantile * np.sqrt(2 * np.pi * variance) * np.exp(probit**2 / 2)
    return Interval(
        share, np.minimum(ndtr(probit - reach), share), np.maximum(ndtr(probit + reach), share)
    )


def _estimated(
    grouping: Grouping, targets: list[Target], pattern_of: Ints, weights: Floats
) -> tuple[Interval, Interval, Floats]:
    """Shares, gaps and the gaps' p-values, for the parts of these (concepts, parts) weights.

    A gap's interval is Newcombe's, from the two sides' own. Doubt about the thresholds moves both
    sides together, so little of it is left in the gap.
    """
    found = [regress(target, pattern_of, grouping.group) for target in targets]
    each_share, influence, slope = (np.column_stack(own) for own in zip(*found, strict=True))
    size = grouping.sizes[:, None]
    others = (size.sum() - size).clip(1)
    drawn = np.array([target.drawn for target in targets])
    apart = np.array([target.threshold_sd for target in targets]) ** 2 - drawn.var(axis=1)

    def of_the_rest(values: Floats, power: int = 1) -> Floats:
        weighted = values * size**power
        return (weighted.sum(axis=0) - weighted) / others**power

    def from_thresholds(slopes: Floats) -> Floats:
        shared = np.einsum("gc,cp,cd->gpd", slopes, weights, drawn, optimize=True).var(axis=2)
        return shared + (slopes**2 * apart.clip(0)) @ weights**2

    share, freedom = each_share @ weights, (size - 1).clip(1)
    variance = _by_group(grouping, (influence @ weights) ** 2) / (size * freedom)
    quantile = stdtrit(freedom, 0.975)
    own = _on_probits(share, variance, quantile)
    rest = _on_probits(
        of_the_rest(share), of_the_rest(variance, 2).clip(0), stdtrit(others.clip(2) - 1, 0.975)
    )
    gap, more = own.value - rest.value, Z**2 * from_thresholds(slope - of_the_rest(slope))
    below = np.sqrt((own.value - own.low) ** 2 + (rest.high - rest.value) ** 2 + more)
    above = np.sqrt((own.high - own.value) ** 2 + (rest.value - rest.low) ** 2 + more)
    p = 2 * stdtr(freedom, -quantile * np.abs(gap) / np.where(gap > 0, below, above).clip(EDGE))
    whole = _on_probits(share, variance * quantile**2 + Z**2 * from_thresholds(slope), 1)
    return whole, Interval(gap, (gap - below).clip(-1), (gap + above).clip(None, 1)), p
