"""The commands that keep a course in a .rldm file: add and course."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import rldm
from rldm.cli import console
from rldm.cli.options import Results, Text, reads
from rldm.errors import RldmError

CoursePath = Annotated[Path, Argument(metavar="COURSE.rldm", help="The course's file.")]
Date = Annotated[Text, Option(metavar="YYYY-MM-DD", help="When the quiz was sat.")]
Title = Annotated[Text, Option(help="Of the quiz.")]


def _pairs(texts: list[str] | None, option: str) -> dict[str, str]:
    if unpaired := [each for each in texts or () if "=" not in each]:
        raise RldmError(f'{option} takes two ids joined by "=", not "{unpaired[0]}".')
    return {one: other for one, _, other in (each.partition("=") for each in texts or ())}


@reads
def add(
    path: CoursePath,
    responses: Results = None,
    bank: Annotated[Path | None, Option(metavar="ITEMS", help="The new questions' tags.")] = None,
    date: Annotated[
        list[str] | None,
        Option(metavar="YYYY-MM-DD", help="When it was sat: once, or for each file."),
    ] = None,
    title: Title = None,
    quiz: Annotated[
        Text, Option(help='The quiz that the file corrects: its number, title or date; or "new".')
    ] = None,
    questions: Annotated[
        Literal["new", "same"] | None, Option(help="Those with the numbers of an earlier quiz's.")
    ] = None,
    same_learner: Annotated[
        list[str] | None, Option(metavar="ID=ID", help="The file's, and the course's or \"new\".")
    ] = None,
    doubtful_learners: Annotated[
        Literal["same", "new"] | None, Option(help="For all who may be in the course already.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would change.")] = False,
    **options: Any,
) -> None:
    """Add a quiz to a course, or correct one. It makes the course if need be."""
    lines = rldm.CourseFile(path).add(
        responses,
        bank=bank,
        date=date,
        title=title,
        quiz=quiz,
        same_learner=_pairs(same_learner, "--same-learner"),
        dry_run=dry_run,
        questions=questions,
        doubtful_learners=doubtful_learners,
        **options,
    )
    console.tell(*lines, "Nothing was saved." if dry_run else f"Saved {path}.")


def course(
    path: CoursePath,
    quiz: Annotated[Text, Option(help="The one to change: its number, title or date.")] = None,
    title: Title = None,
    date: Date = None,
    counts: Annotated[bool | None, Option("--count/--leave-out", help="Whether it counts.")] = None,
    remove: Annotated[bool, Option("--remove", help="Remove the quiz.")] = False,
    merge: Annotated[
        list[str] | None, Option(metavar="ID=ID", help="Make two learners one, under the first id.")
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Take back the last change.")] = False,
) -> None:
    """List a course's quizzes, after any change that the options ask for."""
    file, changes = rldm.CourseFile(path), (title, date, counts) != (None, None, None)
    if changes + remove + bool(merge) + undo > 1:
        raise RldmError("Make one change at a time: to a quiz, --remove, --merge or --undo.")
    if (changes or remove) and quiz is None:
        raise RldmError("Say which quiz with --quiz: its number, title or date.")
    if quiz and changes:
        file.change(quiz, title=title, date=date, counts=counts)
    if quiz and remove:
        file.remove(quiz)
    for learner, other in _pairs(merge, "--merge").items():
        file.merge(learner, other)
    if undo:
        console.tell(f"Undid {file.undo()}.")
    console.show(file.quizzes)
