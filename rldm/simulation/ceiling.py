"""The best score that any rule could get in a simulated world, knowing its true parameters.

This alone lays out every profile, as it must tell apart the levels inside a band.
"""

import numpy as np
from scipy.sparse import csr_array

from rldm.engine import cores
from rldm.engine.arrays import distinct, pack
from rldm.engine.bands import LEVELS, Bands
from rldm.engine.models.dina import log_rates
from rldm.engine.models.sharp import band_prior
from rldm.simulation.worlds import World, meets_needs

MOST_CELLS = 40_000_000  # profiles × items
MOST_LEARNERS = 4000
CHUNK_CELLS = 2_000_000


def ceiling(world: World) -> tuple[float, float]:
    """The share of whole profiles, and of single levels, that the best rule for each gets right."""
    items, concepts = world.required.shape
    if len(LEVELS) ** concepts * items > MOST_CELLS:
        return np.nan, np.nan
    every_level = Bands(np.ones((concepts, len(LEVELS)), dtype=bool), int(LEVELS[-1]))
    nodes, table, _ = band_prior(world.truth, every_level)
    at_node = np.ones((1, len(nodes)))
    for own in table.reshape(concepts, len(LEVELS), -1):
        at_node = (at_node[:, None] * own).reshape(-1, len(nodes))
    prior = at_node @ nodes
    profiles = np.indices((len(LEVELS),) * concepts, dtype=np.int8).reshape(concepts, -1).T
    ideal = meets_needs(profiles, world.required)
    first, kind = distinct(pack(ideal))
    by_prior = np.lexsort((-prior, kind))
    likeliest = by_prior[np.unique(kind[by_prior], return_index=True)[1]]
    place = (profiles + len(LEVELS) * np.arange(concepts)).ravel()
    by_level = csr_array((prior.repeat(concepts), (kind.repeat(concepts), place))).toarray()
    answers, truth, odds = (
        world.answers[:MOST_LEARNERS],
        world.levels[:MOST_LEARNERS],
        log_rates(world.rates).odds,
    )
    whole = single = 0
    for span in cores.spans(len(answers), CHUNK_CELLS // len(first)):
        scores = np.where(answers[span] == 1, *odds) @ ideal[first].T.astype(float)
        best = profiles[likeliest[(scores + np.log(prior[likeliest])).argmax(axis=1)]]
        marginals = np.exp(scores - scores.max(axis=1, keepdims=True)) @ by_level
        whole += (best == truth[span]).all(axis=1).sum()
        single += (marginals.reshape(len(best), concepts, -1).argmax(axis=2) == truth[span]).sum()
    return whole / len(truth), single / truth.size
