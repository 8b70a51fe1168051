"""What a ladder says of each answer pattern, averaged over the draws of its parameters."""

from collections.abc import Callable
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from rldm.engine import cores
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.bands import Bands
from rldm.engine.inference.grid import Beliefs, chunks
from rldm.engine.inference.weights import Evidence, expected
from rldm.engine.models.ladder import Ladder, passing
from rldm.engine.models.standings import STANDING_PRIOR
from rldm.engine.patterns import Patterns
from rldm.progress import Progress, silent

LUCK = 0.75  # the share of full marks that blind guessing explains, past which they earn no level
SWEEPS = 3  # the same for everyone, so that no learner's result depends on who is scored with them


class Marginals(NamedTuple):
    loglik: Floats  # (patterns,)
    bands: Floats  # (patterns, bands)
    parameter_sd: Floats  # (patterns, bands) of P(this band or higher), over the parameters
    level: Ints  # (patterns, concepts)


class Prospects(NamedTuple):
    """(patterns, needs, levels from 0) arrays: what a fresh try of each item would show."""

    reached: Floats  # P(the need's concept has reached the level)
    right: Floats  # P(that, and a right answer)


def over_chunks[Value](
    read: Callable[[Beliefs], Value],
    ladder: Ladder,
    patterns: Patterns,
    progress: Progress = silent,
) -> list[Value]:
    def one(chunk: slice) -> Value:
        return read(Beliefs(ladder, Evidence.of(patterns.part(chunk), ladder.worth), SWEEPS))

    spans, found = chunks(len(patterns), ladder.needs, len(ladder)), []
    with cores.serial_blas():
        for each in cores.each(one, spans):
            found.append(each)
            progress(len(found) / len(spans), "Scoring learners")
    return found


def own_level(cuts: Floats, likelihood: Floats, tested: Bools) -> Ints:
    """(concepts, learners): the posterior median band, given the concept's own answers alone.

    Every item's curve rises with the standing, so turning a wrong answer into a right one can only
    raise this level, and answers on other concepts cannot lower it. `cuts` is `Ladder.reached`,
    `likelihood` is that of `Beliefs`, and `tested` flags the (concepts, levels from 1) asked.
    """
    weights = STANDING_PRIOR * cuts
    evidence = STANDING_PRIOR[None] @ likelihood
    reached = (weights @ likelihood / evidence).mean(axis=1)
    passed = ((reached > 0.5) * tested[..., None]).sum(axis=1, dtype=np.intp)
    floors = np.argsort(np.pad(tested, ((0, 0), (1, 0)), constant_values=1) == 0, kind="stable")
    return np.take_along_axis(floors, passed, axis=1)


def _earned_full_marks(beliefs: Beliefs) -> Bools:
    """(concepts, learners): no mark was lost, and luck is not by far the likeliest reason."""
    ladder, earned = beliefs.ladder, []
    evidence = np.log(STANDING_PRIOR[None] @ beliefs.latest) + beliefs.log_scale
    ends = [0, *(ladder.needs.of_concept[node].all.stop for node in ladder.needs.links.last)]
    for own, log_evidence in zip(starmap(slice, pairwise(ends)), evidence[:, :, 0], strict=True):
        luck = (np.log(ladder.need_floor[own]) * beliefs.by_need.right[own]).sum(axis=0)
        by_luck = np.exp((luck - log_evidence).clip(-30, 0)).mean(axis=0)
        earned.append(~beliefs.by_need.wrong[own].any(axis=(0, 1)) & (by_luck < LUCK))
    return np.array(earned)


def score(
    ladder: Ladder,
    patterns: Patterns,
    bands: Bands,
    progress: Progress = silent,
    nodes: Ints | slice = slice(None),
    blur: Floats | None = None,
) -> Marginals:
    """P(reached) = Σ over the grid of posterior(θ) × P(τ < θ).

    In a course, the concepts of `bands` are read at these `nodes`, and each standing may have moved
    since by a normal step with the (nodes, draws) standard deviation `blur`.
    """
    tested, above = bands.is_floor[:, 1 : bands.top + 1], bands.floor > 0
    highest, concept = bands.floor_of[:, -1:], ladder.needs.links.concept[nodes]
    threshold, doubt = ladder.threshold[nodes], ladder.threshold_sd[nodes]
    doubt = doubt if blur is None else np.hypot(doubt, blur[:, None])
    cuts = passing(threshold, doubt)
    # Two points of each threshold's own distribution give the spread that it adds.
    lower, higher = (passing(threshold + shift, np.zeros_like(shift)) for shift in (-doubt, doubt))
    swings = (lower - higher) / 2

    def read(beliefs: Beliefs) -> Marginals:
        posterior = beliefs.refined_posterior()[nodes]
        by_draw, swing = cuts @ posterior, swings @ posterior
        reached, sd = np.ones((2, len(bands), by_draw.shape[-1]))
        reached[above] = by_draw.mean(axis=1)[tested].clip(0, 1)
        sd[above] = np.sqrt(by_draw.var(axis=1) + (swing**2).mean(axis=1))[tested]
        for own in bands.of_concept:
            # Where the answers put two thresholds out of order, a level counts those passed.
            reached[own] = np.diff(np.sort(reached[own], axis=0), axis=0, prepend=0)[::-1]
        level = own_level(cuts, beliefs.likelihood[nodes], tested)
        return Marginals(
            logsumexp(beliefs.loglik, axis=0) - np.log(len(ladder)),
            reached.T,
            (sd * above[:, None]).T.astype(np.float32),
            np.where(_earned_full_marks(beliefs)[concept], highest, level).T.astype(np.int8),
        )

    parts = over_chunks(read, ladder, patterns, progress)
    return Marginals(*map(np.concatenate, zip(*parts, strict=True)))


def predictions(ladder: Ladder, patterns: Patterns) -> Floats:
    """(patterns, items): P(right) on a fresh try."""

    def read(beliefs: Beliefs) -> Floats:
        return ladder.between(beliefs.passing()).mean(axis=1).T

    return np.concatenate(over_chunks(read, ladder, patterns))


def prospects(ladder: Ladder, patterns: Patterns) -> Prospects:
    needs = ladder.needs
    cuts = np.pad(ladder.reached, ((0, 0), (0, 0), (1, 0), (0, 0)), constant_values=1)
    steps = [
        ladder.step[own.all, :, None] * cut for own, cut in zip(needs.of_concept, cuts, strict=True)
    ]

    def read(beliefs: Beliefs) -> Prospects:
        reached = (cuts @ beliefs.posterior)[needs.concept]
        others = beliefs.passing()[needs.item] / beliefs.mean_step
        passed = np.concatenate(list(map(expected, steps, beliefs.posterior, strict=True)))
        right = ladder.need_floor[..., None] * reached
        right += (ladder.need_rise * others)[:, :, None] * passed
        return Prospects(*(each.mean(axis=1).transpose(2, 0, 1) for each in (reached, right)))

    return Prospects(*map(np.concatenate, zip(*over_chunks(read, ladder, patterns), strict=True)))
