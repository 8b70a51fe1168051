"""The concept that stands out for a class, with the marks that show it. Often there is none."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from rldm.analysis.focus.beside_classes import FEWEST_OTHERS, compare_classes
from rldm.analysis.focus.beside_concepts import Questions, compare_concepts
from rldm.analysis.focus.recent import Marks, calibration_marks, recent_marks
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Bools, Floats, Ints
from rldm.memory import remembered
from rldm.model.diagnosis import Diagnosis
from rldm.model.scoring import ROUNDING

# How often a class in which no concept differs may be told that one does.
FALSE_BESIDE_CONCEPTS = 0.16
FALSE_BESIDE_CLASSES = 0.07
FALSE_STRONGEST = 0.03
FEWEST_LEARNERS = 5
# The part of that allowance, by the questions on a concept or beside it: a hard one or two are no
# weak concept. Any more have it whole.
ALLOWED_BY_QUESTIONS = {0: 0, 1: 0, 2: 1 / 3}
LEAST_GAP = 0.05  # of the marks. Among thousands of learners a trifle is beyond chance too
STILL_SHOWN = 0.5  # the part of a gap that the concept's latest quiz must show
type Beside = Literal["concepts", "classes", "calibration"]


class Standout(NamedTuple):
    """Figures are shares of the marks."""

    concept: int
    beside: Beside
    share: float  # the class's, on the concept
    yardstick: float  # on its other questions of those levels; or the others', on the same ones
    rest: float = np.nan  # the class's and the others', on the other concepts
    others_rest: float = np.nan


class Finding(NamedTuple):
    chance: Floats  # (concepts,) that each is the weaker; NaN where it cannot be compared
    standout: Standout | None


class Focus(NamedTuple):
    beside_concepts: Finding
    beside_classes: Finding

    @property
    def weakest(self) -> Standout | None:
        """Other classes are the better yardstick, as the questions' difficulty cancels."""
        return self.beside_classes.standout or self.beside_concepts.standout


def _marks_share(marks: Marks, success: Floats, among: Bools) -> float:
    """Of this class's marks on some columns, had it the `success` given for each."""
    weight = marks.full * marks.answers() * among
    return float(weight @ success / weight.sum()) if weight.any() else np.nan


def _gap_holds(marks: Marks, gap: Floats, asked: Bools) -> bool:
    """Whether it is worth a lesson, and has not closed by the concept's latest quiz."""
    whole = _marks_share(marks, gap, asked)
    latest = asked & (marks.occasion == marks.occasion[asked].max(initial=0))
    return whole >= LEAST_GAP and _marks_share(marks, gap, latest) >= STILL_SHOWN * whole


def _beside_concepts(marks: Marks, sign: int, false_alarms: float) -> Finding:
    uses, level = marks.uses, marks.levels.max(axis=1, initial=0)
    questions = Questions(uses, level, marks.occasion)
    if not len(level) or not (compared := compare_concepts(marks.shares, questions, sign)):
        return Finding(np.full(uses.shape[1], np.nan), None)
    concept, success = compared.lowest, marks.success()
    peers = (level[:, None] == level) & ~uses[:, concept]
    asked = uses[:, concept] & peers.any(axis=1)
    alike = np.array([_marks_share(marks, success, own) for own in peers[asked]])
    yardstick = np.zeros_like(success)
    yardstick[asked] = alike
    fewest = min(uses[:, concept].sum(), peers[asked].any(axis=0).sum())
    is_shown = (
        compared.by_luck < false_alarms * ALLOWED_BY_QUESTIONS.get(int(fewest), 1)
        and _is_distinct(uses, concept)
        and _gap_holds(marks, sign * (yardstick - success), asked)
    )
    if not is_shown:
        return Finding(compared.chance, None)
    shares = (_marks_share(marks, each, asked) for each in (success, yardstick))
    return Finding(compared.chance, Standout(concept, "concepts", *shares))


def _is_distinct(uses: Bools, concept: int) -> bool:
    """Of two concepts with the same questions, nothing says which is the trouble."""
    return np.count_nonzero((uses == uses[:, [concept]]).all(axis=0)) == 1


def _beside_others(
    marks: Marks, luck: Floats, others: Floats, beside: Beside, false_alarms: float
) -> Finding:
    """`luck` is as `compare_classes` gives it, and `others` their mean share by column, or NaN."""
    chance, compared = 1 - luck, np.count_nonzero(~np.isnan(luck))
    if not compared or np.nanmin(luck) > false_alarms / compared:
        return Finding(chance, None)
    concept, shared = int(np.nanargmin(luck)), ~np.isnan(others) & (marks.answers() > 0)
    asked, rest = shared & marks.uses[:, concept], shared & ~marks.uses[:, concept]
    both = marks.success(), np.nan_to_num(others)
    figures = [_marks_share(marks, each, among) for among in (asked, rest) for each in both]
    standout = Standout(concept, beside, *figures)
    gap = both[1] - both[0] + standout.rest - standout.others_rest
    is_shown = _is_distinct(marks.uses[shared], concept) and _gap_holds(marks, gap, asked)
    return Finding(chance, standout if is_shown else None)


@remembered
def _classes_compared(diagnosis: Diagnosis, class_of: Ints) -> tuple[Floats, Floats, Ints]:
    """Those of `compare_classes`; and everyone's sum of shares and count of answers, by column."""
    marks = recent_marks(diagnosis)
    luck = compare_classes(marks.shares, marks.uses, class_of, FALSE_BESIDE_CLASSES)
    return luck, np.nansum(marks.shares, axis=0, dtype=float), marks.answers()


def _beside_classes(view: TeacherView, rows: Ints, false_alarms: float) -> Finding:
    """Beside the course's other classes; or else beside the learners of its calibration."""
    class_of, marks = view.cohort_of, _class_marks(view, rows)
    if not (marks.answers() >= FEWEST_LEARNERS).any():
        return Finding(np.full(len(view.concepts), np.nan), None)
    own = int(class_of[rows[0]])
    if len(view.cohorts) > 1 and (class_of[rows] == own).all():
        by_class, sums, answers = _classes_compared(view.diagnosis, class_of)
        count = answers - marks.answers()
        others = sums - np.nansum(marks.shares, axis=0)
        others /= np.where(count >= FEWEST_OTHERS, count, np.nan)
        if not np.isnan(luck := by_class[own]).all():
            return _beside_others(marks, luck, others, "classes", false_alarms)
    return _beside_calibration(view.diagnosis, marks, false_alarms)


def _beside_calibration(diagnosis: Diagnosis, marks: Marks, false_alarms: float) -> Finding:
    imagined, calibration = calibration_marks(diagnosis), diagnosis.course.calibration
    if imagined is None or calibration is None:
        return Finding(np.full(len(diagnosis.concepts), np.nan), None)
    if pass_mark := calibration.pass_mark:  # its learners only passed or did not
        passed = marks.shares >= pass_mark - ROUNDING
        marks = marks._replace(shares=np.where(np.isnan(marks.shares), np.nan, passed))
    others = imagined.mean(axis=0)
    shared, sizes = ~np.isnan(others), np.array([len(marks.shares), len(imagined)])
    together = np.vstack([marks.shares, imagined])[:, shared]
    luck, _ = compare_classes(together, marks.uses[shared], np.repeat([0, 1], sizes), 0)
    # However many are imagined, the calibration knows only as many learners as it was made from.
    widening = np.sqrt(1 + 1 / calibration.learners / (1 / sizes).sum())
    return _beside_others(marks, ndtr(ndtri(luck) / widening), others, "calibration", false_alarms)


def _class_marks(view: TeacherView, rows: Ints) -> Marks:
    return recent_marks(view.diagnosis).only(rows, slice(None))


def _lowest(view: TeacherView, rows: Ints, fewest: int) -> Finding:
    marks = _class_marks(view, rows)
    counts = marks.answers() >= fewest
    return _beside_concepts(marks.only(slice(None), counts), 1, FALSE_BESIDE_CONCEPTS)


def find_weakest(view: TeacherView, rows: Ints, fewest: int = FEWEST_LEARNERS) -> Finding:
    """Beside their other concepts. A question counts if the `fewest` of them answered it.

    Of several classes, it must also show without those that are behind the others on it.
    """
    finding = _lowest(view, rows, fewest)
    if not (standout := finding.standout) or not np.ptp(view.cohort_of[rows]):
        return finding
    others = rows
    for name, theirs in classes_behind(view).items():
        if theirs.concept == standout.concept:
            others = np.setdiff1d(others, view.cohorts[name])
    without = standout if others is rows else _lowest(view, others, fewest).standout
    is_shared = without and without.concept == standout.concept
    return finding if is_shared else finding._replace(standout=None)


def find_strongest(
    view: TeacherView, rows: Ints, weakest: Standout | None, fewest: int = FEWEST_LEARNERS
) -> Standout | None:
    """Beside their other concepts but the `weakest`, which would flatter any."""
    marks = _class_marks(view, rows)
    counts = marks.answers() >= fewest
    if weakest:
        counts &= ~marks.uses[:, weakest.concept]
    return _beside_concepts(marks.only(slice(None), counts), -1, FALSE_STRONGEST).standout


@remembered
def find_focus(view: TeacherView, rows: Ints) -> Focus:
    """For one class, or for everyone."""
    return Focus(find_weakest(view, rows), _beside_classes(view, rows, FALSE_BESIDE_CLASSES))


@remembered
def classes_behind(view: TeacherView) -> dict[str, Standout]:
    """Those that are behind the others on a concept. Picking from many takes more evidence."""
    false_alarms = FALSE_BESIDE_CLASSES / len(view.cohorts)
    return {
        name: standout
        for name, rows in view.cohorts.items()
        if (standout := _beside_classes(view, rows, false_alarms).standout)
    }


def focus_table(view: TeacherView) -> pd.DataFrame:
    """The rows of focus.csv. A class has at most one concept named: the one that it is told."""
    lines = []
    for rows in view.cohorts.values():
        focus, name = find_focus(view, rows), view.roster.cohorts[rows[0]]
        for beside, (chances, standout) in zip(("concepts", "classes"), focus, strict=True):
            if beside == "concepts" or not np.isnan(chances).all():
                agrees = standout and focus.weakest and standout.concept == focus.weakest.concept
                named = standout.concept if standout and agrees else None
                lines += [
                    (name, concept, beside, chances[at], at == named)
                    for at, concept in enumerate(view.concepts)
                ]
    return pd.DataFrame(lines, columns=["class", "concept", "beside", "chance", "named"])
