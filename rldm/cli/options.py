"""The options that commands share. Each has the name of its argument in the Python interface."""

import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from rldm.cli import console
from rldm.errors import RldmError
from rldm.output import Origin, write_folder, written_in
from rldm.words import listed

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
        Text, Option(help="Of the course, for reports. Default: the file's name.")
    ] = None,
    as_of: Annotated[
        Text, Option(metavar="YYYY-MM-DD", help="Use only the quizzes up to this date.")
    ] = None,
    quiz: Annotated[Text, Option(help="Use one quiz alone: its number, title or date.")] = None,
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
    round: Annotated[
        int | None, Option(min=1, help="Of a form that the class sat several times.")
    ] = None,
    key_from: Annotated[
        Literal["file", "bank"] | None, Option(help="Whose key wins. Default: file.")
    ] = None,
    remark: Annotated[
        list[str] | None, Option(metavar="ITEM", help="Mark this question by the bank's key.")
    ] = None,
    accept: Annotated[
        list[str] | None, Option(metavar="ITEM=ANSWER", help="Another right answer.")
    ] = None,
    close_answers: Annotated[
        Literal["right", "wrong"] | None, Option(help="Answers that may or may not be the key.")
    ] = None,
    same_key: Annotated[
        bool, Option("--same-key", help="Every version of the test has the same key.")
    ] = False,
    ignore_totals: Annotated[
        bool, Option("--ignore-totals", help="Go on though the file's totals disagree.")
    ] = False,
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
    classes: Annotated[
        Literal["apart", "same"] | None,
        Option(help="Classes of one name in several schools. Default: apart."),
    ] = None,
    group: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Keep this column, to compare its groups.")
    ] = None,
    sheet: Annotated[Text, Option(help='The sheet of results, or "all".')] = None,
    encoding: Annotated[Text, Option(help="Of the results, such as cp1252.")] = None,
    concepts: Annotated[
        list[str] | None, Option(metavar="HEADING", help="A column of the bank that is a concept.")
    ] = None,
    bank_sheet: Annotated[Text, Option(help="The sheet with the item bank.")] = None,
    bank_encoding: Annotated[Text, Option(help="Of the item bank.")] = None,
    scale: Annotated[Text, Option(help='Bloom, DOK, SOLO, TIMSS, or "Low, Middle, High".')] = None,
) -> None: ...


def _matches(pairs: list[str]) -> dict[str, str]:
    if unpaired := [each for each in pairs if "=" not in each]:
        raise RldmError(f'--match takes HEADING=ITEM, such as "Frage 1=Q01"; not "{unpaired[0]}".')
    return {heading: item for heading, _, item in (each.rpartition("=") for each in pairs)}


def _accepted(pairs: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for item, _, answer in (each.partition("=") for each in pairs):
        if not answer:
            raise RldmError(f'--accept takes ITEM=ANSWER, such as "Q01=six"; not "{item}".')
        found.setdefault(item, []).append(answer)
    return found


def _sharing(*groups: Callable[..., None]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add these options to a command. Those that the user gave arrive in its `**options`."""
    shared = [each for group in groups for each in inspect.signature(group).parameters.values()]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_given(**arguments: Any) -> None:
            for each in shared:
                if arguments[each.name] is each.default or arguments[each.name] == []:
                    del arguments[each.name]
            for name, parse in ("match", _matches), ("accept", _accepted):
                if name in arguments:
                    arguments[name] = parse(arguments[name])
            command(**arguments)

        *own, _ = inspect.signature(command).parameters.values()
        parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *shared)]
        with_given.__dict__["__signature__"] = inspect.Signature(parameters)
        with_given.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_given

    return decorate


@contextmanager
def telling_removals(folder: Path) -> Iterator[None]:
    before = written_in(folder)
    yield
    if gone := sorted(before - written_in(folder)):
        console.warn([f"Removed from {folder}, as an earlier run's: {listed(gone, 5)}."])


def write(folder: Path, files: dict[str, bytes], origin: Origin, inputs: Collection[Path]) -> None:
    with telling_removals(folder):
        write_folder(folder, files, origin, inputs)
    console.tell(f"Wrote {', '.join(files)} in {folder}.")


reads = _sharing(_reading)
fits = _sharing(_fitting, _seeding, _reading)
compares = _sharing(_seeding, _reading)
