"""The options that commands share. Each has the name of its argument in the Python interface."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from rldm.cli import console
from rldm.errors import RldmError
from rldm.output import write_files

Items = Annotated[
    Path, Argument(metavar="ITEMS", help="The item bank, or a .rldm file in place of both.")
]
Results = Annotated[
    list[Path] | None, Argument(metavar="RESPONSES", help="The results: one file, or several.")
]
Out = Annotated[Path, Option(metavar="DIR", help="The folder to write into.")]
Text = str | None


def _seeding(
    seed: Annotated[int | None, Option(min=0, help="For sampling. Default: 0.")] = None,
) -> None: ...


def _fitting(
    method: Annotated[
        Text, Option(help="standard (default), paper, pa-dina, dina or pg-dina.")
    ] = None,
    calibration: Annotated[
        Path | None, Option(metavar="FILE", help="Score with this calibration.json; fit nothing.")
    ] = None,
    learn_class: Annotated[
        bool, Option("--learn-class", help="Keep the calibration's items; learn the class's level.")
    ] = False,
    earlier: Annotated[
        list[Path] | None, Option(metavar="FILE.rldm", help="An earlier test, to show progress.")
    ] = None,
    title: Annotated[
        Text, Option(help="Of the test, for reports. Default: the file's name.")
    ] = None,
) -> None: ...


def _reading(
    pass_mark: Annotated[
        float | None,
        Option(help="The share of full marks that is right. Default: all marks count."),
    ] = None,
    full_marks: Annotated[
        float | None, Option(help="Full marks, where neither the file nor the bank gives them.")
    ] = None,
    blanks: Annotated[
        Literal["unanswered", "wrong"] | None, Option(help="What a blank is. Default: unanswered.")
    ] = None,
    attempt: Annotated[
        Literal["first", "last", "best"] | None, Option(help="Which counts. Default: first.")
    ] = None,
    key_from: Annotated[
        Literal["file", "bank"] | None, Option(help="Whose key wins. Default: file.")
    ] = None,
    cells: Annotated[
        Literal["marks", "answers"] | None, Option(help="What a plain table's cells hold.")
    ] = None,
    match: Annotated[
        list[str] | None, Option(metavar="HEADING=ITEM", help="Match a column to an item.")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="HEADING", help="Leave a column out.")
    ] = None,
    by_position: Annotated[
        bool, Option("--by-position", help="Match the remaining columns in the bank's order.")
    ] = False,
    skip_unmatched: Annotated[
        bool, Option("--skip-unmatched", help="Leave out the questions that the bank lacks.")
    ] = False,
    learner_column: Annotated[Text, Option(metavar="HEADING", help="The column of ids.")] = None,
    class_column: Annotated[Text, Option(metavar="HEADING", help="The column of classes.")] = None,
    class_from_file: Annotated[
        bool, Option("--class-from-file", help="Take each file's name as its class.")
    ] = False,
    class_list: Annotated[
        Path | None, Option(metavar="FILE", help="A table of learners and their classes.")
    ] = None,
    sheet: Annotated[Text, Option(help='The sheet of results, or "all".')] = None,
    encoding: Annotated[Text, Option(help="Of the results, such as cp1252.")] = None,
    bank_sheet: Annotated[Text, Option(help="The sheet with the item bank.")] = None,
    bank_encoding: Annotated[Text, Option(help="Of the item bank.")] = None,
    scale: Annotated[Text, Option(help='Bloom, DOK, SOLO, TIMSS, or "Low, Middle, High".')] = None,
) -> None: ...


def _pairs(matches: list[str]) -> dict[str, str]:
    if unpaired := [each for each in matches if "=" not in each]:
        raise RldmError(f'--match takes HEADING=ITEM, such as "Frage 1=Q01"; not "{unpaired[0]}".')
    return {heading: item for heading, _, item in (each.rpartition("=") for each in matches)}


def _sharing(*groups: Callable[..., None]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add these options to a command. Those that the user gave arrive in its `**options`."""
    shared = [each for group in groups for each in inspect.signature(group).parameters.values()]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_given(**arguments: Any) -> None:
            for each in shared:
                if arguments[each.name] is each.default or arguments[each.name] == []:
                    del arguments[each.name]
            if "match" in arguments:
                arguments["match"] = _pairs(arguments["match"])
            command(**arguments)

        *own, _ = inspect.signature(command).parameters.values()
        parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *shared)]
        with_given.__dict__["__signature__"] = inspect.Signature(parameters)
        with_given.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_given

    return decorate


def write(folder: Path, files: dict[str, bytes], inputs: list[Path]) -> None:
    """A bank is often called items.csv, and so is one of the outputs."""
    for path in (folder / name for name in files):
        if path.exists() and any(path.samefile(each) for each in inputs):
            raise RldmError(
                f"Writing {path} would replace a file that was read. Choose another --out."
            )
    write_files(folder, files)
    console.tell(f"Wrote {', '.join(files)} in {folder}.")


reads = _sharing(_reading)
fits = _sharing(_fitting, _seeding, _reading)
compares = _sharing(_seeding, _reading)
