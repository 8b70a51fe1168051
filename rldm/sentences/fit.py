"""What is said of a fit: its steps, its agreement with the answers, and the other methods."""

from copy import deepcopy
from dataclasses import dataclass, replace

import pandas as pd

from rldm.analysis.fit.added_value import measure_added_value
from rldm.analysis.fit.comparison import Comparison, compare_methods
from rldm.analysis.fit.model_fit import ModelFit, measure_fit
from rldm.analysis.fit.separability import COLUMNS, measure_separability
from rldm.analysis.fit.sharpness import sharpness
from rldm.errors import RldmError
from rldm.model.course import Course
from rldm.model.diagnosis import Diagnosis
from rldm.progress import Progress, silent
from rldm.sentences.learner import level_name
from rldm.words import listed, say

MOST_LISTED = 10


@dataclass(frozen=True, eq=False)
class WordedFit(ModelFit):
    verdict: str


@dataclass(frozen=True, eq=False)
class WordedComparison(Comparison):
    verdict: str

    def profile(self, learner: str) -> pd.DataFrame:
        """One learner's level on each concept under each method."""
        first = next(iter(self.diagnoses.values()))
        if learner not in first.learners:
            raise RldmError(f'The test has no learner "{learner}".')
        row = first.learners.index(learner)
        levels = {
            name: [level_name(each.bank.scale, level) for level in each.level[row]]
            for name, each in self.diagnoses.items()
        }
        return pd.DataFrame({"concept": first.concepts} | levels)


def steps(diagnosis: Diagnosis) -> list[str]:
    """How sharp the steps are, and which items lie far from their tags."""
    found = sharpness(diagnosis)
    lines = [say(f"steps.{found.kind}") + say("steps.figures", **found._asdict())]
    for side, sign in ("harder", 1), ("easier", -1):
        if items := found.items["item"][found.items["offset"] * sign > 0].tolist()[::sign]:
            lines.append(say(f"steps.{side}", count=len(items), items=listed(items, MOST_LISTED)))
    return lines + [say("steps.none_far")] * found.items.empty


def model_fit(diagnosis: Diagnosis) -> WordedFit:
    """Whether the model reproduces items' percent correct, and pairs' correlations."""
    found = deepcopy(measure_fit(diagnosis))  # the caller may change its tables
    figures = say("fit.figures", srmsr=found.srmsr, by_chance=found.by_chance)
    return WordedFit(
        **vars(found), verdict=say(f"fit.{found.finding}", figures=figures, count=len(found.pairs))
    )


def separability(diagnosis: Diagnosis) -> pd.DataFrame:
    """The columns of separability.csv, then a plain `verdict`."""
    table, scale = measure_separability(diagnosis), diagnosis.bank.scale
    binary = "_binary" * scale.is_binary

    def verdict(finding: str, upper: int, clear: int, beside: int) -> str:
        level = say("apart.the_concept") if scale.is_binary else scale.name(upper)
        count = say(f"apart.count{binary}", clear=clear, beside=beside, level=level)
        more = say(f"apart.more{binary}", level=level)
        return say(f"apart.{finding}", level=level, counted=count, more=more)

    rows = table[["finding", "upper", "clear", "beside"]].itertuples(index=False)
    return table[COLUMNS].assign(verdict=[verdict(*row) for row in rows])


def added_value(diagnosis: Diagnosis) -> pd.DataFrame:
    """Whether each concept's score says more of it than the total does, with a plain `verdict`."""

    def verdict(finding: str, more_questions: float) -> str:
        if finding in ("more", "too_few") or more_questions == 0:
            return say(f"added.{finding}")
        if pd.isna(more_questions):
            return f"{say(f'added.{finding}')} {say('added.too_many')}"
        return f"{say(f'added.{finding}')} {say('added.needs', count=int(more_questions))}"

    table = measure_added_value(diagnosis)
    rows = table[["finding", "more_questions"]].itertuples(index=False)
    return table.drop(columns="finding").assign(verdict=[verdict(*row) for row in rows])


def compare(course: Course, progress: Progress = silent) -> WordedComparison:
    found = compare_methods(course, progress)
    notes = [
        ", ".join(say(f"compare.{note}") for note in found.notes[name]) for name in found.notes
    ]
    verdict = _best(found) + say("compare.all_or_nothing") * found.ignores_partial_marks
    return WordedComparison(
        **vars(replace(found, table=found.table.assign(note=notes))), verdict=verdict
    )


def _best(found: Comparison) -> str:
    if found.best is None:
        return say("compare.too_few")
    return say(
        "compare.best",
        method=found.best,
        margin=say("compare.tied" if found.tied else "compare.clear", methods=listed(found.tied)),
        bic=say(
            "compare.agrees" if found.best_by_bic == found.best else "compare.favours",
            method=found.best_by_bic,
        ),
    )
