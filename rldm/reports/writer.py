"""Sets of report files, for the command line and the dashboard alike."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal

import pandas as pd

from rldm.analysis.groups.fairness import find_fairness
from rldm.analysis.groups.shares import GroupFigures
from rldm.analysis.teaching.by_domain import by_domain
from rldm.analysis.teaching.teacher_view import TeacherView
from rldm.charts import printed as charts
from rldm.engine.arrays import Ints
from rldm.errors import RldmError
from rldm.model.handouts import Handouts
from rldm.progress import Progress, part_of, silent
from rldm.reports import pdf, web
from rldm.reports.cohort import cohort_report
from rldm.reports.cohort_tables import cohort_tables, cohort_workbook
from rldm.reports.files import file_names
from rldm.reports.groups import summary
from rldm.reports.learner import LearnerReport, learner_report
from rldm.reports.table_files import csv_bytes
from rldm.reports.tables import items_table
from rldm.sentences.course import shown_title
from rldm.storage import format as saved
from rldm.storage.copies import for_cohort
from rldm.words import say
from rldm.words.languages import ENGLISH, Language, available, language, speaking

type Format = Literal["pdf", "html", "xlsx", "csv"]
type Files = dict[str, bytes]


def _saying(progress: Progress, doing: str, done: float, _: str) -> None:
    progress(done, doing)


@dataclass(frozen=True, eq=False)
class ReportWriter:
    """Makes the reports of one diagnosis, for any of its learners."""

    view: TeacherView

    @classmethod
    def of(cls, view: TeacherView, **handouts: Any) -> ReportWriter:
        """With these of the course's `handouts` changed. None leaves one as it is."""
        changes = {name: own for name, own in handouts.items() if own is not None}
        if "language" in changes:
            changes["language"] = language(changes["language"]).code
        course = replace(view.course, handouts=replace(view.course.handouts, **changes))
        return cls(replace(view, course=course))

    @property
    def handouts(self) -> Handouts:
        return self.view.course.handouts

    @cached_property
    def _languages(self) -> dict[str, Language]:
        """By code; without those whose catalogues are gone."""
        wanted = {self.handouts.language, *self.view.course.languages.values()} - {ENGLISH}
        return {
            code: language(code) for code in {ENGLISH, *(wanted and wanted & available().keys())}
        }

    def language_of(self, row: int) -> Language:
        codes = self.view.course.languages.get(self.view.roster.ids[row]), self.handouts.language
        return self._languages[next((own for own in codes if own in self._languages), ENGLISH)]

    @property
    def _shown(self) -> TeacherView:
        return self.view if self.handouts.every_concept else by_domain(self.view)

    @property
    def _items(self) -> pd.DataFrame:
        return items_table(self.view.diagnosis)

    @cached_property
    def _rates_chart(self) -> str:
        return charts.slip_and_guess(self._items)

    def reported(self, rows: Ints) -> Ints:
        """The rows of those who get a report: everyone with a level on some concept."""
        return rows[self.view.known[rows].any(axis=1)]

    def _reports(self, rows: Ints, progress: Progress) -> Iterator[LearnerReport]:
        rows = self.reported(rows)
        for at, row in enumerate(rows.tolist()):
            progress(at / len(rows), "Writing learners' reports")
            with speaking(self.language_of(row)):
                report = learner_report(
                    self.view,
                    row,
                    self.handouts.audience,
                    self.handouts.withhold_answers,
                    self._shown,
                )
            yield report

    def learners_pdf(self, rows: Ints, progress: Progress = silent) -> bytes:
        return pdf.learners_pdf(self._reports(rows, progress), self.handouts.paper)

    def each_pdf(self, rows: Ints, progress: Progress = silent) -> Files:
        names = file_names(self.view.labels[row] for row in self.reported(rows))
        documents = pdf.learner_pdfs(self._reports(rows, progress), self.handouts.paper)
        return {f"{name}.pdf": own for name, own in zip(names, documents, strict=True)}

    def learners_html(self, rows: Ints, progress: Progress = silent) -> bytes:
        return web.document(self._reports(rows, progress), shown_title(self.view))

    def cohort_pdf(self, rows: Ints, cohort: str = "", progress: Progress = silent) -> bytes:
        report = cohort_report(self.view, self._shown, rows, cohort, part_of(progress, 0, 0.5))
        return pdf.cohort_pdf(report, self._rates_chart, self.handouts.paper)

    def cohort_html(self, rows: Ints, cohort: str = "", progress: Progress = silent) -> bytes:
        report, anchors = (
            cohort_report(self.view, self._shown, rows, cohort),
            self.reported(rows).tolist(),
        )
        learners = self._reports(rows, progress)
        return web.document(learners, report.subtitle, report, self._rates_chart, anchors)

    def summary_pdf(self, progress: Progress = silent) -> bytes:
        figures = GroupFigures.of(self.view, part_of(progress, 0, 0.8))
        report = summary(figures, find_fairness(self.view))
        return pdf.compiled("summary", self.handouts.paper, report=report)

    def files(
        self,
        rows: Ints,
        format: Format,
        cohort: str = "",
        separate: bool = False,
        progress: Progress = silent,
    ) -> Files:
        """A format's usual files. With `separate`, each learner's PDF is a file of its own."""
        anyone = len(self.reported(rows)) > 0
        if format == "xlsx":
            return {"class.xlsx": cohort_workbook(self.view, rows, self._items, progress)}
        if format == "csv":
            tables = cohort_tables(self.view, rows, progress)[0] | {"Questions": self._items}
            return {
                f"class-{name.lower()}.csv": csv_bytes(table, True)
                for name, table in tables.items()
            }
        if format == "html":
            learners = {"learners.html": self.learners_html(rows, progress)} if anyone else {}
            return learners | {"class.html": self.cohort_html(rows, cohort)}
        if format != "pdf":
            raise RldmError(f'"{format}" is not a format. Use pdf, html, xlsx or csv.')
        if separate:
            learners = {
                f"learners/{name}": data for name, data in self.each_pdf(rows, progress).items()
            }
        else:
            learners = {"learners.pdf": self.learners_pdf(rows, progress)} if anyone else {}
        return learners | {"class.pdf": self.cohort_pdf(rows, cohort)}

    def packs(
        self, format: Format = "pdf", separate: bool = False, progress: Progress = silent
    ) -> Files:
        """A folder for each class, whose files hold no other class."""
        cohorts = self.view.cohorts
        packs: Files = {}
        for at, (folder, (cohort, rows)) in enumerate(
            zip(file_names(cohorts), cohorts.items(), strict=True)
        ):
            step = part_of(progress, at / len(cohorts), (at + 1) / len(cohorts))
            step = partial(_saying, step, f"Writing pack {at + 1} of {len(cohorts)}")
            files = self.files(rows, format, cohort, separate, step)
            if "class.html" not in files:
                files["class.html"] = self.cohort_html(rows, cohort)
            if self.view.diagnosis.method.can_calibrate:
                files[f"class{saved.SUFFIX}"] = saved.to_bytes(for_cohort(self.view, rows.tolist()))
            packs |= {f"{folder}/{name}": content for name, content in files.items()}
        return packs

    def warnings(self, rows: Ints) -> list[str]:
        view = self.view
        texts = [
            *(view.labels[row] for row in rows),
            *map(view.comment, rows.tolist()),
            *view.concepts,
        ]
        for own in {self.language_of(row) for row in rows}:
            with speaking(own):
                texts.append(say("report.priorities"))
        return pdf.font_warnings([*texts, shown_title(view), *view.cohorts, *view.scale.names])
