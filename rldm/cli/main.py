"""The `rldm` command."""

import atexit
import gc
import io
import sys

import typer

from rldm.cli import console, courses, dashboard, results, studies
from rldm.errors import ChoiceNeededError, RldmError

cli = typer.Typer(
    description="Which level each learner has shown, how sure that is, and what to teach next.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    dashboard.app,
    dashboard.remove_person,
    results.check,
    results.questions,
    courses.add,
    courses.course,
    results.diagnose,
    results.reports,
    studies.agreement,
    studies.compare,
    studies.simulate,
):
    cli.command()(command)


def main(arguments: list[str] | None = None) -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe cannot carry every name
            stream.reconfigure(errors="replace")
    if arguments is None and sys.argv[1:2] != ["app"]:
        # Searching the libraries' objects for cycles takes a fifth of a short command's time.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    try:
        cli(arguments, prog_name="rldm")
    except RldmError as error:
        message = str(error)
        if isinstance(error, ChoiceNeededError):
            options = " or ".join(f"--{each.replace('_', '-')}" for each in error.choices)
            message += f" The option {options} settles this."
        console.warn([message], "Error")
        sys.exit(2)
