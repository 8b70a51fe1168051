"""The commands that read a bank and results: check, questions, diagnose and reports."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import rldm
from rldm.cli import console
from rldm.cli.options import Items, Out, Results, fits, reads, telling_removals
from rldm.model.handouts import Audience, PageSize
from rldm.output import write_file

PREVIEW_ROWS = 5


@reads
def check(
    items: Items,
    responses: Results = None,
    out: Annotated[Path | None, Option(metavar="FILE.csv", help="Write the scored matrix.")] = None,
    **options: Any,
) -> None:
    """Show how the files are read, before any diagnosis."""
    from rldm.api import inputs_of
    from rldm.reports.table_files import bank_csv, csv_bytes
    from rldm.reports.tables import answers_table

    reading = rldm.check(items, responses, **options)
    console.tell(*reading.summary())
    for file in reading.files:
        if matching := file.matching():
            console.tell("", f"Questions in {file.name}:")
            console.tell(
                *(f"  {item or '-':<10} {by:<12} {heading}" for heading, item, by in matching)
            )
        if file.aside:
            console.tell("", f"Set aside in {file.name}:")
            console.tell(*(f"  {where}: {why}" for where, why in file.aside))
    console.warn(reading.notes())
    if not reading.course().quizzes:
        content = bank_csv(reading.bank)
    else:
        assert reading.responses is not None
        table = answers_table(reading.responses.roster, reading.scored)
        console.warn(reading.scored.notes)
        console.tell("", "The first rows, scored:")
        console.show(table.head(PREVIEW_ROWS))
        content = csv_bytes(table) if out else b""
    if out:
        write_file(out, content, inputs_of(items, responses, options))
        console.tell(f"Wrote {out}.")


@reads
def questions(
    responses: Annotated[list[Path], Argument(metavar="RESULTS", help="Results, or a .rldm file.")],
    out: Out,
    bank: Annotated[Path | None, Option(metavar="ITEMS", help="Keys or tags, if any.")] = None,
    misconceptions: Annotated[
        Path | None, Option(metavar="FILE", help="A table of item, answer and misconception.")
    ] = None,
    **options: Any,
) -> None:
    """Write scores and the answers chosen. It needs no tags."""
    with telling_removals(out):
        found = rldm.questions(responses, bank, misconceptions=misconceptions, **options)
        written = found.write(out)
    console.warn(found.notes)
    console.tell(*found.summary(), f"Wrote {', '.join(path.name for path in written)} in {out}.")


@fits
def diagnose(
    items: Items,
    out: Out,
    responses: Results = None,
    save: Annotated[
        bool, Option("--save", help="Also write the course itself, as test.rldm.")
    ] = False,
    **options: Any,
) -> None:
    """Write each learner's levels, and how each item behaved."""
    with telling_removals(out), console.progress_bar() as progress:
        result = rldm.diagnose(items, responses, progress=progress, **options)
        progress(1, "Writing the tables")
        written = result.write(out, save)
    _tell_reading(result)
    console.tell(f"Wrote {', '.join(path.name for path in written)} in {out}.")


@fits
def reports(
    items: Items,
    out: Out,
    responses: Results = None,
    format: Annotated[Literal["pdf", "html", "xlsx", "csv"], Option()] = "pdf",
    by_class: Annotated[bool, Option("--by-class", help="A folder for each class.")] = False,
    separate: Annotated[bool, Option("--separate", help="A PDF for each learner.")] = False,
    audience: Annotated[Audience | None, Option(help="Who reads it.")] = None,
    paper: Annotated[PageSize | None, Option()] = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="en, es, fr, de, pt, zh or ar.")
    ] = None,
    withhold_answers: Annotated[
        bool, Option("--withhold-answers", help="Show no missed question in learners' reports.")
    ] = False,
    every_concept: Annotated[
        bool, Option("--every-concept", help="Do not roll them up to domains.")
    ] = False,
    summary: Annotated[
        bool, Option("--summary", help="Write only summary.pdf, for a board.")
    ] = False,
    **options: Any,
) -> None:
    """Write the learners' reports and the class report."""
    with telling_removals(out), console.progress_bar() as progress:
        result = rldm.diagnose(items, responses, progress=progress, **options)
        warnings = result.write_reports(
            out,
            format,
            by_class=by_class,
            separate=separate,
            audience=audience,
            paper=paper,
            language=language,
            withhold_answers=withhold_answers or None,
            every_concept=every_concept or None,
            summary=summary,
            progress=progress,
        )
    _tell_reading(result)
    console.warn(warnings)
    console.tell(f"Wrote the reports in {out}.")


def _tell_reading(result: rldm.Result) -> None:
    if result.reading:
        console.tell(*result.reading.summary())
        if aside := sum(len(file.aside) for file in result.reading.files):
            console.tell(f"Rows and columns set aside: {aside:,}. `rldm check` lists them.")
    console.warn(result.summary["notes"])
