"""The Python interface: `diagnose`, and its result."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from rldm.analysis import separability, tables
from rldm.analysis.classroom import Classroom
from rldm.engine.methods import method_named
from rldm.engine.plan import Plan
from rldm.errors import ChoiceNeededError, RldmError
from rldm.model import diagnosis
from rldm.model.assessment import Assessment
from rldm.model.bank import ItemBank
from rldm.model.calibration import Calibration
from rldm.model.responses import Scoring
from rldm.output import write_files
from rldm.progress import Progress, silent
from rldm.readers.choices import Choices
from rldm.readers.reading import Reading, read
from rldm.readers.source import Input, Source, read_bytes
from rldm.reports.sheets import csv_bytes

if TYPE_CHECKING:
    from rldm.reports.bundles import Format
    from rldm.reports.learner import Audience
    from rldm.reports.pdf import Paper

Folder = str | os.PathLike[str]
Results = Input | Sequence[Input] | None
_SCORING = {field.name for field in fields(Scoring)}


@dataclass(frozen=True, eq=False)
class Result:
    """A diagnosis. Its tables are built on first use."""

    assessment: Assessment
    diagnosis: diagnosis.Diagnosis
    reading: Reading | None = None

    def __repr__(self) -> str:
        shape = "{} learners × {} items".format(*self.diagnosis.answers.shape)
        return f"<rldm.Result: {shape}, {self.diagnosis.method.name}, {self.plan}>"

    @cached_property
    def levels(self) -> pd.DataFrame:
        return tables.levels_table(self.diagnosis)

    @cached_property
    def items(self) -> pd.DataFrame:
        return tables.items_table(self.diagnosis)

    @cached_property
    def separability(self) -> pd.DataFrame:
        return separability.separability(self.diagnosis)[separability.COLUMNS]

    @cached_property
    def summary(self) -> dict[str, Any]:
        summary = tables.summary(self.diagnosis)
        read_notes = self.reading.notes() if self.reading else []
        return summary | {"notes": [*read_notes, *self.diagnosis.notes, *summary["notes"]]}

    @property
    def plan(self) -> Plan:
        return self.diagnosis.fit.plan

    @cached_property
    def calibration(self) -> Calibration:
        """What `diagnose(..., calibration=...)` takes to score other learners without a fit."""
        if self.assessment.calibration and not self.assessment.learn_class:
            return self.assessment.calibration
        return self.diagnosis.calibration()

    def predict(self) -> pd.DataFrame:
        """Learners × items: the probability of a right answer, given all the learner's answers."""
        learners = pd.Index(self.diagnosis.learners, name="learner")
        return pd.DataFrame(self.diagnosis.predict(), learners, list(self.diagnosis.bank.ids))

    def files(self) -> dict[str, bytes]:
        """The files of `rldm diagnose`, by name."""
        files = {
            "levels.csv": csv_bytes(self.levels),
            "items.csv": csv_bytes(self.items),
            "separability.csv": csv_bytes(self.separability),
            "summary.json": json.dumps(self.summary, indent=1, ensure_ascii=False).encode(),
        }
        if self.diagnosis.method.items != "saturated":
            files["calibration.json"] = self.calibration.to_json().encode()
        return files

    def write(self, out: Folder) -> list[Path]:
        return write_files(out, self.files())

    def write_reports(
        self,
        out: Folder,
        format: "Format" = "pdf",
        *,
        by_class: bool = False,
        separate: bool = False,
        audience: "Audience" = "learner",
        paper: "Paper" = "a4",
        progress: Progress = silent,
    ) -> list[str]:
        """Write the files of `rldm reports`. Returns warnings, such as of names without a font."""
        from rldm.reports.bundles import Press  # loads Typst and pygal

        room = Classroom(self.assessment, self.diagnosis)
        press = Press(room, audience, paper)
        if by_class:
            files = press.packs(format, separate, progress)
        else:
            files = press.files(room.by_class, format, separate=separate, progress=progress)
        write_files(out, files)
        return press.warnings(room.by_name) if format == "pdf" else []


@contextmanager
def _naming_the_argument() -> Iterator[None]:
    try:
        yield
    except ChoiceNeededError as error:
        error.add_note(f"The argument `{error.choice}` settles this.")
        raise


def check(items: Input | ItemBank | None, responses: Results = None, **choices: Any) -> Reading:
    """How the files are read, without a diagnosis. docs/reference.md lists the `choices`."""
    scoring = Scoring(**{name: choices.pop(name) for name in _SCORING & choices.keys()})
    many = isinstance(responses, list | tuple) and not isinstance(responses, Source)
    results: Any = responses if many else [] if responses is None else [responses]
    with _naming_the_argument():
        return read(items, results, Choices(**choices), scoring)


def read_bank(items: Input, **choices: Any) -> ItemBank:
    return check(items, **choices).bank


def load(
    items: Input | ItemBank,
    responses: Results = None,
    method: str | None = None,
    seed: int | None = None,
    *,
    calibration: Calibration | Folder | None = None,
    learn_class: bool = False,
    **choices: Any,
) -> tuple[Assessment, Reading | None]:
    """The test that these arguments of `diagnose` describe, not yet fitted."""
    reading = check(items, responses, **choices)
    with _naming_the_argument():
        assessment = reading.assessment()
    if calibration is not None and not isinstance(calibration, Calibration):
        calibration = Calibration.from_json(read_bytes(Path(calibration)), Path(calibration).name)
    calibration = calibration or assessment.calibration
    name = method_named(
        method or (calibration.method.name if calibration else assessment.method)
    ).name
    if calibration and name != calibration.method.name:
        raise RldmError(
            f"The calibration was made with the {calibration.method.name} method, so it cannot "
            f"serve {name}. Leave the method out, or the calibration."
        )
    if learn_class and not calibration:
        raise RldmError(
            "Learning only the class's level needs a calibration to take the items from."
        )
    if seed is not None and seed < 0:
        raise RldmError(f"The seed is a whole number from 0 up, not {seed}.")
    settings: dict[str, Any] = {
        "method": name,
        "seed": assessment.seed if seed is None else seed,
        "calibration": calibration,
        "learn_class": learn_class or assessment.learn_class,
    }
    return replace(assessment, **settings), reading


def diagnose(
    items: Input | ItemBank,
    responses: Results = None,
    method: str | None = None,
    seed: int | None = None,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Result:
    """Each learner's level on each concept.

    `items` and `responses` are paths, or DataFrames with ids as the index or the first column.
    Several `responses` in a list are fitted as one test. The method is "standard" and the seed 0,
    unless given. `options` are `calibration`, `learn_class`, and the choices that `check` takes.
    """
    progress(0, "Reading the files")
    assessment, reading = load(items, responses, method, seed, **options)
    with _naming_the_argument():
        return Result(assessment, diagnosis.diagnose(assessment, progress), reading)
