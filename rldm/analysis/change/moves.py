"""Where one learner's marks on a concept rose or fell beyond chance. No model enters.

A move sets a run of quizzes against the run before it. The change in the learner's marks must be
beyond chance, and still be plain after allowing for how much easier or harder the questions got.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import entr, ndtri, xlogy

from rldm.analysis.answers.scripts import Scripts, scripts_of
from rldm.analysis.change.asked_twice import AskedTwice
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Floats, Ints

FALSE_ALARM = 0.0005  # for one learner, over all their concepts and dates
WITH_THE_CLASS = 2.75  # standard deviations that suffice where the class surely moved that way
EASE = 1.5  # a middling learner's marks follow a quiz's ease more steeply than the class's mean
BEYOND_EASE = 0.75  # the part of the evidence that must be left after allowing for it


class Moves(NamedTuple):
    """(moves,) arrays. The occasions from `start` to `split` are set against those up to `end`."""

    learner: Ints
    concept: Ints
    start: Ints
    split: Ints  # the first of the later run, on which the learner answered on the concept
    end: Ints  # past the last
    sign: Ints

    def only(self, kept: Ints) -> Moves:
        return Moves(*(each[kept] for each in self))


def _running_sums(scripts: Scripts, concept: int, dates: Ints) -> Floats:
    """(3, dates + 1, learners): of answers, shares of full marks and the questions' ease."""
    asked = scripts.uses[:, concept] & scripts.for_all
    answered, shares = scripts.answered[:, asked], np.nan_to_num(scripts.shares[:, asked])
    # A question has one ease, so a gain on one that is asked again is never put down to that.
    _, question = np.unique(scripts.question[asked], return_inverse=True)
    won, count = (np.bincount(question, each.sum(axis=0)) for each in (shares, answered))
    parts = answered, shares, answered * (won / count.clip(1))[question]
    is_before = scripts.occasion[asked] < np.append(dates, dates[-1] + 1)[:, None]
    return np.array([is_before.astype(float) @ part.T for part in parts])


def _entropy(won: Floats, count: Floats) -> Floats:
    return xlogy(count, count) + entr(won.clip(0)) + entr((count - won).clip(0))


def _evidence(early: Floats, late: Floats) -> Floats:
    """From two runs' sums: a signed z, less what the questions' ease may explain.

    With half an answer moved against it, the likelihood ratio is close to Fisher's exact test.
    """
    (count, won, _), (later_count, later_won, _) = early, late
    _, gain, easier = late / later_count.clip(1) - early / count.clip(1)
    sign = np.sign(gain) * (abs(gain) * count * later_count > (count + later_count) / 2)
    apart = _entropy(won + sign / 2, count) + _entropy(later_won - sign / 2, later_count)
    ratio = 2 * (_entropy(won + later_won, count + later_count) - apart).clip(0)
    left = (1 - EASE * sign * easier / abs(gain).clip(1e-9)) / BEYOND_EASE
    return sign * np.sqrt(ratio) * left.clip(0, 1)


def _clearest(sums: Floats, end: Ints) -> tuple[Floats, Ints, Ints]:
    """For each learner, the evidence, start and split of the clearest move before their `end`."""
    learners = np.arange(len(end))
    best, (start, split) = np.zeros(len(end)), np.zeros((2, len(end)), dtype=np.intp)
    for at in range(1, end.max()):
        late = sums[:, end, learners] - sums[:, at]
        evidence = _evidence(sums[:, at, None] - sums[:, :at], late[:, None].clip(0))
        first = abs(evidence).argmax(axis=0)
        clearest = evidence[first, learners] * (at < end) * (sums[0, at + 1] > sums[0, at])
        better = abs(clearest) > abs(best)
        best[better], start[better], split[better] = clearest[better], first[better], at
    return best, start, split


def _moves_on(view: TeacherView, concept: int, twice: AskedTwice) -> list[Moves]:
    """Each learner's latest move, then the one before that, and so on."""
    scripts = scripts_of(view.diagnosis)
    dates = np.unique(scripts.occasion[scripts.uses[:, concept] & scripts.for_all])
    if len(dates) < 2:
        return []
    sums, bounds = _running_sums(scripts, concept, dates), np.append(dates, len(view.occasions))
    needed = ndtri(1 - FALSE_ALARM / 2 / len(view.concepts) / np.sqrt(len(dates) - 1))
    classes, rounds = list(view.cohorts.values()), []
    learners = np.arange(len(view.labels))
    end = np.full(len(learners), len(dates))
    while len(learners):
        evidence, start, split = _clearest(sums[:, :, learners], end)
        sign, moved = np.sign(evidence).astype(np.intp), abs(evidence) > needed
        nearly = ~moved & (abs(evidence) > WITH_THE_CLASS)
        for cohort in np.unique(view.cohort_of[learners[nearly]]).tolist():
            if change := twice.change(classes[cohort], [concept]):
                moved |= nearly & (view.cohort_of[learners] == cohort) & (sign == change.sign)
        concepts = np.full_like(learners, concept)
        moves = Moves(learners, concepts, bounds[start], bounds[split], bounds[end], sign)
        rounds.append(moves.only(np.flatnonzero(moved)))
        learners, end = learners[moved], split[moved]
    return rounds


def find_moves(view: TeacherView) -> list[Moves]:
    """In rounds, the latest first. A round holds at most one for each learner and concept."""
    twice = AskedTwice(view.diagnosis)
    by_concept = [_moves_on(view, concept, twice) for concept in range(len(view.concepts))]
    rounds = (
        [own[number] for own in by_concept if number < len(own)]
        for number in range(max(map(len, by_concept)))
    )
    joined = (Moves(*map(np.concatenate, zip(*parts, strict=True))) for parts in rounds)
    return [moves for moves in joined if len(moves.learner)]
