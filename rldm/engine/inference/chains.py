"""The forward and backward passes along each concept's dates.

The common factor bears on a concept's last node, and through it on the earlier ones. So a forward
pass gives the likelihood of all the concept's answers as a function of its latest standing, and the
rest of inference goes on as for one date. Arrays run over (nodes, draws, standings, learners).
"""

from functools import cached_property

import numpy as np

from rldm.engine.arrays import Floats
from rldm.engine.inference.weights import normalise, total
from rldm.engine.models.drift import GENERATOR
from rldm.engine.models.ladder import Ladder


class Chains:
    """On one date there is nothing to pass, and every likelihood is the node's `own`."""

    def __init__(self, ladder: Ladder, own: Floats, log_scale: Floats) -> None:
        """`log_scale` is that of `own`. Each last node's becomes that of its whole chain."""
        self.ladder, self._own, self._links = ladder, own, ladder.needs.links
        self._forward = own.copy() if self._links.rounds else own
        self._messages: list[Floats] = []  # P(the answers up to a node | the next one's standing)
        for before, steps in zip(self._links.rounds, ladder.transitions, strict=True):
            self._messages.append(steps @ self._forward[before])
            product = own[before + 1] * self._messages[-1]
            log_scale[before + 1] += log_scale[before] + np.log(normalise(product))
            self._forward[before + 1] = product
        self.latest = self._forward[self._links.last]

    @cached_property
    def whole(self) -> Floats:
        """The likelihood of all the concept's answers, earlier and later, at each node."""
        if not self._links.rounds:
            return self._own
        whole, backward = self._forward.copy(), self._own.copy()
        for before, steps in zip(
            self._links.rounds[::-1], self.ladder.transitions[::-1], strict=True
        ):
            message = steps @ backward[before + 1]
            for each in whole, backward:
                product = each[before] * message
                normalise(product)
                each[before] = product
        return whole

    def smoothed(self, latest: Floats) -> tuple[Floats, Floats]:
        """From the last nodes' posteriors: every node's, and the score of the log drift."""
        score = np.zeros_like(latest[0, :, 0])
        if not self._links.rounds:
            return latest, score
        posterior, generator = np.empty_like(self._own), GENERATOR.astype(np.float32)
        posterior[self._links.last] = latest
        passes = self._links.rounds, self.ladder.transitions, self.ladder.decays, self._messages
        for before, steps, decay, message in zip(*(each[::-1] for each in passes), strict=True):
            weight = posterior[before + 1] / message
            score += 2 * (decay[..., None] * total(weight * (generator @ message))[:, :, 0]).sum(
                axis=0
            )
            product = (steps.swapaxes(2, 3) @ weight) * self._forward[before]
            normalise(product)
            posterior[before] = product
        return posterior, score
