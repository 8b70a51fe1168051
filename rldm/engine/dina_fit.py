"""A fit over classes of profiles: the paper's method, the baselines, and a sharp ladder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rldm.engine import cores, levels
from rldm.engine.arrays import Floats, Ints
from rldm.engine.bands import Bands
from rldm.engine.fitted import Estimation, Fit
from rldm.engine.inference.exact import Exact
from rldm.engine.inference.gibbs import Gibbs
from rldm.engine.inference.information import rate_intervals
from rldm.engine.inference.profile_classes import Block
from rldm.engine.methods import Method
from rldm.engine.models.dina import Fixed, ItemModel, MaximumLikelihood
from rldm.engine.models.ladder import Ladder
from rldm.engine.models.ladder_rates import mean_rates
from rldm.engine.models.population import FreeShares, Population, Uniform
from rldm.engine.models.saturated import MOST_CASES, Saturated, count_cases, one_need_a_band
from rldm.engine.models.sharp import band_prior
from rldm.engine.optimise.em import Inference, Model
from rldm.engine.optimise.quasi_newton import Optimum
from rldm.engine.optimise.search import FEWEST_LEARNERS, GROWTH, LARGE, Search, starting_rates
from rldm.engine.patterns import Patterns, find_patterns
from rldm.engine.plan import Plan, class_budget, make_plan
from rldm.engine.records import Dina, Problem, Rates
from rldm.errors import TooLargeError
from rldm.progress import Progress, part_of

MOST_CLASS_NEEDS = 50_000_000  # cells in the table of which class meets which need
BROAD_BETA = 1.6, 3.4  # of slips and of guesses
EXAMPLES = 200
MOST_INFORMATION_CELLS = 600_000  # learners × items; more would add time and little else


@dataclass(frozen=True, eq=False)
class DinaFit(Fit):
    item_rates: Rates
    mastery: Floats  # (patterns, items)
    paper_levels: Ints | None = None  # (patterns, concepts) under the paper's rule
    case_predictions: Floats | None = None  # (patterns, items) where two rates do not suffice
    rates_estimated: bool = False
    shares_estimated: bool = False

    def levels(self) -> Ints:
        if self.paper_levels is None:
            return levels.likeliest_floor(self.on_floors())
        return self.paper_levels[self.pattern_of]

    def rates(self) -> Rates:
        return self.item_rates

    def rate_intervals(self) -> tuple[Rates, Rates] | None:
        if not self.rates_estimated:
            return None
        rows = self.patterns.sample(MOST_INFORMATION_CELLS // self.mastery.shape[1])
        with cores.serial_blas():
            return rate_intervals(
                self.item_rates,
                self.patterns.part(rows),
                self._held_out(rows),
                self.posterior[rows] if self.shares_estimated else None,
                float(self.patterns.weight.sum()) / len(rows),
            )

    def typical_rates(self) -> Rates:
        """Examples from a broad prior, as this family has no model of what is typical."""
        low, high = np.random.default_rng(0).beta(*BROAD_BETA, (2, 1, EXAMPLES))
        return Rates(*np.sort([low, 1 - high], axis=0).repeat(self.mastery.shape[1], axis=1))

    def predict(self) -> Floats:
        if self.case_predictions is not None:
            return self.case_predictions[self.pattern_of]
        guess, master = self.item_rates
        return guess + (master - guess) * self.mastery[self.pattern_of]

    def held_out_mastery(self, learners: Ints) -> Floats:
        return self._held_out(self.pattern_of[learners])

    def _held_out(self, rows: Ints) -> Floats:
        """Bayes's rule backwards: divide the posterior odds by the answer's likelihood ratio."""
        mastery = self.mastery[rows].astype(float).clip(1e-9, 1 - 1e-9)
        guess, master = np.clip(self.item_rates, 1e-3, 1 - 1e-3)
        given = [self.patterns.right[:, rows].T, self.patterns.wrong[:, rows].T]
        ratio = np.select(given, [master / guess, (1 - master) / (1 - guess)], 1)
        return mastery / (mastery + (1 - mastery) * ratio)

    def share_variance(self, learners: Ints, band: int) -> float:
        """The share is a mixing weight, so its variance grows as the answers' reliability falls.

        With p each learner's probability, that reliability is Var(p) / (mean p × (1 − mean p)).
        """
        reached = self.bands.from_band_up(self.posterior[self.pattern_of[learners]], band)
        within = (reached * (1 - reached)).mean() + 0.1 / len(reached)
        reliability = reached.var() / (reached.var() + within)
        return float(within / np.maximum(reliability * len(reached), 1))


def _plan(
    problem: Problem, bands: Bands, patterns: int, method: Method, budget: int | None
) -> Plan:
    required = problem.required
    budget = class_budget(patterns, 1, method.can_sample) if budget is None else budget
    if method.model == "saturated":
        cases = count_cases(required)
        budget = min(budget, MOST_CLASS_NEEDS // cases) if cases <= MOST_CASES else 0
        required = one_need_a_band(bands)
    budget = min(budget, MOST_CLASS_NEEDS // len(required))
    plan = make_plan(required, bands, patterns, budget, split=method.can_sample)
    if plan.inference == "sampled" and not method.can_sample:
        raise TooLargeError(
            f"The {method.name} method cannot run at this size: the bank has too many kinds of "
            "profile to give each its own share. Use the standard method, or the paper method."
        )
    return plan


def _inference(
    blocks: Sequence[Block], problem: Problem, bands: Bands, patterns: Patterns, seed: int
) -> Inference:
    return Exact(blocks, patterns) if blocks else Gibbs(problem.required, bands, patterns, seed)


def score_sharp(
    problem: Problem, ladder: Ladder, seed: int, budget: int | None, progress: Progress
) -> DinaFit:
    bands = Bands.cut_by(problem.required, problem.top)
    (patterns, pattern_of), prior = find_patterns(problem.answers), band_prior(ladder, bands)
    budget = class_budget(len(patterns), len(prior.nodes), True) if budget is None else budget
    budget = min(budget, MOST_CLASS_NEEDS // len(problem.required))
    plan = make_plan(problem.required, bands, len(patterns), budget, split=True)
    rates = mean_rates(ladder)
    inference = _inference(plan.blocks, problem, bands, patterns, seed)
    loglik, chances, mastery, settled = inference.posterior(rates, prior, progress=progress)
    estimation = Estimation(converged=settled)
    return DinaFit(
        bands, plan, ladder, estimation, patterns, pattern_of, loglik, chances, rates, mastery
    )


def fit_dina(
    problem: Problem,
    method: Method,
    seed: int,
    known: Dina | None,
    learn_population: bool,
    budget: int | None,
    progress: Progress,
) -> DinaFit:
    bands = Bands.cut_by(problem.required, problem.top)
    patterns, pattern_of = find_patterns(problem.answers)
    plan = _plan(problem, bands, len(patterns), method, budget)
    blocks, fitted, saturated, free = plan.blocks, patterns, None, None
    if method.model == "saturated":
        saturated, block = Saturated.of(problem.required, bands, blocks[0])
        blocks, fitted = [block], saturated.split(patterns)
    learns_shares = method.free_shares and (known is None or learn_population)
    if method.free_shares:
        # Shares that are not estimated stand for any number of learners: none is too small to keep.
        learners = float(patterns.weight.sum()) if learns_shares else 1e12
        free = FreeShares(bands, plan.blocks[0], learners)
    population: Population = free or Uniform(bands)
    items: ItemModel = saturated or (Fixed(known.rates) if known else MaximumLikelihood())
    item_start = items.coordinates(starting_rates(patterns))
    model, start = (
        Model(items, population, len(item_start)),
        np.append(item_start, population.start()),
    )
    search = Search(model, part_of(progress, 0, 0.7), len(patterns))

    everyone: Inference
    if free and learns_shares:
        everyone = Exact(blocks, fitted)
        found = search.with_revivals(free, everyone, start)
    elif known:
        everyone = _inference(blocks, problem, bands, fitted, seed)
        found = Optimum(population.recall(known), np.nan, 0, True)
    else:
        thinned = not blocks or plan.cost > LARGE
        samples = fitted.subsamples(GROWTH, FEWEST_LEARNERS) if thinned else [fitted]
        stages = [_inference(blocks, problem, bands, each, seed) for each in samples]
        everyone, found = stages[-1], (search.exact if blocks else search.sampled)(stages, start)

    rates, prior = model.unpack(found.coordinates)
    posterior = everyone.posterior(rates, prior, progress=part_of(progress, 0.7, 1))
    paper_levels = case_predictions = None
    if method.joint_map:
        best = everyone.posterior(rates, prior, best_only=True).bands
        paper_levels = levels.mean_level(bands.on_floors(best), bands)
    if saturated:
        rates, posterior, case_predictions = saturated.joined(rates, posterior, patterns)
    counted = model.split + population.free_parameters if search.steps else 0
    return DinaFit(
        bands,
        plan,
        population.describe(rates, found.coordinates[model.split :]),
        Estimation(counted, search.steps, found.converged and posterior.settled),
        patterns,
        pattern_of,
        posterior.loglik,
        posterior.bands,
        rates,
        posterior.mastery,
        paper_levels,
        case_predictions,
        rates_estimated=known is None,
        shares_estimated=method.free_shares,
    )
