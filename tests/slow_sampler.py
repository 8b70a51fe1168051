"""The posterior of `standard` by plain Metropolis-within-Gibbs, on continuous standings.

It shares only the priors' constants with the engine: no grid, no messages, no normal approximation.
Many chains run side by side, along the first axis of every array.
"""

import numpy as np
from scipy.special import expit, logit, ndtri

from rldm.engine.models import ladder_prior as priors
from rldm.engine.models.ladder import LEAST_WIDTH, MOST_LOADING


def _normal(values, mean, sd):
    return -(((values - mean) / sd) ** 2) / 2


class Sampler:
    def __init__(self, required, answers, chains=16, seed=0, top=6):
        self.rng, self.chains, self.answers = np.random.default_rng(seed), chains, answers
        self.item, self.concept = required.nonzero()
        self.level = required[self.item, self.concept] - 1
        (items, concepts), learners = required.shape, len(answers)
        self.of_item = np.eye(items)[self.item]
        even = ndtri(np.arange(1, top + 1) / (top + 1))
        self.centre = np.tile(priors.SPREAD * (even - even[0] * (required.max() == 1)), concepts)
        concept, level = np.divmod(np.arange(concepts * top), top)
        self.precision = np.linalg.inv(
            priors.COHORT_SHIFT**2
            + priors.COHORT_STRETCH**2 * np.outer(self.centre, self.centre)
            + priors.LEVEL_SHIFT**2 * np.equal.outer(level, level)
            + priors.CONCEPT_SHIFT**2 * np.equal.outer(concept, concept)
            + priors.OWN_SHIFT**2 * np.eye(len(level))
        )
        start = {
            "own": np.zeros((learners, concepts)),
            "factor": np.zeros((learners, 1)),
            "threshold": self.centre.reshape(concepts, top),
            "offset": np.zeros(len(self.item)),
            "floor": np.full(items, logit(priors.FLOOR.centre)),
            "slip": np.full(items, logit(priors.SLIP.centre)),
            "log_width": [priors.LOG_WIDTH.mean],
            "log_ratio": [priors.LOG_RATIO.mean],
            "log_slope": [priors.LOG_SLOPE.mean],
        }
        self.state = {name: np.array([each] * chains) for name, each in start.items()}
        self.cells = self.loglik(self.state)

    @staticmethod
    def loading(state):
        return (MOST_LOADING / np.hypot(1, np.exp(-state["log_slope"])))[:, :, None]

    def standing(self, state):
        loading = self.loading(state)
        return loading * state["factor"] + np.sqrt(1 - loading**2) * state["own"]

    def loglik(self, state):
        """(chains, learners, items)."""
        width = np.exp(state["log_width"])
        position = state["threshold"][:, self.concept, self.level] + width * state["offset"]
        margin = self.standing(state)[:, :, self.concept] - position[:, None]
        logits = 1.7 * margin / np.hypot(width, LEAST_WIDTH)[:, None]
        passed = np.exp(-np.log(1 + np.exp(-logits.clip(-50))) @ self.of_item)
        floor, slip = (expit(state[name])[:, None] for name in ("floor", "slip"))
        chance = floor + (1 - floor) * (1 - slip) * passed
        return np.log(np.where(self.answers == 1, chance, 1 - chance)) * (self.answers >= 0)

    def offsets_prior(self, state):
        z, freedom = state["offset"] / np.exp(state["log_ratio"]), priors.OFFSET_FREEDOM
        return -(freedom + 1) / 2 * np.log1p(z**2 / freedom) - state["log_ratio"]

    def prior(self, state):
        deviation = state["threshold"].reshape(self.chains, -1) - self.centre
        parts = [
            -(deviation @ self.precision) * deviation / 2,
            self.offsets_prior(state),
            _normal(state["own"], 0, 1),
            _normal(state["factor"], 0, 1),
            _normal(state["log_width"], *priors.LOG_WIDTH),
            _normal(state["log_ratio"], *priors.LOG_RATIO),
            _normal(state["log_slope"], *priors.LOG_SLOPE),
        ]
        for name, prior in ("floor", priors.FLOOR), ("slip", priors.SLIP):
            deviation = state[name] - logit(prior.centre)
            covariance = prior.centre_sd**2 + prior.own_sd**2 * np.eye(deviation.shape[1])
            parts.append(-np.linalg.solve(covariance, deviation.T).T * deviation / 2)
        return sum(each.reshape(self.chains, -1).sum(axis=1) for each in parts)

    def noise(self, sd, *shape):
        """Steps of many sizes, as the right one depends on the width."""
        shape = self.chains, *shape
        return sd * self.rng.standard_normal(shape) * np.exp(self.rng.uniform(-1.5, 0.5, shape))

    def accepts(self, gain):
        return np.log(self.rng.random(gain.shape)) < gain

    def move(self, log_jacobian=0, **changes):
        """One proposal for each chain."""
        trial = self.state | changes
        cells = self.loglik(trial)
        gain = (cells - self.cells).sum(axis=(1, 2)) + self.prior(trial) - self.prior(self.state)
        kept = self.accepts(gain + log_jacobian)
        self.cells[kept] = cells[kept]
        for name, each in changes.items():
            self.state[name][kept] = each[kept]

    def move_learners(self, name, column):
        """One proposal for each learner, of a kind that leaves the prior as it is."""
        values, turn = self.state[name].copy(), self.rng.uniform(0.1, 1.5)
        fresh = self.rng.standard_normal(values.shape[:2])
        values[:, :, column] = np.cos(turn) * values[:, :, column] + np.sin(turn) * fresh
        cells = self.loglik(self.state | {name: values})
        kept = self.accepts((cells - self.cells).sum(axis=2))
        self.cells[kept], self.state[name][kept] = cells[kept], values[kept]

    def move_items(self):
        """One proposal for each item, given centres that are drawn first."""
        state, items = self.state, self.of_item.shape[1]
        trial = state | {"offset": state["offset"] + self.noise(0.7, len(self.item))}
        gain = (self.offsets_prior(trial) - self.offsets_prior(state)) @ self.of_item
        for name, prior in ("floor", priors.FLOOR), ("slip", priors.SLIP):
            precision = prior.centre_sd**-2 + items / prior.own_sd**2
            total = state[name].sum(axis=1, keepdims=True) / prior.own_sd**2
            centre = (logit(prior.centre) / prior.centre_sd**2 + total) / precision
            centre = self.rng.normal(centre, precision**-0.5)
            trial[name] = state[name] + self.noise(0.5, items)
            gain += _normal(trial[name], centre, prior.own_sd)
            gain -= _normal(state[name], centre, prior.own_sd)
        cells = self.loglik(trial)
        kept = self.accepts(gain + (cells - self.cells).sum(axis=1))
        self.cells = np.where(kept[:, None], cells, self.cells)
        for name, own in ("floor", kept), ("slip", kept), ("offset", kept[:, self.item]):
            state[name] = np.where(own, trial[name], state[name])

    def redraw_thresholds(self):
        """With the positions held, through the t's mixture of normals."""
        state, freedom = self.state, priors.OFFSET_FREEDOM
        width, ratio = np.exp(state["log_width"]), np.exp(state["log_ratio"])
        position = state["threshold"][:, self.concept, self.level] + width * state["offset"]
        weight = self.rng.gamma((freedom + 1) / 2, 2 / (freedom + (state["offset"] / ratio) ** 2))
        weight /= (width * ratio) ** 2
        tag = np.eye(len(self.centre))[self.concept * state["threshold"].shape[2] + self.level]
        covariance = np.linalg.inv(self.precision + (weight @ tag)[:, None] * np.eye(tag.shape[1]))
        pull = (weight * position) @ tag + self.precision @ self.centre
        normal = self.rng.standard_normal(pull.shape)
        drawn = covariance @ pull[..., None] + np.linalg.cholesky(covariance) @ normal[..., None]
        state["threshold"] = drawn.reshape(state["threshold"].shape)
        state["offset"] = (position - drawn[..., 0] @ tag.T) / width

    def sweep(self):
        state, (concepts, top) = self.state, self.state["threshold"].shape[1:]
        self.move_learners("factor", 0)
        for concept in range(concepts):
            self.move_learners("own", concept)
            own = (np.arange(concepts) == concept)[:, None]
            self.move(threshold=state["threshold"] + own * self.noise(0.15, concepts, top))
        self.move_items()
        self.redraw_thresholds()
        for name in "floor", "slip", "log_width", "log_ratio", "log_slope":
            self.move(**{name: state[name] + self.noise(0.3, 1)})
        # Along the ridges: everything higher, everything further apart, and wider offsets.
        shift, loading = self.noise(0.2, 1, 1), self.loading(state)
        self.move(threshold=state["threshold"] + shift * loading, factor=state["factor"] + shift)
        grow = self.noise(0.2, 1)
        self.move(
            grow[:, 0] * concepts * top,
            threshold=state["threshold"] * np.exp(grow[..., None]),
            log_width=state["log_width"] + grow,
        )
        grow = self.noise(0.3, 1)
        self.move(
            grow[:, 0] * len(self.item),
            offset=state["offset"] * np.exp(grow),
            log_ratio=state["log_ratio"] + grow,
        )

    def reached(self, sweeps):
        """(learners, concepts, levels from 1): the share of draws past each threshold."""
        passed = []
        for _ in range(sweeps):
            self.sweep()
            thresholds = self.state["threshold"][:, None]
            passed.append((self.standing(self.state)[..., None] > thresholds).mean(axis=0))
        return np.mean(passed[sweeps // 3 :], axis=0)
