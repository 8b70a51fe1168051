"""What `rldm.questions` returns: scores and the answers chosen, which need no tags."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from rldm.analysis.answers.misconceptions import find_misconceptions
from rldm.analysis.answers.scores import options_table, scores_table
from rldm.model.course import Course
from rldm.output import write_folder
from rldm.reports.table_files import csv_bytes
from rldm.result import Folder, origin_of
from rldm.sentences import answers


@dataclass(frozen=True, eq=False)
class Questions:
    course: Course
    inputs: tuple[Path, ...] = ()  # the files that were read, which nothing is written over
    notes: tuple[str, ...] = ()  # on how they were read

    @cached_property
    def options(self) -> pd.DataFrame:
        return options_table(self.course)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return scores_table(self.course)

    @cached_property
    def misconceptions(self) -> pd.DataFrame:
        """Who keeps choosing each labelled answer, and for whom that has faded."""
        rows = (
            (
                own.label,
                self.course.roster.ids[row],
                own.chose[row].sum(),
                own.offered[row].sum(),
                own.faded[row],
            )
            for own in find_misconceptions(self.course)
            for row in np.flatnonzero(own.holds | own.faded)
        )
        return pd.DataFrame(rows, columns=["misconception", "learner", "chose", "offered", "faded"])

    def summary(self) -> list[str]:
        """The last quiz's hardest questions, and what more tags would add."""
        lines = answers.hardest_lines(self.course, np.arange(len(self.course.roster)))
        return [*lines, *filter(None, [answers.next_stage(self.course)])]

    def write(self, out: Folder) -> list[Path]:
        """Write the files of `rldm questions`."""
        files = {"options.csv": csv_bytes(self.options), "scores.csv": csv_bytes(self.scores)}
        if self.course.bank.misconceptions:
            files["misconceptions.csv"] = csv_bytes(self.misconceptions)
        write_folder(Path(out), files, origin_of("questions", self.course), self.inputs)
        return [Path(out, name) for name in files]
