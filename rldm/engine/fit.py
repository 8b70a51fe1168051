"""One whole fit: plan it, estimate the parameters, and score every answer pattern."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from rldm.engine import cores, levels
from rldm.engine.arrays import Floats, Ints
from rldm.engine.bands import TOP_LEVEL, Bands
from rldm.engine.em import Inference, Model, Outcome, climb
from rldm.engine.exact import Exact
from rldm.engine.factor import NODES, CommonFactor
from rldm.engine.gibbs import Gibbs
from rldm.engine.items import Fixed, ItemModel, MaximumLikelihood, SharedBeta
from rldm.engine.methods import STANDARD, Method
from rldm.engine.patterns import Patterns, find_patterns
from rldm.engine.plan import Plan, class_budget, make_plan
from rldm.engine.population import FreeShares, Population, Uniform
from rldm.engine.saturated import MOST_CASES, Saturated, count_cases, one_need_a_band
from rldm.engine.search import search, starting_rates
from rldm.engine.steps import Parameters, Posterior
from rldm.errors import TooLargeError
from rldm.progress import Progress, part_of, silent

MOST_CLASS_NEEDS = 50_000_000  # cells in the table of which class meets which need
HEIGHT_TOLERANCE = 0.25
HEIGHT_STEPS = 40


@dataclass(frozen=True)
class Problem:
    """What is fitted. Every item needs a concept, and every concept an item."""

    required: Ints  # (items, concepts)
    answers: Ints  # (learners, items): 1, 0 or EMPTY
    chance: Floats | None = None  # (items,) 1 / options, NaN where not known
    top: int = TOP_LEVEL


@dataclass(frozen=True)
class Fit:
    bands: Bands
    plan: Plan
    parameters: Parameters
    pattern_of: Ints  # (learners,)
    posterior: Posterior
    paper_levels: Ints | None  # (patterns, concepts) under the paper's rule
    case_predictions: Floats | None  # (patterns, items) where two rates do not describe an item
    free_parameters: int
    steps: int
    converged: bool

    @property
    def loglik(self) -> float:
        return float(self.posterior.loglik[self.pattern_of].sum())

    def on_floors(self) -> Floats:
        """(learners, concepts, 7): each band's probability, at its floor."""
        return self.bands.on_floors(self.posterior.bands[self.pattern_of])

    def predict(self) -> Floats:
        """(learners, items): the chance of a right answer, given all the learner's answers."""
        if self.case_predictions is not None:
            return self.case_predictions[self.pattern_of]
        guess, master = self.parameters.rates
        return guess + (master - guess) * self.posterior.mastery[self.pattern_of]


def _plan(required: Ints, bands: Bands, patterns: int, method: Method, budget: int | None) -> Plan:
    if budget is None:
        nodes = len(NODES) if method.population == "factor" else 1
        budget = class_budget(patterns, nodes, method.can_sample)
    if method.items == "saturated":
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


def _population(method: Method, bands: Bands, plan: Plan, learners: float) -> Population:
    if method.population == "free":
        return FreeShares(bands, plan.blocks[0], learners)
    return CommonFactor(bands) if method.population == "factor" else Uniform(bands)


def _item_model(method: Method, problem: Problem) -> ItemModel:
    if method.items != "shared":
        return MaximumLikelihood()
    unknown = np.full(len(problem.required), np.nan)
    return SharedBeta(unknown if problem.chance is None else problem.chance)


def fit(
    problem: Problem,
    method: Method = STANDARD,
    *,
    seed: int = 0,
    known: Parameters | None = None,
    learn_population: bool = False,
    budget: int | None = None,
    progress: Progress = silent,
) -> Fit:
    """Fit `method` to `problem`.

    With `known` parameters the items are not estimated, and nor is the population unless
    `learn_population`. A `budget` of classes overrides the usual choice of exact or sampled.
    """
    required = problem.required
    bands = Bands.cut_by(required, problem.top)
    patterns, pattern_of = find_patterns(problem.answers)
    plan = _plan(required, bands, len(patterns), method, budget)
    # Shares that are not estimated stand for any number of learners, so none is too small to keep.
    learners = patterns.weight.sum() if known is None or learn_population else 1e12
    population = _population(method, bands, plan, learners)
    items = _item_model(method, problem) if known is None else Fixed(known.rates)
    blocks, fitted = plan.blocks, patterns
    if method.items == "saturated":
        items, block = Saturated.of(required, bands, blocks[0])
        blocks, fitted = [block], items.split(patterns)

    def inference_on(sample: Patterns) -> Inference:
        return Exact(blocks, sample) if blocks else Gibbs(required, bands, sample, seed)

    with cores.serial_blas():
        everyone = inference_on(fitted)
        item_start = items.coordinates(starting_rates(patterns))
        model = Model(items, population, len(item_start))
        start = np.append(item_start, population.start())
        free_parameters = model.split + population.free_parameters
        if known is not None and not (learn_population and len(start)):
            outcome, free_parameters = Outcome(population.recall(known), np.nan, 0, True), 0
        else:
            outcome = search(model, start, plan, everyone, inference_on, part_of(progress, 0, 0.7))
        rates, prior = model.unpack(outcome.coordinates)
        score = partial(everyone.posterior, rates, prior)
        posterior = score(progress=part_of(progress, 0.7, 1))
        paper_levels = case_predictions = None
        if method.joint_map:
            paper_levels = levels.mean_level(bands.on_floors(score(best_only=True).bands), bands)
    if isinstance(items, Saturated):
        rates, posterior, case_predictions = items.joined(rates, posterior, patterns)
    return Fit(
        bands,
        plan,
        population.describe(rates, outcome.coordinates[model.split :]),
        pattern_of,
        posterior,
        paper_levels,
        case_predictions,
        free_parameters,
        outcome.steps,
        outcome.converged and posterior.settled,
    )


def height(problem: Problem, near: Parameters) -> tuple[float, Parameters] | None:
    """The objective of `standard` at the peak nearest to `near`, and the parameters there.

    It is a quick way to compare two banks on the same answers; None where inference is sampled.
    """
    bands, (patterns, _) = (
        Bands.cut_by(problem.required, problem.top),
        find_patterns(problem.answers),
    )
    plan = _plan(problem.required, bands, len(patterns), STANDARD, None)
    if not plan.blocks:
        return None
    items, population = _item_model(STANDARD, problem), CommonFactor(bands)
    model, exact = Model(items, population, near.rates.size), Exact(plan.blocks, patterns)
    start = np.append(items.coordinates(near.rates), population.recall(near))
    with cores.serial_blas():
        found = climb(lambda at: model.em_step(at, exact), start, HEIGHT_TOLERANCE, HEIGHT_STEPS)
    rates = items.rates(found.coordinates[: model.split])
    return found.objective, population.describe(rates, found.coordinates[model.split :])


def draw_profiles(problem: Problem, known: Parameters, draws: int, seed: int = 0) -> Ints:
    """(draws, learners, concepts) band floors from each learner's posterior under `standard`."""
    bands, (patterns, pattern_of) = (
        Bands.cut_by(problem.required, problem.top),
        find_patterns(problem.answers),
    )
    population = CommonFactor(bands)
    prior = population.prior(population.recall(known))
    with cores.serial_blas():
        return Gibbs(problem.required, bands, patterns, seed).draw(known.rates, prior, draws)[
            :, pattern_of
        ]
