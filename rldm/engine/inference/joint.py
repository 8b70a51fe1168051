"""Items that need several concepts, by passing messages between the concepts' grids.

An answer's likelihood is a + b Π_e step_e(θ_e) over the item's needs e, where (a, b) is (floor,
ceiling − floor) if it is right and (1 − floor, floor − ceiling) if it is wrong. As in belief
propagation, each concept gets the message

    a + b × others_e × step_e(θ),

where others_e is the expected product of the item's other steps in the cavity: the posterior
without this answer. Those messages reach the factor f once for each need, as if the concepts were
unrelated, which would overstate the loading. So f gets the correction

    (a + b Π_e m_e(f)) / Π_e (a + b × others_e × m_e(f)),   m_e(f) = E[step_e | f] in the cavity.

The result is exact for a loading of 1, and is Bethe's approximation for a loading of 0. A sweep is
linear in the number of needs. Arrays run over (joint needs or items, draws, outcomes, grid,
learners), and products are rescaled as they grow, because logarithms would take most of the time.
"""

import numpy as np

from rldm.engine import cores
from rldm.engine.arrays import Floats, Ints
from rldm.engine.inference.weights import Evidence, exp_from_peak, normalise, total
from rldm.engine.models.ladder import SUREST, Ladder, Scores
from rldm.engine.models.standings import FACTORS

FACTORS_A_PRODUCT = 8  # between rescalings; each is at least SUREST


def _outcomes(right: Floats, wrong: Floats) -> tuple[Floats, Floats | None]:
    """Signs and powers. A plain answer is one outcome, +1, −1 or 0; a graded one is two."""
    if ((right + wrong == 0) | ((right + wrong == 1) & (right * wrong == 0))).all():
        return (right - wrong)[:, :, None, None], None
    power = np.stack([right, wrong], axis=2)[:, :, :, None]
    return np.broadcast_to(np.array([[[1]], [[-1]]], np.float32), power.shape), power


def _weighted(values: Floats, power: Floats | None, rows: slice | Ints) -> Floats:
    """The sum over outcomes, each times its power."""
    return values[:, :, 0] if power is None else (values * power[rows]).sum(axis=2)


def _log_product(values: Floats, power: Floats | None, rows: slice | Ints) -> Floats:
    """(draws, grid, learners): over the first axis, and over outcomes to their powers."""
    if power is not None:
        return _weighted(np.log(values), power, rows).sum(axis=0)
    runs = cores.spans(len(values), FACTORS_A_PRODUCT)
    return np.log([values[run, :, 0].prod(axis=0) for run in runs]).sum(axis=0)


class JointAnswers:
    def __init__(self, ladder: Ladder, evidence: Evidence, others: Floats | None) -> None:
        self.ladder, self.joint = ladder, ladder.needs.joint
        self._of_concept = [
            (concept, own.joint, own.among_joint)
            for concept, own in enumerate(ladder.needs.of_concept)
            if own.joint.stop > own.joint.start
        ]
        self._sign, self._power = _outcomes(*(each[self.joint.items] for each in evidence))
        floor, rise = (
            each[self.joint.items, :, None, None, None] for each in ladder.floor_and_rise
        )
        self._a, self._b = (self._sign <= 0) + self._sign * floor, self._sign * rise
        self._need_a, self._need_b = self._a[self.joint.item], self._b[self.joint.item]
        self.others = np.full_like(self._need_a, 0.5) if others is None else others
        *before, _, learners = self.others.shape
        # P(passing the need, and the concept's other answers | f)
        self._passing = np.empty((*before, len(FACTORS), learners), np.float32)

    def _message(self, needs: slice, rows: slice) -> Floats:
        weights = np.concatenate([self._need_a[rows], self._need_b[rows] * self.others[rows]], 3)
        return self.ladder.basis[needs, :, None, :2].swapaxes(-1, -2) @ weights

    def send(self, likelihood: Floats, log_scale: Floats) -> None:
        """Multiply each concept's likelihood by its messages."""
        self._cavities = []
        for concept, needs, rows in self._of_concept:
            message, own = self._message(needs, rows), likelihood[concept]
            if self._power is None:
                for run in cores.spans(len(message), FACTORS_A_PRODUCT - 2):
                    own *= message[run, :, 0].prod(axis=0)
                    log_scale[concept] += np.log(normalise(own))
            else:
                logs = _log_product(message, self._power, self.joint.item[rows])
                own[:], peak = exp_from_peak(logs + np.log(own))
                log_scale[concept] += peak
            self._cavities.append(message)

    def receive(self, likelihood: Floats) -> None:
        """Take each message out of the likelihood of all its concept's answers again."""
        for (concept, _, rows), message in zip(self._of_concept, self._cavities, strict=True):
            np.divide(likelihood[concept][:, None], message, out=message)
            np.matmul(self.ladder.joint_step[rows, :, None], message, out=self._passing[rows])

    def correction(self, upward: Floats) -> Floats:
        """(draws, factors, learners): its log, given each concept's P(answers | f)."""
        joint, upward = self.joint, upward[self.joint.concept, :, None]
        # P(the concept's other answers | f) follows from the message being linear in the step.
        self._evidence = self._passing * (-self._need_b * self.others)
        self._evidence += upward
        self._evidence /= self._need_a
        self._step = self._passing / self._evidence
        self._step.clip(SUREST, 1, out=self._step)
        self._passed = joint.product_by_item(self._step)
        self._chance = self._a + self._b * self._passed
        self._sent = upward / self._evidence
        whole = _log_product(self._chance, self._power, slice(None))
        return whole - _log_product(self._sent, self._power, joint.item)

    def renew(self, factor: Floats) -> None:
        """Work out `others` again, under the posterior of f."""
        cavity = factor[:, None] / self._chance
        others = total((cavity * self._passed)[self.joint.item] / self._step)
        self.others = (others / total(cavity)[self.joint.item]).clip(0, 1)

    def _tilts(self, factor: Floats) -> tuple[Floats, Floats]:
        """Under the true likelihood, the weights of f that go with a, and with b × step."""
        weight = (factor[:, None] / self._chance)[self.joint.item] / self._evidence
        return weight, weight * self._passed[self.joint.item] / self._step

    def refine(self, posterior: Floats, factor: Floats) -> None:
        """Multiply each posterior by what each answer's true likelihood would change in it."""
        given_factor, (weight, downward) = self.ladder.given_factor[:, None], self._tilts(factor)
        for (concept, needs, rows), cavity in zip(self._of_concept, self._cavities, strict=True):
            tilted = given_factor @ (downward[rows] * self._need_b[rows])
            tilted *= self.ladder.step[needs, :, None, :, None]
            flat = given_factor @ (weight[rows] * self._need_a[rows])
            change = ((flat + tilted) * cavity / posterior[concept][:, None]).clip(0.01, 100)
            logs = _log_product(change, self._power, self.joint.item[rows])
            posterior[concept] *= np.exp(logs.clip(-20, 20))
        normalise(posterior)

    def add_scores(self, scores: Scores, factor: Floats, by_loading: Floats) -> None:
        """Each answer's derivatives, under the cavity times its true likelihood.

        `by_loading` is each concept's ∂ log P(answers | f) / ∂λ under the messages.
        """
        ladder, joint, everyone = self.ladder, self.joint, slice(None)
        by_chance = factor[:, None] / self._chance
        whole, passed = (
            _weighted(self._sign * total(each), self._power, everyone)[:, :, 0]
            for each in (by_chance, by_chance * self._passed)
        )
        scores.floor[joint.items], scores.ceiling[joint.items] = whole - passed, passed
        weight, downward = self._tilts(factor)
        for (concept, needs, rows), cavity in zip(self._of_concept, self._cavities, strict=True):
            items, b = joint.item[rows], self._need_b[rows]
            tilted = ladder.given_factor[:, None] @ downward[rows]
            tilted *= cavity
            moments = _weighted(b * (ladder.basis[needs, :, None, 2:] @ tilted), self._power, items)
            scores.position[needs] = -moments[:, :, 0]
            scores.log_width[:] -= moments[:, :, 1].sum(axis=0)
            # The true likelihood departs from the message by b × (others(f) − others) × step.
            slope = ladder.joint_step_by_loading[rows, :, None] @ cavity
            slope -= by_loading[concept][:, None] * self._passing[rows]
            slope *= downward[rows] - weight[rows] * self.others[rows]
            scores.loading[:] += _weighted(b * total(slope), self._power, items).sum(axis=0)[:, 0]

    def log_message(self, need: int) -> Floats:
        """(draws, standings, learners)."""
        row = int(np.searchsorted(self.joint.need, need))
        message = self._message(slice(need, need + 1), slice(row, row + 1))
        return _log_product(message, self._power, self.joint.item[row : row + 1])

    def log_correction(self, item: int) -> Floats:
        """(draws, factors, learners): one item's part of the correction."""
        own = np.flatnonzero(self.joint.items == item)
        rows = np.flatnonzero(self.joint.item == own)
        whole = _log_product(self._chance[own], self._power, own)
        return whole - _log_product(self._sent[rows], self._power, self.joint.item[rows])
