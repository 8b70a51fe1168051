"""What `rldm.diagnose` returns."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rldm.analysis.adaptive.live_check import LENGTH, SURE, LiveCheck
from rldm.analysis.adaptive.selection import ItemSelector
from rldm.analysis.change.growth import since
from rldm.analysis.change.lines import lines_of
from rldm.analysis.fit.separability import COLUMNS, measure_separability
from rldm.analysis.focus.findings import focus_table
from rldm.analysis.groups.shares import GroupFigures
from rldm.analysis.teaching.level_table import levels_table, verdicts_table
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.engine.arrays import Floats
from rldm.engine.plan import GridPlan, Plan
from rldm.errors import RldmError
from rldm.model import diagnosis
from rldm.model.calibration import Calibration
from rldm.model.course import Course
from rldm.model.handouts import Audience, PageSize
from rldm.model.text import digest
from rldm.output import Origin, write_file, write_folder
from rldm.progress import Progress, silent
from rldm.readers.reading import Reading
from rldm.reports import tables
from rldm.reports.group_tables import fairness, gaps_table, groups_table
from rldm.reports.table_files import csv_bytes, json_bytes
from rldm.sentences.course import twins
from rldm.storage import format as saved
from rldm.storage.copies import with_codes

if TYPE_CHECKING:
    from rldm.reports.writer import Format
type Folder = str | os.PathLike[str]


def origin_of(command: str, course: Course) -> Origin:
    """Other answers outdate any command's files, and another fit those of the same command."""
    answers = (
        digest(
            (own.roster.ids, own.roster.names, own.roster.cohorts),
            own.questions,
            own.marks,
            own.blank,
            *(each.choice for each in own.given.values()),
        )
        for own in (quiz.responses for quiz in course.counting.values())
    )
    return Origin(
        command,
        digest(*answers),
        digest(
            course.fit_key,
            [item.misconceptions for item in course.bank.items],
            [*course.roster.groups.items()],
        ),
    )


@dataclass(frozen=True, eq=False)
class Result:
    """A diagnosis. Its tables are built on first use."""

    assessment: Course
    diagnosis: diagnosis.Diagnosis
    reading: Reading | None = None
    inputs: tuple[Path, ...] = ()  # the files that were read, which nothing is written over
    saved_as: Path | None = None  # the one among them that holds this course
    remarks: tuple[str, ...] = ()  # on files that the reading does not cover

    def __repr__(self) -> str:
        shape = "{} learners × {} items".format(*self.diagnosis.answers.shape)
        return f"<rldm.Result: {shape}, {self.diagnosis.method.name}, {self.plan}>"

    @cached_property
    def levels(self) -> pd.DataFrame:
        return levels_table(self.diagnosis)

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """Whether each learner has reached each concept's target, with their marks on it."""
        return verdicts_table(self.view)

    @cached_property
    def focus(self) -> pd.DataFrame:
        """For each class, the chance that each concept is the weaker, and the one that is named."""
        return focus_table(self.view)

    @cached_property
    def history(self) -> pd.DataFrame:
        """`levels` on each date, which differ only across a sure move. Undated quizzes have NaT."""
        lines = lines_of(self.view)
        parts = (
            levels_table(self.diagnosis, lines.on(at)).assign(date=occasion.date)
            for at, occasion in enumerate(self.view.occasions)
        )
        return pd.concat(parts, ignore_index=True).astype({"date": "datetime64[s]"})

    @cached_property
    def items(self) -> pd.DataFrame:
        return tables.items_table(self.diagnosis).copy()

    @cached_property
    def separability(self) -> pd.DataFrame:
        return measure_separability(self.diagnosis)[COLUMNS]

    @cached_property
    def summary(self) -> dict[str, Any]:
        summary = tables.summary(self.diagnosis)
        read_notes = [
            *(self.reading.notes() if self.reading else ()),
            *self.remarks,
            *twins(self.assessment),
        ]
        return summary | {"notes": [*read_notes, *self.diagnosis.notes, *summary["notes"]]}

    @property
    def plan(self) -> Plan | GridPlan:
        return self.diagnosis.fit.plan

    @cached_property
    def calibration(self) -> Calibration:
        """What `diagnose(..., calibration=...)` takes to score other learners without a fit."""
        if self.assessment.calibration and not self.assessment.learn_class:
            return self.assessment.calibration
        return self.diagnosis.calibration()

    def predict(self) -> pd.DataFrame:
        """Learners × items: the chance of a right answer when last asked, given all answers."""
        learners = pd.Index(self.diagnosis.learners, name="learner")
        return pd.DataFrame(self.diagnosis.predict(), learners, list(self.diagnosis.bank.ids))

    @cached_property
    def view(self) -> TeacherView:
        """The diagnosis as the dashboard and the reports word it."""
        return TeacherView(self.assessment, self.diagnosis)

    @cached_property
    def growth(self) -> pd.DataFrame:
        """Each learner's change since the date before the last."""
        if len(self.assessment.quizzes) == 1:
            raise RldmError("There is no earlier quiz to compare with. Give one as `earlier`.")
        return tables.progress_table(since(self.view, max(len(self.view.occasions) - 2, 0)))

    @cached_property
    def _group_figures(self) -> GroupFigures:
        return GroupFigures.of(self.view)

    @cached_property
    def groups(self) -> pd.DataFrame:
        """The share of each school, class and subgroup at each concept's target."""
        return groups_table(self._group_figures)

    @cached_property
    def gaps(self) -> pd.DataFrame:
        return gaps_table(self._group_figures)

    @cached_property
    def fairness(self) -> pd.DataFrame:
        return fairness(self.assessment)

    @property
    def _selector(self) -> ItemSelector:
        return ItemSelector.after(self.assessment, self.diagnosis)

    def _answers_of(self, learner: str) -> Floats:
        if (row := self.view.roster.row.get(str(learner))) is None:
            raise RldmError(f'The course has no learner "{learner}".')
        return self._selector.shares_in(self.diagnosis, np.array([row]))

    def next_items(self, learner: str, count: int = 3) -> list[str]:
        """The ids of the unanswered items that would settle most, best first."""
        (picks,) = self._selector.choose(self._answers_of(learner), count)
        return [self._selector.bank.ids[item] for item in picks]

    def live_check(self, learner: str, sure: float = SURE, length: int = LENGTH) -> LiveCheck:
        """An adaptive check that goes on from the learner's answers so far."""
        return LiveCheck.begin(self._selector, self._answers_of(learner)[0], sure, length)

    def save(self, path: Folder, codes: bool = False) -> None:
        """Write the course as a .rldm file; with `codes` in place of learners' names and ids."""
        content = saved.to_bytes(with_codes(self.assessment) if codes else self.assessment)
        inputs = [each for each in self.inputs if codes or each != self.saved_as]
        write_file(Path(path), content, inputs)

    def files(self) -> dict[str, bytes]:
        """The files of `rldm diagnose`, by name."""
        files = {
            "levels.csv": csv_bytes(self.levels),
            "verdicts.csv": csv_bytes(self.verdicts),
            "focus.csv": csv_bytes(self.focus),
            "items.csv": csv_bytes(self.items),
            "separability.csv": csv_bytes(self.separability),
            "summary.json": json_bytes(self.summary),
        }
        if self.diagnosis.method.can_calibrate:
            files["calibration.json"] = self.calibration.to_json().encode()
        if len(self.assessment.quizzes) > 1:
            files["history.csv"] = csv_bytes(self.history)
            files["progress.csv"] = csv_bytes(self.growth)
        if self.assessment.roster.groups:
            on_groups = {"groups": self.groups, "gaps": self.gaps, "fairness": self.fairness}
            files |= {f"{name}.csv": csv_bytes(table) for name, table in on_groups.items()}
        return files

    def write(self, out: Folder, save: bool = False) -> list[Path]:
        """Write the files of `rldm diagnose`; with `save`, the course itself too."""
        files = self.files() | ({"test.rldm": saved.to_bytes(self.assessment)} if save else {})
        self._write("diagnose", out, files)
        return [Path(out, name) for name in files]

    def _write(self, command: str, out: Folder, files: dict[str, bytes]) -> None:
        write_folder(Path(out), files, origin_of(command, self.assessment), self.inputs)

    def write_reports(
        self,
        out: Folder,
        format: Format = "pdf",
        *,
        by_class: bool = False,
        separate: bool = False,
        audience: Audience | None = None,
        paper: PageSize | None = None,
        language: str | None = None,
        withhold_answers: bool | None = None,
        every_concept: bool | None = None,
        summary: bool = False,
        progress: Progress = silent,
    ) -> list[str]:
        """Write the files of `rldm reports`. Returns warnings, such as of names without a font."""
        from rldm.reports.writer import ReportWriter  # loads Typst and pygal

        view = self.view
        writer = ReportWriter.of(
            view,
            audience=audience,
            paper=paper,
            language=language,
            withhold_answers=withhold_answers,
            every_concept=every_concept,
        )
        if summary:
            self._write("reports", out, {"summary.pdf": writer.summary_pdf(progress)})
            return []
        if by_class:
            files = writer.packs(format, separate, progress)
        else:
            files = writer.files(view.by_cohort, format, separate=separate, progress=progress)
        self._write("reports", out, files)
        return writer.warnings(view.by_name) if format == "pdf" else []
