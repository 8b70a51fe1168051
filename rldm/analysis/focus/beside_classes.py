"""Whether a class did worse on a concept than other classes did on the same questions.

Each answer is expected from its question and from how the learner did on the other concepts. So
a hard question counts against no class, and a bottom set is not behind on everything.
"""

import numpy as np
from scipy.special import expit, logit, stdtr

from rldm.engine.arrays import Bools, Floats, Ints
from rldm.engine.models.needs import membership

FEWEST_OTHERS = 8  # learners outside the class who answered a question, for it to compare
SWAYS = 0.05  # the share of the learners from which one class sways the yardstick
OWN_NOISE = 0.85  # the part of an answer's variance that the learner's standing leaves
LEAST_RELIABILITY = 0.3
NEWTON_STEPS = 4
SURPRISE = 0.25  # an answer weighs 1 / (this + its chance of being wrong)


class _Classes:
    """Sums and means over the learners of each class."""

    def __init__(self, class_of: Ints, count: int) -> None:
        self.class_of, self._members = class_of, membership(class_of, count)
        self.sizes = np.bincount(class_of, minlength=count)
        self.freedom = max(len(class_of) - int(np.count_nonzero(self.sizes)), 1)

    def total(self, values: Floats | Bools) -> Floats:
        return np.asarray(self._members @ values.astype(np.float32), dtype=float)

    def mean(self, values: Floats) -> Floats:
        return self.total(values) / self.sizes.clip(1)

    def variance_within(self, values: Floats) -> float:
        return float(((values - self.mean(values)[self.class_of]) ** 2).sum()) / self.freedom


def _standing(sums: Floats, classes: _Classes) -> tuple[Floats, Floats]:
    """Each learner's standing on the other concepts, and the doubt about each class's mean of it.

    `sums` are each learner's residuals, their squares, and their variances. A noisy score is drawn
    towards the class's mean, and that towards everyone's as far as the classes seem to be alike.
    """
    residual, square, information = sums
    score = residual / information.clip(0.1)
    reliability = 1 - OWN_NOISE * float(square.mean()) / (classes.variance_within(residual) + 1e-9)
    reliability = max(reliability, LEAST_RELIABILITY)
    means = classes.mean(score) - score.mean()
    noise = classes.variance_within(score) / classes.sizes.clip(1) + 1e-9
    between = ((means**2 - noise * (1 - classes.sizes / len(score)))[classes.sizes > 0]).mean()
    real_share = max(between, 0) / (max(between, 0) + noise)
    centre = (real_share * means)[classes.class_of]
    standing = centre + reliability * (score - score.mean() - centre)
    return standing, (1 - reliability) ** 2 * real_share * noise


def _expected(
    marks: Floats, answered: Bools, usual: Floats, standing: Floats
) -> tuple[Floats, float]:
    """The chances under a logistic regression on the question and the standing, and its slope."""
    ease, slope = logit(usual), 1.0
    standing = standing.astype(np.float32)
    for _ in range(NEWTON_STEPS):
        chance = expit(ease + slope * standing[:, None])
        residual, variance = answered * (marks - chance), answered * chance * (1 - chance)
        ease = ease + residual.sum(axis=0) / (variance.sum(axis=0) + 1)
        slope += float(standing @ residual.sum(axis=1) / (standing**2 @ variance.sum(axis=1) + 1))
    return expit(ease + slope * standing[:, None]), slope


def compare_classes(shares: Floats, uses: Bools, class_of: Ints, false_alarms: float) -> Floats:
    """(classes, concepts): the chance of lying so far behind by luck; NaN with nobody beside.

    `shares` are (learners, questions) shares of full marks or NaN, and `uses` flags each question's
    concepts. A large class's weak concept would make the others seem behind on the rest, so the
    clearest one is set aside before they are judged, and then the next.
    """
    luck, sizes = _by_luck(shares, uses, class_of), np.bincount(class_of)
    is_open = np.ones(len(sizes), dtype=bool)
    while (swaying := is_open & (sizes >= SWAYS * len(class_of))).any() and is_open.sum() > 1:
        candidates = np.where(swaying[:, None], np.nan_to_num(luck, nan=1), 1)
        cohort, concept = np.unravel_index(candidates.argmin(), candidates.shape)
        if candidates.min() >= false_alarms / uses.shape[1]:
            break
        is_open[cohort] = False
        shares = np.where((class_of == cohort)[:, None] & uses[:, concept], np.nan, shares)
        luck[is_open] = _by_luck(shares, uses, class_of)[is_open]
    return luck


def _by_luck(shares: Floats, uses: Bools, class_of: Ints) -> Floats:
    """A score test, in which a miss weighs more where the learner was expected to be right."""
    answered, marks = ~np.isnan(shares), np.nan_to_num(shares)
    usual = ((marks.sum(axis=0) + 0.5) / (answered.sum(axis=0) + 1)).astype(np.float32)
    residual = answered * (marks - usual)
    parts = residual, residual**2, answered * usual * (1 - usual)
    elsewhere = np.array([part @ (~uses).astype(np.float32) for part in parts])
    count = int(class_of.max()) + 1
    luck = np.full((count, uses.shape[1]), np.nan)
    for concept, asked in enumerate(uses.T):
        sat = answered[:, asked].any(axis=1)
        if sat.any() and not asked.all():
            classes, cells = _Classes(class_of[sat], count), np.ix_(sat, asked)
            standing, doubt = _standing(elsewhere[:, sat, concept], classes)
            chance, slope = _expected(marks[cells], answered[cells], usual[asked], standing)
            luck[:, concept] = _tested(
                marks[cells], answered[cells], chance, slope**2 * doubt, classes
            )
    return luck


def _tested(
    marks: Floats, answered: Bools, chance: Floats, doubt: Floats, classes: _Classes
) -> Floats:
    """(classes,) on one concept. `doubt` is the variance of a class's expected log odds."""
    weight = answered / (SURPRISE + 1 - chance)
    excess, information = weight * (marks - chance), weight * chance * (1 - chance)
    excess -= information * excess.sum(axis=0) / information.sum(axis=0).clip(1e-9)
    compared = answered.sum(axis=0) - classes.total(answered) >= FEWEST_OTHERS
    by_question = classes.total(weight * information)
    whole = by_question.sum(axis=0).clip(1e-9)
    # A learner's answers go together, so the variance is scaled to that of learners' sums.
    dispersion = classes.variance_within(excess.sum(axis=1)) * len(marks) / whole.sum()
    variance = dispersion * (compared * by_question * (1 - by_question / whole)).sum(axis=1)
    variance += doubt * (compared * classes.total(information)).sum(axis=1) ** 2
    surplus = (compared * classes.total(excess)).sum(axis=1)
    score = surplus / np.sqrt(np.where(variance > 1e-9, variance, np.nan))
    return np.asarray(stdtr(classes.freedom, score))
